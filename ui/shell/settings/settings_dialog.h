#pragma once

#include "ui/shell/settings/pages.h"

#include <QDialog>

class QListWidget;

namespace mien {

class EventSender;
class RecipientsPage;

/// All that is set once and then left alone. Closing it saves the preferences.
class SettingsDialog : public QDialog {
    Q_OBJECT

public:
    enum class Page { View, Analysis, Visits, Alerts, Events };

    SettingsDialog(Preferences& preferences, UserChoices& choices, SharedAnalyzer& analyzer, ViewSettings& settings,
                   GalleryService& gallery, PeopleModel& people, EventSender& events, QWidget* window);

    void showPage(Page page);
    /// It stays open while the events' page has a mistake, unless it is dismissed a second time.
    void done(int result) override;

private:
    Preferences& preferences_;
    QListWidget* contents_;
    RecipientsPage* recipients_;
    bool hasShownMistake_ = false;
};

} // namespace mien
