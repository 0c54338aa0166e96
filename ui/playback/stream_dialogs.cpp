#include "ui/playback/stream_dialogs.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "vision/media/streams/address_secrets.h"
#include "vision/media/streams/stream_address.h"

#include <QFormLayout>
#include <QInputDialog>
#include <QPushButton>

namespace mien {

std::string StreamDialogs::addressFrom(const QString& text) {
    const QString url = text.trimmed();
    return (url.contains("://") ? url : "rtsp://" + url).toStdString();
}

void StreamDialogs::askForAddress(QWidget* parent, const Open& open) {
    askForText(
        parent,
        tr("The RTSP or HTTP address, such as rtsp://camera.local/live.\nIt is remembered only if you save it in "
           "the Cameras menu."),
        {}, open);
}

void StreamDialogs::askForText(QWidget* parent, const QString& request, const QString& text, const Open& open) {
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Open Stream"));
    dialog->setLabelText(request);
    dialog->setTextValue(text);
    dialog->setOkButtonText(tr("Open"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent, [open](const QString& typed) {
        if (!typed.trimmed().isEmpty())
            open(addressFrom(typed));
    });
    dialog->open();
}

void StreamDialogs::askForCredentials(QWidget* parent, const std::string& address, const Error& failure,
                                      const Open& open, bool isRemembered) {
    if (failure.need() == Error::Need::Password && hasMaskedPath(address))
        askForText(parent,
                   tr("The part of this address at *** may be a secret, and the keyring doesn't have it.\nGive the "
                      "whole address."),
                   QString::fromStdString(address), open);
    else if (failure.need() == Error::Need::Password)
        askForPassword(parent, address, open, isRemembered);
    else if (failure.need() == Error::Need::Trust)
        askForTrust(parent, address, failure.arguments().back(), open);
}

void StreamDialogs::askForPassword(QWidget* parent, const std::string& address, const Open& open, bool isRemembered) {
    const StreamAddress stream(address);
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("password");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Log In"));
    auto* user = new QLineEdit(QString::fromStdString(stream.user));
    auto* password = new QLineEdit;
    password->setEchoMode(QLineEdit::Password);
    auto* buttons = dialogButtons(dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Connect"));

    const QString wanted = isRemembered
                               ? tr("%1 wants a user name and password. They are kept in the desktop's keyring.")
                               : tr("%1 wants a user name and password. They are not remembered.");
    const QString reason = stream.password.empty()
                               ? wanted
                               : tr("%1 refused the user name or password. Many wrong tries may lock the account.");
    auto* form = new QFormLayout(dialog);
    form->addRow(plainLabel(reason.arg(QString::fromStdString(stream.host()))));
    form->addRow(tr("&User name:"), user);
    form->addRow(tr("&Password:"), password);
    form->addRow(buttons);
    (stream.user.empty() ? user : password)->setFocus();
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        StreamAddress completed = stream;
        completed.user = user->text().toStdString();
        completed.setSecret(password->text().toStdString());
        open(completed.text());
    });
    dialog->open();
}

void StreamDialogs::askForTrust(QWidget* parent, const std::string& address, const std::string& fingerprint,
                                const Open& open) {
    StreamAddress stream(address);
    const QString reason = stream.trusted.empty() ? tr("No authority vouches for the certificate of %1.")
                                                  : tr("The certificate of %1 is not the one that you trusted.");
    const QByteArray pairs = QByteArray::fromHex(fingerprint.c_str()).toHex(':').toUpper();
    const QString question =
        reason.arg(QString::fromStdString(stream.host())) + "\n\n" +
        tr("Trust it only if this is your own camera, and its settings show this SHA-256 fingerprint:") + "\n\n" +
        pairs.left(47) + '\n' + pairs.mid(48);
    stream.trusted = fingerprint;
    ask(parent, question, tr("Trust"), [=] { open(stream.text()); });
}

} // namespace mien
