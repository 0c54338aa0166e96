#pragma once

#include "ui/photos/date_filter.h"
#include "ui/photos/folder_actions.h"
#include "ui/photos/group_view.h"
#include "ui/photos/groups_list.h"
#include "ui/photos/tag_actions.h"

class QStackedWidget;

namespace mien {

class EmptyState;

/// The people in a folder of photos. A photo that is dropped on it is searched for.
class PhotosPage : public QWidget {
    Q_OBJECT

public:
    PhotosPage(const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings,
               QAbstractItemModel& names, QWidget* window);
    ~PhotosPage() override;

    AlbumService& album() { return album_; }
    FolderActions& folders() { return folders_; }
    GroupView& groupView() { return *view_; }
    void addActionsTo(QMenu& menu) const;
    QList<QAction*> tools() const { return {folders_.choose, folders_.scan, folders_.remember, search_, tags_.write}; }
    void focusFilter();
    /// Opens a folder, or searches by a photo.
    void take(const std::vector<std::filesystem::path>& files);

Q_SIGNALS:
    void failed(const QString& message);
    void announced(const QString& message);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { album_.listRemembered(); }

private:
    void searchBy(const std::filesystem::path& photo);
    void showGroups();
    void showState();

    const SharedAnalyzer& analyzer_;
    ViewSettings& settings_;
    AlbumService album_;
    AlbumEdits edits_;
    FolderActions folders_;
    TagActions tags_;
    Thumbnails thumbnails_{album_};
    FaceSetsModel sets_{thumbnails_};
    Descriptors sought_;
    QImage soughtPicture_;
    QAction* search_;
    QAction* nameNext_;
    QLineEdit* filter_;
    DateFilter* dates_;
    GroupsList* list_;
    GroupView* view_;
    QWidget* scanBar_;
    EmptyState* empty_;
    QStackedWidget* stack_;
    bool wasNameOffered_ = false;
    Jobs jobs_;
};

} // namespace mien
