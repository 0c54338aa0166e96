#pragma once

#include "vision/hiding/cover_plan.h"

#include <QColor>
#include <QCoreApplication>

namespace mien {

/// How a track is named and coloured, alike in the picture, the strip and the timeline.
class TrackLooks {
    Q_DECLARE_TR_FUNCTIONS(TrackLooks)

public:
    static QString title(int number, const CoverTrack& track) {
        if (track.kind == CoverTrack::Kind::Failed)
            return tr("Frames that couldn't be searched");
        if (const QString name = QString::fromStdString(track.name); !name.isEmpty())
            return track.isVisible ? name : tr("Perhaps %1").arg(name);
        return (track.kind == CoverTrack::Kind::Face ? tr("Face %1")
                : track.isFound()                    ? tr("Head %1")
                                                     : tr("Box %1"))
            .arg(number);
    }

    static QString state(const CoverTrack& track) {
        return track.awaitsConfirmation() ? tr("Visible: please confirm")
               : track.isVisible          ? tr("Visible")
               : track.isDoubtful()       ? tr("Hidden: is it a face?")
                                          : tr("Hidden");
    }

    static QColor colour(const CoverTrack& track) {
        if (track.isVisible)
            return track.isConfirmed ? QColor(0x2F, 0xB3, 0x6B) : QColor(0xF2, 0xA1, 0x1B);
        if (track.isDoubtful())
            return {0xB0, 0x6A, 0xE0};
        return track.kind == CoverTrack::Kind::Failed ? QColor(0xD9, 0x4A, 0x3D) : QColor(0x4C, 0x8D, 0xE0);
    }
};

} // namespace mien
