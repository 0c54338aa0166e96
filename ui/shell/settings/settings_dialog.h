#pragma once

#include "ui/shell/settings/pages.h"

#include <QDialog>

class QListWidget;

namespace mien {

class EventSender;
class RecipientsPage;

/// The settings that rarely change. Closing the dialog saves the preferences.
class SettingsDialog : public QDialog {
    Q_OBJECT

public:
    enum class Page { View, Analysis, Visits, Alerts, Events };

    SettingsDialog(Preferences& preferences, UserChoices& choices, SharedAnalyzer& analyzer, ViewSettings& settings,
                   GalleryService& gallery, PeopleModel& people, EventSender& events, QWidget* window);

    void showPage(Page page);
    /// Stays open while the Events page has a mistake, unless the dialog is dismissed a second time.
    void done(int result) override;

private:
    Preferences& preferences_;
    QListWidget* contents_;
    RecipientsPage* recipients_;
    bool hasShownMistake_ = false;
};

} // namespace mien
