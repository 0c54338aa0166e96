#pragma once

#include "ui/services/people_model.h"
#include "ui/services/view_settings.h"

#include <QWidget>

class QCheckBox;
class QLabel;

namespace mien {

class ThumbnailStrip;

/// One enrolled person's samples, with the ways to rename, merge and remove.
class PersonDetails : public QWidget {
    Q_OBJECT

public:
    PersonDetails(GalleryService& gallery, const PeopleModel& people, ViewSettings& settings);

    const std::optional<Person>& person() const { return selected_; }
    void select(std::optional<Person> person);
    void setLastSeen(const QString& text);

    void askToRename();
    void remove();

private:
    void askToMerge();
    void removeSample();

    GalleryService& gallery_;
    const PeopleModel& people_;
    ViewSettings& settings_;
    QLabel* name_;
    QLabel* lastSeen_;
    QLabel* count_;
    ThumbnailStrip* samples_;
    QCheckBox* keepVisible_;
    std::optional<Person> selected_;
};

} // namespace mien
