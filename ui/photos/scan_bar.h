#pragma once

#include "ui/photos/album_service.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace mien {

/// Says which folder is open, how far its scan is, and what couldn't be read.
class ScanBar : public QWidget {
    Q_OBJECT

public:
    ScanBar(const AlbumService& album, QAction* stop);

private:
    void showState();
    void listProblems();

    const AlbumService& album_;
    QLabel* folder_;
    QLabel* summary_;
    QProgressBar* progress_;
    QPushButton* problems_;
    QWidget* stop_;
    QStringList warnings_; ///< of the album's photos
    std::size_t copies_ = 0;
    std::size_t videos_ = 0;
};

} // namespace mien
