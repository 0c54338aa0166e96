#pragma once

#include "ui/services/preferences.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace mien {

/// Chooses the program and the broker that get events.
class RecipientsPage : public QWidget {
    Q_OBJECT

public:
    /// `window` outlives the page, for the keyring's answer.
    RecipientsPage(Preferences& preferences, QWidget* window);

    /// Puts what was typed into the preferences, or says what is wrong with it and returns false.
    bool apply();

Q_SIGNALS:
    /// `broker` is the full address, or nothing if the login is unchanged.
    void recipientsChanged(const std::optional<std::string>& broker);

private:
    QLayout* withBrowser(QLineEdit* field, const QString& title);
    std::string typedBroker() const;

    Preferences& preferences_;
    QWidget* window_;
    QLineEdit* hook_;
    QLineEdit* broker_;
    QLineEdit* password_;
    QLineEdit* authorities_;
    QLabel* problem_;
};

} // namespace mien
