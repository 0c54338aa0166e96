#include "ui/common/messages.h"

#include "ui/common/text.h"

#include <QAbstractButton>
#include <QApplication>

namespace mien {

QMessageBox* createBox(QWidget* parent, QMessageBox::Icon icon, const QString& text, const QString& details,
                       QMessageBox::StandardButtons buttons) {
    auto* box = new QMessageBox(icon, Text::tr("Mien"), {}, buttons, parent);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    box->setDetailedText(details);
    box->setAttribute(Qt::WA_DeleteOnClose);
    return box;
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(Text::wrappable(text));
    return label;
}

QLabel* hintLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QWidget* frontmost(QWidget* window) {
    return QApplication::activeModalWidget() ? QApplication::activeModalWidget() : window;
}

QMessageBox* showMessage(QWidget* parent, const QString& text, bool isFailure, const QString& details) {
    QMessageBox* box =
        createBox(parent, isFailure ? QMessageBox::Warning : QMessageBox::Information, text, details, QMessageBox::Ok);
    box->setEscapeButton(QMessageBox::Ok);
    box->open();
    return box;
}

QMessageBox* ask(QWidget* parent, const QString& question, const QString& verb, const std::function<void()>& agreed) {
    QMessageBox* box = createBox(parent, QMessageBox::Question, question, {}, QMessageBox::Yes | QMessageBox::Cancel);
    box->button(QMessageBox::Yes)->setText(verb);
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(box, &QDialog::finished, parent, [agreed](int button) {
        if (button == QMessageBox::Yes)
            agreed();
    });
    box->open();
    return box;
}

QMessageBox* offer(QWidget* parent, const QString& question, const QString& verb, const std::function<void()>& agreed) {
    QMessageBox* box = ask(parent, question, verb, agreed);
    box->setDefaultButton(QMessageBox::Yes);
    return box;
}

} // namespace mien
