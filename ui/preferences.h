#pragma once

#include "ui/common/appearance.h"
#include "ui/video/overlay.h"
#include "vision/recognition/matcher.h"

#include <QByteArray>
#include <QString>

namespace mien {

/// What the window remembers between runs, in mien/mien.conf under $XDG_CONFIG_HOME.
/// It holds no names, no file names and no stream addresses.
struct Preferences {
    static Preferences load();
    void save() const;

    Layers layers;
    bool mirrorCameras = true;
    bool blurring = false;
    Strictness strictness = Strictness::Balanced;
    Appearance appearance = Appearance::System;
    bool notifies = false;
    QString camera;
    QString cameraMode;
    QByteArray geometry;
    QByteArray layout;
    int panel = 0;
};

} // namespace mien
