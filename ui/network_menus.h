#pragma once

#include "ui/preferences.h"
#include "ui/shared_analyzer.h"
#include "ui/video/view_settings.h"

class QMenu;

namespace mien {

/// The choices of detector and of classifier. It starts the analyzer's loading.
class NetworkMenus : public QObject {
    Q_OBJECT

public:
    /// What the command line chose holds for this run only.
    NetworkMenus(Preferences& preferences, ViewSettings& view, SharedAnalyzer& analyzer,
                 const std::string& givenDetector, const std::filesystem::path& givenClassifier, QWidget* window);

    QMenu* const detector;
    QMenu* const classifier;

private:
    void addDetectors(Preferences& preferences, ViewSettings& view);
};

} // namespace mien
