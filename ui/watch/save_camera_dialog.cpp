#include "ui/watch/save_camera_dialog.h"

#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/playback/stream_dialogs.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace mien {

SaveCameraDialog::SaveCameraDialog(const QString& name, bool asksForAddress, const Save& save, QWidget* parent)
    : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(asksForAddress ? tr("Add a Stream") : tr("Save Camera"));
    auto* nameField = new QLineEdit(name);
    nameField->setObjectName("name");
    nameField->setPlaceholderText(tr("Front door"));
    nameField->setMinimumWidth(24 * fontMetrics().height());
    nameField->selectAll();
    auto* address = new QLineEdit;
    address->setObjectName("address");
    address->setPlaceholderText("rtsp://camera.local/live");
    QLabel* problem = plainLabel();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->addRow(tr("&Name:"), nameField);
    form->addRow(tr("&Address:"), address);
    form->setRowVisible(address, asksForAddress);
    form->addRow(plainLabel(tr("It opens at every start. A password or token is kept in the desktop's keyring.")));
    form->addRow(problem);
    form->addRow(buttons);
    problem->hide();
    problem->setFont(bolder(problem->font()));

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this] {
        if (asksForAddress && address->text().trimmed().isEmpty())
            return address->setFocus();
        try {
            save(nameField->text().toStdString(), StreamDialogs::addressFrom(address->text()));
            accept();
        } catch (const Error& error) {
            problem->setText(Text::of(error));
            problem->show();
        }
    });
}

} // namespace mien
