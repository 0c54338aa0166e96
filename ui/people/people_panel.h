#pragma once

#include "ui/services/people_model.h"
#include "ui/services/view_settings.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QSortFilterProxyModel;

namespace mien {

class ThumbnailStrip;

/// The enrolled people: search, each one's samples, rename, merge, remove and undo. Photos can be dropped on it.
class PeoplePanel : public QWidget {
    Q_OBJECT

public:
    PeoplePanel(GalleryService& gallery, PeopleModel& people, ViewSettings& settings, QAction* undo);

    void focusSearch();

Q_SIGNALS:
    void photosDropped(const std::vector<std::filesystem::path>& files);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* createDetails();
    void select(std::optional<Person> person);
    void restoreSelection();
    void askToRename();
    void askToMerge();
    void remove();
    void removeSample();

    GalleryService& gallery_;
    PeopleModel& people_;
    ViewSettings& settings_;
    QSortFilterProxyModel* filtered_;
    QLineEdit* search_;
    RowList* list_;
    QWidget* details_ = nullptr;
    ThumbnailStrip* samples_ = nullptr;
    QCheckBox* keepVisible_ = nullptr;
    std::optional<Person> selected_;
};

} // namespace mien
