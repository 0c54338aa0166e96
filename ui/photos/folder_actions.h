#pragma once

#include "ui/photos/album_edits.h"

#include <QMenu>

namespace mien {

/// Opening, scanning, leaving out, remembering and forgetting folders.
class FolderActions : public QObject {
    Q_OBJECT

public:
    FolderActions(AlbumService& album, AlbumEdits& edits, QWidget* window);

    bool wouldLoseCorrections() const { return edits_.hasCorrections() && !album_.keepsCorrections(); }
    /// Asks first if that would lose corrections.
    void open(const std::filesystem::path& folder);

    QAction* const choose;
    QAction* const scan;
    QAction* const stop;
    QAction* const remember; ///< or forget
    QMenu* const reopen;
    QMenu* const forget;
    QMenu* const leaveOut;

Q_SIGNALS:
    void opened();

private:
    void showState();
    void listFolders();
    void askToLeaveOut();
    void askToRemember();
    void askToForget(const RememberedFolder& folder);

    AlbumService& album_;
    AlbumEdits& edits_;
    QWidget* window_;
};

} // namespace mien
