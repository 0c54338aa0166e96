#pragma once

#include "ui/photos/photo_view.h"
#include "ui/photos/tile_grid.h"

class QLineEdit;
class QStackedWidget;

namespace mien {

/// The chosen groups' faces or photos, or one of those photos, and all that can be done with them. Each command applies
/// to the selected faces or, with none selected, to the groups.
class GroupView : public QWidget {
    Q_OBJECT

public:
    GroupView(const AlbumService& album, AlbumEdits& edits, Thumbnails& thumbnails, QAbstractItemModel& names);
    ~GroupView() override;

    void setSets(std::vector<FaceSet> sets, bool isNewSelection);
    /// The faces that commands apply to.
    FaceSet subject() const;
    void focusName();
    /// Closes the photo, or else clears the selection.
    void goBack();

    QList<QAction*> commands() const {
        return {name_, takeOut_, merge_, ignore_, noFace_, open_, photo_->addFace, view_, reveal_, copy_};
    }

Q_SIGNALS:
    void viewerRequested(const std::filesystem::path& file, double seconds);
    /// The user is done with a group's name.
    void named();
    void announced(const QString& message);

protected:
    void showEvent(QShowEvent* /*event*/) override { showState(); }
    void hideEvent(QHideEvent* /*event*/) override { showState(); }

private:
    void createActions();
    bool showsPhoto() const;
    bool hasSelection() const;
    void showSets(bool keepsPlace);
    void showState();
    QString hintFor(const FaceSet& subject) const;
    void applyName();
    void nameAs(const FaceSet& set, const QString& typed);
    void askWhatIsMeant(const FaceSet& set, const Person& person, const QString& name);
    void open();
    void openInViewer();
    void askToCopy();

    const AlbumService& album_;
    AlbumEdits& edits_;
    std::vector<FaceSet> sets_;
    TilesModel tiles_;
    TileGrid* grid_;
    PhotoView* photo_;
    QStackedWidget* stack_;
    QLineEdit* nameField_;
    QLabel* hint_;
    QAction* name_ = nullptr;
    QAction* takeOut_ = nullptr;
    QAction* merge_ = nullptr;
    QAction* ignore_ = nullptr;
    QAction* noFace_ = nullptr;
    QAction* open_ = nullptr;
    QAction* view_ = nullptr;
    QAction* reveal_ = nullptr;
    QAction* copy_ = nullptr;
    QAction* together_ = nullptr;
    QAction* showPhotos_ = nullptr;
};

} // namespace mien
