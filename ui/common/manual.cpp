#include "ui/common/manual.h"

#include "ui/common/controls.h"
#include "ui/common/images.h"

#include <QPushButton>
#include <QRegularExpression>
#include <QScreen>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace mien {
namespace {

/// The URL fragment that links to this heading.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation("[^\\w -]");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

/// Qt's Markdown gives headings no anchors, and no room above them.
void finishHeadings(const QTextDocument& document, int gap) {
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0)
            continue;
        QTextCursor cursor(block);
        QTextBlockFormat room;
        room.setTopMargin(gap);
        cursor.mergeBlockFormat(room);
        QTextCharFormat anchor;
        anchor.setAnchor(true);
        anchor.setAnchorNames({anchorOf(block.text())});
        cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(anchor);
    }
}

QImage jpegIn(const QByteArray& bytes) {
    return fromJpeg({bytes.begin(), bytes.end()});
}

/// Pictures are wider than the page.
class PageBrowser : public QTextBrowser {
    QVariant loadResource(int type, const QUrl& name) override {
        const QVariant content = QTextBrowser::loadResource(type, name);
        const QImage picture = type == QTextDocument::ImageResource ? jpegIn(content.toByteArray()) : QImage();
        return picture.isNull() ? content
                                : picture.scaledToWidth(40 * fontMetrics().height(), Qt::SmoothTransformation);
    }
};

void ruleRows(QTextTable& table, const QBrush& lines) {
    QTextTableFormat format = table.format();
    format.setBorder(0);
    format.setBorderCollapse(true);
    format.setCellPadding(5);
    table.setFormat(format);
    QTextTableCellFormat rule;
    rule.setBottomBorder(1);
    rule.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    rule.setBottomBorderBrush(lines);
    for (int row = 0; row < table.rows(); ++row)
        for (int column = 0; column < table.columns(); ++column)
            table.cellAt(row, column).setFormat(rule);
}

} // namespace

Manual::Manual(QWidget* window) : QDialog(window) {
    setWindowTitle(tr("Mien User Guide"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* browser = new PageBrowser;
    browser->setAccessibleName(tr("Page"));
    browser->setOpenExternalLinks(true);
    browser->document()->setDocumentMargin(16);
    auto* buttons = dialogButtons(this, QDialogButtonBox::Close);
    QPushButton* back = buttons->addButton(tr("&Back"), QDialogButtonBox::ResetRole);
    back->setEnabled(false);
    createColumn({browser, buttons}, this);
    resize(QSize(50 * fontMetrics().height(), 40 * fontMetrics().height()).boundedTo(0.9 * screen()->availableSize()));

    connect(back, &QPushButton::clicked, browser, &QTextBrowser::backward);
    connect(browser, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(browser, &QTextBrowser::sourceChanged, this, [this, browser](const QUrl& page) {
        finishHeadings(*browser->document(), fontMetrics().height());
        for (QTextFrame* frame : browser->document()->rootFrame()->childFrames())
            if (auto* table = qobject_cast<QTextTable*>(frame))
                ruleRows(*table, palette().placeholderText());
        browser->scrollToAnchor(page.fragment());
    });
    browser->setSource(QUrl("qrc:/docs/user-guide.md"));
}

void Manual::open(QWidget* window) {
    auto* manual = window->findChild<Manual*>();
    if (!manual)
        manual = new Manual(window);
    manual->show();
    manual->raise();
    manual->activateWindow();
}

} // namespace mien
