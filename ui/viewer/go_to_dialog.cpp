#include "ui/viewer/go_to_dialog.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <QPushButton>
#include <QRegularExpression>

namespace mien {

std::optional<double> GoToDialog::secondsIn(const QString& text, const FaceTable& table) {
    static const QRegularExpression frame(R"(^(?:#|f|frame)\s*([0-9]{1,9})$)",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression time(R"(^(?:(?:([0-9]{1,4}):)?([0-9]{1,5}):)?([0-9]{1,7}(?:[.,][0-9]*)?)\s*s?$)");
    if (const QRegularExpressionMatch found = frame.match(text.trimmed()); found.hasMatch())
        return table.timeOf(found.captured(1).toInt());
    const QRegularExpressionMatch found = time.match(text.trimmed());
    if (!found.hasMatch())
        return std::nullopt;
    return 3600.0 * found.captured(1).toInt() + 60.0 * found.captured(2).toInt() +
           found.captured(3).replace(',', '.').toDouble();
}

GoToDialog::GoToDialog(Feed& feed, const FaceHistory& history, QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Go To"));
    auto* field = new QLineEdit(Text::moment(feed.presenter().seconds()));
    field->setAccessibleName(tr("Time or frame"));
    field->selectAll();
    QLabel* hint = hintLabel();
    QDialogButtonBox* buttons = dialogButtons(this, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* go = buttons->button(QDialogButtonBox::Ok);
    go->setText(tr("&Go"));
    createColumn({field, hint, buttons}, this);
    setMinimumWidth(26 * fontMetrics().height());

    const double duration = feed.source().value_or(SourceInfo()).duration;
    const auto check = [=, &history] {
        const std::optional<double> seconds = secondsIn(field->text(), history.table());
        const bool isTooLate = seconds && *seconds > duration + 0.01;
        go->setEnabled(seconds && !isTooLate);
        const qint64 last = history.table().frameAt(history.isPassing() ? duration : history.table().end());
        hint->setText(tr("A time up to %1, or a frame up to #%2.").arg(Text::moment(duration)).arg(last));
    };
    connect(field, &QLineEdit::textChanged, this, check);
    connect(this, &QDialog::accepted, this, [=, &feed, &history] {
        const FaceTable& table = history.table();
        const double seconds = secondsIn(field->text(), table).value_or(0);
        // Stopping short of the very end leaves a frame to show there.
        feed.seek(std::min(seconds, history.isPassing() ? std::max(duration - 0.1, 0.0) : table.end()));
    });
    check();
}

} // namespace mien
