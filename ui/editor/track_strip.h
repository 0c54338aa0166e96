#pragma once

#include "ui/editor/tracks_model.h"

namespace mien {

/// The list of a plan's tracks. Its selection is the preview's.
class TrackStrip : public RowList {
    Q_OBJECT

public:
    TrackStrip(Preview& preview, TracksModel& tracks);

private:
    void showSelection();
    void passSelection();

    Preview& preview_;
    const TracksModel& tracks_;
    bool isSyncing_ = false;
};

} // namespace mien
