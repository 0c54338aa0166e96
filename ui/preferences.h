#pragma once

#include "ui/common/appearance.h"
#include "ui/video/overlay.h"
#include "vision/recognition/matcher.h"

#include <QByteArray>
#include <QString>

namespace mien {

/// What the window remembers between runs, in mien/mien.conf under $XDG_CONFIG_HOME.
/// It holds no names, no stream addresses, and no file's name but the classifier's.
struct Preferences {
    static Preferences load();
    void save() const;

    Layers layers;
    bool mirrorCameras = true;
    bool blurring = false;
    CoverStyle coverStyle;
    QStringList keptPeople; ///< their ids, which are random numbers
    Strictness strictness = Strictness::Balanced;
    Appearance appearance = Appearance::System;
    bool notifies = false;
    QString detector;
    QString classifier;
    QString camera;
    QString cameraMode;
    QByteArray geometry;
    QByteArray layout;
    int panel = 0;
};

} // namespace mien
