#pragma once

#include "ui/common/appearance.h"
#include "ui/services/view_settings.h"
#include "vision/base/error.h"
#include "vision/recognition/matcher.h"

#include <QByteArray>
#include <QString>
#include <QVariantMap>

namespace mien {

/// What the window remembers between runs, in mien/mien.conf under $XDG_CONFIG_HOME.
/// It holds no person's name and no password. The saved cameras are in the same file.
struct Preferences {
    static Preferences load();
    /// Writes only the values changed here, since another window may have changed others. Returns any failure.
    std::optional<Error> save();

    Layers layers;
    bool mirrorCameras = true;
    bool blurring = false;
    CoverStyle coverStyle;
    QStringList keptPeople; ///< person ids, which are random numbers
    Strictness strictness = Strictness::Balanced;
    Appearance appearance = Appearance::System;
    bool notifies = false;
    bool asksAboutVisits = true; ///< before quitting would lose visits
    bool notifiesOfStrangers = true;
    bool notifiesOfOutages = true;
    QStringList mutedPeople; ///< person ids
    QString hook;
    QString broker; ///< without its password
    bool brokerHasPassword = false;
    QString brokerAuthorities;
    bool brokerGetsPictures = false;
    bool staysInTray = false;
    QString detector;
    QString classifier;
    QString camera;
    QString cameraMode;
    QByteArray geometry;
    QByteArray layout;
    int panel = 0;
    bool chartsVideos = true;
    bool chartsLive = false;
    QStringList curves{"expression", "smile", "mouthOpen", "browsUp", "turn", "nod", "tilt", "openness"};
    bool playsSound = true;
    bool showsWelcome = true;

private:
    QVariantMap stored_; ///< as last loaded or saved
};

} // namespace mien
