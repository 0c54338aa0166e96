#include "ui/shell/settings/recipients_page.h"

#include "ui/common/controls.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/services/keyring.h"
#include "ui/services/recipients.h"
#include "vision/media/streams/address_secrets.h"
#include "vision/media/streams/stream_address.h"
#include "vision/watch/events/broker.h"

#include <QFormLayout>
#include <QPushButton>

namespace mien {

RecipientsPage::RecipientsPage(Preferences& preferences, QWidget* window)
    : preferences_(preferences), window_(window), hook_(new QLineEdit(preferences.hook)),
      broker_(new QLineEdit(preferences.broker)), password_(new QLineEdit),
      authorities_(new QLineEdit(preferences.brokerAuthorities)), problem_(plainLabel()) {
    hook_->setPlaceholderText(tr("It gets a line of JSON"));
    broker_->setAccessibleName(tr("Broker"));
    broker_->setPlaceholderText("mqtt://user@homeassistant.local");
    password_->setEchoMode(QLineEdit::Password);
    password_->setPlaceholderText(preferences_.brokerHasPassword ? tr("As before")
                                                                 : tr("Kept in the desktop's keyring"));
    authorities_->setPlaceholderText(tr("Optional, for mqtts://"));
    problem_->setFont(bolder(font()));
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->addRow(plainLabel(tr("Tell other programs who comes and goes.")));
    form->addRow(tr("Run:"), withBrowser(hook_, tr("Program")));
    form->addRow(tr("&MQTT broker:"), broker_);
    form->addRow(tr("&Password:"), password_);
    form->addRow(tr("Certificates:"), withBrowser(authorities_, tr("Certificates")));
    form->addRow(hintLabel(tr("These take effect when you close the settings.")));
    form->addRow(problem_);
}

QLayout* RecipientsPage::withBrowser(QLineEdit* field, const QString& title) {
    field->setAccessibleName(title);
    auto* browse = new QPushButton(tr("Choose…"));
    connect(browse, &QPushButton::clicked, this, [=, this] {
        FileDialogs::open(this, title, tr("All files (*)"), [field](const QString& file) { field->setText(file); });
    });
    return createRow({{field, 1}, browse});
}

std::string RecipientsPage::typedBroker() const {
    const QString text = broker_->text().trimmed();
    if (text.isEmpty())
        return {};
    const std::string url = (text.contains("://") ? text : "mqtt://" + text).toStdString();
    static_cast<void>(Broker(url)); // checked as typed, since reassembling the address may drop a bad part
    StreamAddress address(url);
    if (!password_->text().isEmpty())
        address.password = password_->text().toStdString();
    static_cast<void>(Broker(address.text(), authorities_->text().toStdString())); // throws if it is invalid
    return address.text();
}

bool RecipientsPage::apply() {
    if (hook_->text() == preferences_.hook && broker_->text() == preferences_.broker && password_->text().isEmpty() &&
        authorities_->text() == preferences_.brokerAuthorities)
        return true;
    QString hook = hook_->text().trimmed();
    std::string broker;
    try {
        if (!hook.isEmpty())
            hook = QString::fromStdString(findProgram(hook.toStdString()));
        broker = typedBroker();
        if (preferences_.brokerHasPassword && !StreamAddress(broker).user.empty() && !hasSecrets(broker) &&
            broker != preferences_.broker.toStdString())
            throw Error("The broker's address has changed, so type its password again.");
    } catch (const Error& error) {
        problem_->setText(Text::wrappable(Text::of(error)));
        return false;
    }

    const QString plain = QString::fromStdString(withoutSecrets(broker));
    const bool isOtherLogin = std::exchange(preferences_.broker, plain) != plain || hasSecrets(broker);
    const bool isOtherHook = std::exchange(preferences_.hook, hook) != hook;
    const bool isOtherTrust =
        std::exchange(preferences_.brokerAuthorities, authorities_->text()) != authorities_->text();
    if (isOtherLogin) {
        const auto complain = [window = window_](const std::optional<Error>& failure) {
            if (failure)
                showMessage(window, Text::of(*failure));
        };
        if (hasSecrets(broker))
            keyring::store(brokerKeyringKey, broker, window_, complain);
        else if (preferences_.brokerHasPassword)
            keyring::erase(brokerKeyringKey, window_, complain);
        preferences_.brokerHasPassword = hasSecrets(broker);
    }
    if (isOtherLogin || isOtherHook || isOtherTrust)
        Q_EMIT recipientsChanged(isOtherLogin ? std::optional(broker) : std::nullopt);
    return true;
}

} // namespace mien
