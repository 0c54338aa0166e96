#pragma once

#include "ui/services/people_model.h"
#include "ui/shell/settings/user_choices.h"

// The settings dialog's pages on which each change takes effect at once.
namespace mien {

QWidget* createViewPage(UserChoices& choices, const Preferences& preferences, ViewSettings& view);
QWidget* createAnalysisPage(UserChoices& choices, SharedAnalyzer& analyzer, ViewSettings& settings);
QWidget* createRetentionPage(GalleryService& gallery);
QWidget* createAlertsPage(Preferences& preferences, PeopleModel& people);

} // namespace mien
