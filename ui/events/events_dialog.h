#pragma once

#include "ui/people/people_model.h"
#include "ui/preferences.h"

#include <QDialog>

class QCheckBox;
class QGroupBox;
class QLabel;
class QLineEdit;

namespace mien {

/// Chooses the desktop alerts, and the program and broker that get events. Accepting it saves the preferences.
class EventsDialog : public QDialog {
    Q_OBJECT

public:
    EventsDialog(Preferences& preferences, PeopleModel& people, QWidget* parent);

    void accept() override;

Q_SIGNALS:
    /// With the broker's whole address, unless its password is the one that was saved before.
    void recipientsChanged(const std::optional<std::string>& broker);

private:
    QWidget* createAlerts(PeopleModel& people);
    QWidget* createRecipients();
    QLayout* withBrowser(QLineEdit* field, const QString& title);
    std::string typedBroker() const;

    Preferences& preferences_;
    QSet<QString> muted_;
    QGroupBox* alerts_;
    QCheckBox* strangers_;
    QCheckBox* outages_;
    QLineEdit* hook_;
    QLineEdit* broker_;
    QLineEdit* password_;
    QLineEdit* authorities_;
    QLabel* problem_;
};

} // namespace mien
