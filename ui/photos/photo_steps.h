#pragma once

#include "ui/playback/feed.h"

#include <QToolBar>

class QLabel;

namespace mien {

/// Steps the viewer through a set of photos. It is shown for as long as one of them is the source.
class PhotoSteps : public QToolBar {
    Q_OBJECT

public:
    explicit PhotoSteps(Feed& feed);

    void open(const std::vector<std::filesystem::path>& photos, std::size_t first);
    bool isActive() const { return !photos_.empty(); }

    QAction* const back;
    QAction* const previous;
    QAction* const next;

Q_SIGNALS:
    void activeChanged(bool isActive);

private:
    void showState();

    Feed& feed_;
    std::vector<std::filesystem::path> photos_;
    std::size_t place_ = 0;
    QLabel* position_;
};

} // namespace mien
