#include "ui/common/message_dialog.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"

#include <QCheckBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScreen>

namespace mien {
namespace {

QPixmap clearPixmap(int side, qreal ratio) {
    QPixmap pixmap(QSize(side, side) * ratio);
    pixmap.setDevicePixelRatio(ratio);
    pixmap.fill(Qt::transparent);
    return pixmap;
}

QPixmap emblemOf(MessageDialog::Tone tone, const QWidget& dialog) {
    using enum MessageDialog::Tone;
    constexpr int side = 44;
    const QColor colour = tone == Warning ? warningColour : dialog.palette().color(QPalette::Link);
    QPixmap emblem = clearPixmap(side, dialog.devicePixelRatioF());
    QPainter painter(&emblem);
    paintPatch(painter, QRectF(0, 0, side, side), withAlpha(colour, 38), Qt::NoPen, side / 2.0);
    drawIcon(painter,
             tone == Warning    ? "warning"
             : tone == Question ? "question"
                                : "information",
             QRectF(9, 9, side - 18, side - 18), colour);
    return emblem;
}

} // namespace

MessageDialog::MessageDialog(QWidget* parent, Tone tone, const QString& text, const QString& dismissal)
    : QDialog(parent), text_(text), picture_(new QLabel), words_(new QVBoxLayout), buttons_(new QDialogButtonBox) {
    constexpr qsizetype longestHeading = 110;
    constexpr qsizetype longestLabel = 900;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Text::tr("Mien"));
    setAccessibleDescription(text);
    picture_->setPixmap(emblemOf(tone, *this));
    picture_->setAlignment(Qt::AlignTop);

    QString body = text.trimmed();
    const auto addLabel = [this](const QString& words, const QFont& font) {
        QLabel* label = plainLabel(words);
        label->setFont(font);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        words_->addWidget(label);
    };
    if (const QString first = body.section("\n\n", 0, 0); first.size() <= longestHeading && !first.contains('\n')) {
        addLabel(first, bolder(font(), 1.1));
        body = body.mid(first.size()).trimmed();
    }
    if (body.size() > longestLabel || body.count('\n') > 12)
        addScrollingText(body);
    else if (!body.isEmpty())
        addLabel(body, font());
    words_->setSpacing(10);

    QBoxLayout* content = createRow({picture_, words_});
    content->setStretch(1, 1);
    content->setSpacing(16);
    QBoxLayout* layout = createColumn({content, buttons_}, this);
    layout->setContentsMargins(22, 22, 22, 16);
    layout->setSpacing(20);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    prefer(buttons_->addButton(dismissal, QDialogButtonBox::RejectRole));
}

QPushButton* MessageDialog::addAnswer(const QString& verb, const std::function<void()>& action,
                                      const char* objectName) {
    QPushButton* button = buttons_->addButton(verb, QDialogButtonBox::AcceptRole);
    button->setObjectName(objectName);
    button->show();
    connect(button, &QPushButton::clicked, this, &QDialog::accept);
    connect(button, &QPushButton::clicked, parent(), action);
    answers_ << button;
    refit();
    return button;
}

void MessageDialog::prefer(QPushButton* button) {
    button->setDefault(true);
    button->setFocus();
}

void MessageDialog::addScrollingText(const QString& text) {
    auto* view = new QPlainTextEdit(text);
    view->setReadOnly(true);
    view->setTabChangesFocus(true);
    view->setFixedHeight(9 * fontMetrics().height());
    words_->addWidget(view);
}

void MessageDialog::addDetails(const QString& details) {
    details_ = details;
    if (!details.isEmpty())
        addScrollingText(details);
}

QCheckBox* MessageDialog::addCheckBox(const QString& text) {
    auto* box = new QCheckBox(text);
    words_->addWidget(box);
    box->show();
    refit();
    return box;
}

void MessageDialog::setPicture(const QImage& picture) {
    constexpr int side = 88;
    QPixmap rounded = clearPixmap(side, devicePixelRatioF());
    QPainter painter(&rounded);
    drawThumbnail(painter, QRectF(0, 0, side, side), picture);
    painter.end();
    picture_->setPixmap(rounded);
    refit();
}

void MessageDialog::refit() {
    if (!isVisible())
        return;
    layout()->activate();
    resize(sizeHint());
}

QSize MessageDialog::sizeHint() const {
    const int usual =
        std::min((details_.isEmpty() ? 30 : 38) * fontMetrics().height(), screen()->availableSize().width() - 40);
    const int width = std::max(usual, layout()->totalMinimumSize().width());
    return {width, layout()->hasHeightForWidth() ? layout()->totalHeightForWidth(width) : QDialog::sizeHint().height()};
}

} // namespace mien
