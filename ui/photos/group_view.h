#pragma once

#include "ui/photos/album_edits.h"
#include "ui/photos/tile_grid.h"

class QLabel;
class QLineEdit;

namespace mien {

/// The chosen groups' faces or photos, and all that can be done with them.
class GroupView : public QWidget {
    Q_OBJECT

public:
    GroupView(AlbumEdits& edits, Thumbnails& thumbnails, QAbstractItemModel& names);
    ~GroupView() override;

    void setSets(std::vector<FaceSet> sets, bool isNewSelection);

    QList<QAction*> commands() const { return {name_, takeOut_, merge_, ignore_, open_, reveal_, copy_}; }

Q_SIGNALS:
    void openRequested(const std::vector<std::filesystem::path>& photos, std::size_t first);
    /// The user is done with the name.
    void named();
    void announced(const QString& message);

protected:
    void showEvent(QShowEvent* /*event*/) override { showState(); }
    void hideEvent(QHideEvent* /*event*/) override { showState(); }

private:
    void createActions();
    /// The faces that naming and ignoring apply to.
    FaceSet subject() const;
    std::vector<std::filesystem::path> filesOf(const std::vector<std::size_t>& faces) const;
    void showState();
    void applyName();
    void nameAs(const FaceSet& set, const QString& typed);
    void askWhatIsMeant(const FaceSet& set, const Person& person, const QString& name);
    void open();
    void askToCopy();

    AlbumEdits& edits_;
    std::vector<FaceSet> sets_;
    TilesModel tiles_;
    TileGrid* grid_;
    QLineEdit* nameField_;
    QLabel* hint_;
    QAction* name_ = nullptr;
    QAction* takeOut_ = nullptr;
    QAction* merge_ = nullptr;
    QAction* ignore_ = nullptr;
    QAction* open_ = nullptr;
    QAction* reveal_ = nullptr;
    QAction* copy_ = nullptr;
    QAction* showPhotos_ = nullptr;
};

} // namespace mien
