#include "ui/common/messages.h"

#include "ui/common/text.h"

#include <QApplication>

namespace mien {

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

MessageDialog* showMessage(QWidget* parent, const QString& text, bool isFailure, const QString& details) {
    auto* dialog = new MessageDialog(
        parent, isFailure ? MessageDialog::Tone::Warning : MessageDialog::Tone::Information, text, Text::tr("Close"));
    dialog->addDetails(details);
    dialog->open();
    return dialog;
}

MessageDialog* ask(QWidget* parent, const QString& question, const QString& verb, const std::function<void()>& agreed) {
    auto* dialog = new MessageDialog(parent, MessageDialog::Tone::Question, question, Text::tr("Cancel"));
    dialog->addAnswer(verb, agreed);
    dialog->open();
    return dialog;
}

MessageDialog* offer(QWidget* parent, const QString& question, const QString& verb,
                     const std::function<void()>& agreed) {
    MessageDialog* dialog = ask(parent, question, verb, agreed);
    dialog->prefer(dialog->answers().first());
    return dialog;
}

} // namespace mien
