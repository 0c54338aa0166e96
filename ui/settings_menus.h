#pragma once

#include "ui/common/desktop.h"
#include "ui/preferences.h"
#include "ui/video/feed.h"

class QAction;
class QMenu;

namespace mien {

/// The switches that are preferences. Each takes effect at once.
class SettingsMenus : public QObject {
    Q_OBJECT

public:
    /// `strictness` holds for this run only, until the user picks one.
    SettingsMenus(Preferences& preferences, Feed& feed, std::optional<Strictness> strictness, QWidget* window);

    QMenu* const layers;
    QMenu* const matching;
    QMenu* const appearance;
    QAction* const mirror;

private:
    void addLayers();
    void apply();

    Preferences& preferences_;
    Feed& feed_;
    Strictness strictness_;
    Desktop desktop_;
};

} // namespace mien
