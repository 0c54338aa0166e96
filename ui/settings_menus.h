#pragma once

#include "ui/common/desktop.h"
#include "ui/preferences.h"
#include "ui/video/view_settings.h"

class QAction;
class QMenu;

namespace mien {

/// The switches that are preferences. Each takes effect at once.
class SettingsMenus : public QObject {
    Q_OBJECT

public:
    /// `strictness` holds for this run only, until the user picks one.
    SettingsMenus(Preferences& preferences, ViewSettings& view, std::optional<Strictness> strictness, QWidget* window);

    QMenu* const layers;
    QMenu* const matching;
    QMenu* const appearance;
    QMenu* const covers;
    QAction* const mirror;

private:
    void addLayers();
    void addCovers();
    void rememberHiding();

    Preferences& preferences_;
    ViewSettings& view_;
    Desktop desktop_;
};

} // namespace mien
