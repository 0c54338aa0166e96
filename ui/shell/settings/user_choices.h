#pragma once

#include "ui/common/desktop.h"
#include "ui/services/preferences.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/view_settings.h"
#include "ui/shell/launch.h"

class QAction;
class QMenu;

namespace mien {

/// Applies the preferences, records each change in them, and starts loading the analyzer.
class UserChoices : public QObject {
    Q_OBJECT

public:
    /// What the command line chose holds for this run only.
    UserChoices(Preferences& preferences, SharedAnalyzer& analyzer, ViewSettings& settings, const Launch& launch,
                QWidget* window);

    void setAppearance(Appearance appearance);
    void setStrictness(Strictness strictness) { view_.setStrictness(preferences_.strictness = strictness); }
    void setDetector(const QString& name) { view_.setDetector((preferences_.detector = name).toStdString()); }

    QMenu* const layers;
    QAction* const mirror;
    QAction* mesh = nullptr; ///< one of the layers

private:
    void addLayers();
    void rememberHiding();
    void loadClassifier(SharedAnalyzer& analyzer, const std::filesystem::path& given, QWidget* window);

    Preferences& preferences_;
    ViewSettings& view_;
    Desktop desktop_;
};

} // namespace mien
