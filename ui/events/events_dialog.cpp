#include "ui/events/events_dialog.h"

#include "ui/cameras/keyring.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/events/recipients.h"
#include "vision/events/broker.h"
#include "vision/sources/streams/stream_address.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGroupBox>
#include <QIdentityProxyModel>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>

namespace mien {
namespace {

/// The people, each checked unless muted.
class AlertedPeople : public QIdentityProxyModel {
public:
    AlertedPeople(QSet<QString>& muted, QObject* parent) : QIdentityProxyModel(parent), muted_(muted) {}

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return QIdentityProxyModel::flags(index) | Qt::ItemIsUserCheckable;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role != Qt::CheckStateRole)
            return QIdentityProxyModel::data(index, role);
        return muted_.contains(idOf(index)) ? Qt::Unchecked : Qt::Checked;
    }

    bool setData(const QModelIndex& index, const QVariant& value, int role) override {
        if (value.toInt() == Qt::Checked)
            muted_.remove(idOf(index));
        else
            muted_.insert(idOf(index));
        Q_EMIT dataChanged(index, index, {role});
        return true;
    }

private:
    QString idOf(const QModelIndex& index) const {
        return QString::number(mapToSource(index).data(PeopleModel::idRole).toLongLong());
    }

    QSet<QString>& muted_;
};

} // namespace

EventsDialog::EventsDialog(Preferences& preferences, PeopleModel& people, QWidget* parent)
    : QDialog(parent), preferences_(preferences),
      muted_(preferences.mutedPeople.begin(), preferences.mutedPeople.end()),
      alerts_(new QGroupBox(tr("&Alert me on the desktop"))), strangers_(new QCheckBox(tr("Of &strangers"))),
      outages_(new QCheckBox(tr("Of a camera that is &down"))), hook_(new QLineEdit(preferences.hook)),
      broker_(new QLineEdit(preferences.broker)), password_(new QLineEdit),
      authorities_(new QLineEdit(preferences.brokerAuthorities)), problem_(plainLabel()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Alerts and Events"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &EventsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(createAlerts(people), 1);
    layout->addWidget(createRecipients());
    layout->addWidget(problem_);
    layout->addWidget(buttons);
    problem_->hide();
    problem_->setStyleSheet("font-weight: bold");
    resize(34 * fontMetrics().height(), 32 * fontMetrics().height());
}

QWidget* EventsDialog::createAlerts(PeopleModel& people) {
    alerts_->setCheckable(true);
    alerts_->setChecked(preferences_.notifies);
    strangers_->setChecked(preferences_.notifiesOfStrangers);
    outages_->setChecked(preferences_.notifiesOfOutages);
    auto* alerted = new AlertedPeople(muted_, this);
    alerted->setSourceModel(&people);
    auto* list = new QListView;
    list->setModel(alerted);
    list->setUniformItemSizes(true);
    list->setAccessibleName(tr("People to be alerted of"));
    auto* layout = new QVBoxLayout(alerts_);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{strangers_, outages_, plainLabel(tr("Of these people:")), list})
        layout->addWidget(widget);
    return alerts_;
}

QLayout* EventsDialog::withBrowser(QLineEdit* field, const QString& title) {
    field->setAccessibleName(title);
    auto* browse = new QPushButton(tr("Choose…"));
    connect(browse, &QPushButton::clicked, this, [=, this] {
        FileDialogs::open(this, title, tr("All files (*)"), [field](const QString& file) { field->setText(file); });
    });
    auto* row = new QHBoxLayout;
    row->addWidget(field, 1);
    row->addWidget(browse);
    return row;
}

QWidget* EventsDialog::createRecipients() {
    hook_->setPlaceholderText(tr("It gets each event as a line of JSON"));
    broker_->setAccessibleName(tr("Broker"));
    broker_->setPlaceholderText("mqtt://user@homeassistant.local");
    password_->setEchoMode(QLineEdit::Password);
    password_->setPlaceholderText(preferences_.brokerHasPassword ? tr("As before")
                                                                 : tr("Kept in the desktop's keyring"));
    authorities_->setPlaceholderText(tr("For mqtts://, if not the system's"));
    auto* group = new QGroupBox(tr("Tell other programs who comes and goes"));
    auto* form = new QFormLayout(group);
    form->addRow(tr("Run:"), withBrowser(hook_, tr("Program")));
    form->addRow(tr("&MQTT broker:"), broker_);
    form->addRow(tr("&Password:"), password_);
    form->addRow(tr("Certificates:"), withBrowser(authorities_, tr("Certificates")));
    return group;
}

std::string EventsDialog::typedBroker() const {
    const QString text = broker_->text().trimmed();
    if (text.isEmpty())
        return {};
    StreamAddress address((text.contains("://") ? text : "mqtt://" + text).toStdString());
    if (!password_->text().isEmpty())
        address.password = password_->text().toStdString();
    static_cast<void>(Broker(address.text(), authorities_->text().toStdString())); // which throws if it is bad
    return address.text();
}

void EventsDialog::accept() {
    QString hook = hook_->text().trimmed();
    std::string broker;
    try {
        if (!hook.isEmpty())
            hook = QString::fromStdString(findProgram(hook.toStdString()));
        broker = typedBroker();
        if (preferences_.brokerHasPassword && !StreamAddress(broker).user.empty() && !keyring::hasSecrets(broker) &&
            broker != preferences_.broker.toStdString())
            throw Error("The broker's address has changed, so type its password again.");
    } catch (const Error& error) {
        problem_->setText(Text::of(error));
        return problem_->show();
    }
    preferences_.notifies = alerts_->isChecked();
    preferences_.notifiesOfStrangers = strangers_->isChecked();
    preferences_.notifiesOfOutages = outages_->isChecked();
    preferences_.mutedPeople = muted_.values();

    const QString plain = QString::fromStdString(keyring::withoutSecrets(broker));
    const bool isOtherLogin = std::exchange(preferences_.broker, plain) != plain || keyring::hasSecrets(broker);
    const bool isOtherHook = std::exchange(preferences_.hook, hook) != hook;
    const bool isOtherTrust =
        std::exchange(preferences_.brokerAuthorities, authorities_->text()) != authorities_->text();
    if (isOtherLogin) {
        const auto complain = [window = parentWidget()](const std::optional<Error>& failure) {
            if (failure)
                showMessage(window, Text::of(*failure));
        };
        if (keyring::hasSecrets(broker))
            keyring::store(brokerKeyringKey, broker, parentWidget(), complain);
        else if (preferences_.brokerHasPassword)
            keyring::erase(brokerKeyringKey, parentWidget(), complain);
        preferences_.brokerHasPassword = keyring::hasSecrets(broker);
    }
    preferences_.save();
    if (isOtherLogin || isOtherHook || isOtherTrust)
        Q_EMIT recipientsChanged(isOtherLogin ? std::optional(broker) : std::nullopt);
    QDialog::accept();
}

} // namespace mien
