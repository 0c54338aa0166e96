#pragma once

#include "ui/services/people_model.h"
#include "ui/shell/settings/settings_form.h"
#include "ui/shell/settings/user_choices.h"

#include <QGroupBox>

// The settings dialog's pages on which each change takes effect at once.
namespace mien {

class ViewPage : public SettingsForm {
    Q_DECLARE_TR_FUNCTIONS(ViewPage)

public:
    ViewPage(UserChoices& choices, const Preferences& preferences, ViewSettings& view);
};

class AnalysisPage : public SettingsForm {
    Q_DECLARE_TR_FUNCTIONS(AnalysisPage)

public:
    AnalysisPage(UserChoices& choices, SharedAnalyzer& analyzer, ViewSettings& settings);

private:
    void addClassifier(SharedAnalyzer& analyzer);
};

class RetentionPage : public SettingsForm {
    Q_DECLARE_TR_FUNCTIONS(RetentionPage)

public:
    explicit RetentionPage(GalleryService& gallery);

private:
    void addPictures(GalleryService& gallery);
    QComboBox* createChoice(GalleryService& gallery, const QString& none, const std::set<int>& usual,
                            int GalleryState::*current, void (Gallery::*set)(int), const QString& question);
};

/// What a broker is told besides the events.
class HomeAssistantPage : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(HomeAssistantPage)

public:
    HomeAssistantPage(Preferences& preferences, GalleryService& gallery, PeopleModel& people,
                      const std::function<void()>& reconnect);
};

class AlertsPage : public QGroupBox {
    Q_DECLARE_TR_FUNCTIONS(AlertsPage)

public:
    AlertsPage(Preferences& preferences, PeopleModel& people);
};

} // namespace mien
