#pragma once

#include "ui/playback/feed.h"

#include <QToolButton>

namespace mien {

/// Opens the Source menu, and names the source. Its width never changes, so that the tools after it stay put.
class SourceButton : public QToolButton {
    Q_OBJECT

public:
    SourceButton(const Feed& feed, QMenu* menu);

private:
    static constexpr int sourceNameWidth = 9; ///< in line heights

    void showSource();

    const Feed& feed_;
};

} // namespace mien
