#include "ui/viewer/markers/summary_panel.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "vision/study/summary.h"

#include <QHeaderView>
#include <QListWidget>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTextDocument>
#include <QTreeWidget>

namespace mien {
namespace {

/// Gives rows more air than a stock list has.
class RoomyDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {QStyledItemDelegate::sizeHint(option, index).width(), option.fontMetrics.height() * 3 / 2};
    }
};

QString lengthText(double seconds) {
    return seconds < 60 ? SummaryPanel::tr("%1 s").arg(QLocale().toString(seconds, 'f', 1))
                        : Text::clock(seconds + 0.5);
}

/// In the order of `measureNames`.
QStringList measuresOf(const Summary& summary) {
    const QString unknown = "–";
    const std::optional<double> rate = summary.blinksPerMinute();
    QStringList texts{lengthText(summary.inView), lengthText(summary.facing),
                      summary.smiling ? lengthText(*summary.smiling) : unknown,
                      rate ? QLocale().toString(summary.blinks) : unknown,
                      rate ? QLocale().toString(*rate, 'f', 1) : unknown};
    for (const double share : summary.expressions)
        texts << (summary.inView > 0 ? Text::tr("%1%").arg(qRound(100 * share)) : unknown);
    return texts;
}

QStringList measureNames(const Field& expression) {
    QStringList names{SummaryPanel::tr("In view"), SummaryPanel::tr("Facing the camera"), SummaryPanel::tr("Smiling"),
                      SummaryPanel::tr("Blinks"), SummaryPanel::tr("Blinks a minute")};
    for (const std::string& name : expression.classes)
        names << SummaryPanel::tr("Looks %1").arg(Text::translated(name.c_str()));
    return names << SummaryPanel::tr("Unclear");
}

} // namespace

SummaryPanel::SummaryPanel(Feed& feed, const FaceHistory& history, const Subjects& subjects, MarkerBook& book,
                           const MarkerActions& actions, QAction* exportSummary)
    : feed_(feed), history_(history), subjects_(subjects), book_(book), list_(new QListWidget), note_(new QLineEdit),
      hint_(hintLabel()), summary_(new QTreeWidget) {
    list_->setAccessibleName(tr("Markers"));
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setMinimumHeight(3 * fontMetrics().height());
    list_->setItemDelegate(new RoomyDelegate(list_));
    summary_->setItemDelegate(new RoomyDelegate(summary_));
    note_->setAccessibleName(tr("Note"));
    note_->setPlaceholderText(tr("Note (W)"));
    note_->setMaxLength(1 << 22); // a longer note than Qt's default allows must not be cut short
    summary_->setAccessibleName(tr("Summary"));
    summary_->setRootIsDecorated(false);
    summary_->setSelectionMode(QAbstractItemView::NoSelection);
    summary_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    summary_->header()->setSectionResizeMode(QHeaderView::Stretch);
    summary_->header()->setTextElideMode(Qt::ElideRight);
    auto* save = new QPushButton(tr("E&xport the Summary…"));
    connect(save, &QPushButton::clicked, exportSummary, &QAction::trigger);
    connect(exportSummary, &QAction::enabledChanged, save, &QWidget::setEnabled);
    save->setEnabled(exportSummary->isEnabled());
    createColumn({{list_, 2}, createRow({{note_, 1}, flatButton(actions.remove)}), hint_, {summary_, 3}, save}, this);

    connect(list_, &QListWidget::currentRowChanged, this,
            [this](int row) { book_.choose(row > 0 ? std::optional(listed_.at(row - 1)) : std::nullopt); });
    const auto goTo = [this] { feed_.seek(book_.chosen().value_or(Marker()).from); };
    connect(list_, &QListWidget::itemActivated, this, goTo);
    connect(list_, &QListWidget::itemClicked, this, [this, goTo] { book_.chosen() ? goTo() : void(); });
    connect(note_, &QLineEdit::editingFinished, this, &SummaryPanel::saveNote);
    connect(note_, &QLineEdit::returnPressed, this, &SummaryPanel::noteFinished);
    connect(&book, &MarkerBook::closing, this, &SummaryPanel::saveNote);
    connect(&book, &MarkerBook::changed, this, &SummaryPanel::showMarkers);

    throttle_.setSingleShot(true);
    throttle_.setInterval(400);
    connect(&throttle_, &QTimer::timeout, this, &SummaryPanel::showSummary);
    connect(&subjects, &Subjects::changed, this, &SummaryPanel::showSummary);
    connect(&history, &FaceHistory::changed, this, [this] {
        if (!throttle_.isActive())
            throttle_.start();
    });
    showMarkers();
}

void SummaryPanel::editNote() {
    if (!book_.chosen())
        book_.add({feed_.presenter().seconds(), feed_.presenter().seconds()});
    note_->setFocus();
}

void SummaryPanel::saveNote() {
    if (!noted_ || !note_->isModified())
        return;
    note_->setModified(false);
    book_.setNote(Marker(*noted_), note_->text().trimmed().toStdString());
}

void SummaryPanel::showMarkers() {
    const std::optional<Marker>& chosen = book_.chosen();
    const QSignalBlocker quiet(list_);
    if (std::exchange(listed_, book_.markers()) != listed_ || list_->count() == 0) {
        list_->clear();
        list_->addItem(tr("The whole video"));
        for (const Marker& marker : listed_) {
            const QString note = QString::fromStdString(marker.note);
            auto* item = new QListWidgetItem(Text::span(marker.from, marker.to) + "   " + Text::oneLine(note), list_);
            item->setToolTip(note.isEmpty() ? note : Qt::convertFromPlainText(note, Qt::WhiteSpaceNormal));
        }
    }
    list_->setCurrentRow(chosen ? static_cast<int>(std::ranges::find(listed_, *chosen) - listed_.begin()) + 1 : 0);

    if (noted_ != chosen) {
        saveNote();
        noted_ = chosen;
        note_->setText(chosen ? QString::fromStdString(chosen->note) : QString());
    }
    note_->setEnabled(chosen.has_value());
    showSummary();
}

void SummaryPanel::showSummary() {
    if (!isVisible())
        return;
    const FaceTable& table = history_.table();
    const std::optional<Marker>& chosen = book_.chosen();
    const Marker range = chosen && chosen->isRange() ? *chosen : Marker{0, INFINITY};
    QString hint = book_.trouble();
    if (hint.isEmpty() && !history_.isDetailed())
        hint = tr("Switch on the Timeline for a summary.");
    if (hint.isEmpty() && (history_.isPassing() ? !table.reaches(range.to) : !history_.trouble().isEmpty()))
        hint = history_.status();
    if (hint.isEmpty() && listed_.empty())
        hint = tr("M marks a frame. I and O start and end a range, which gets its own summary.");
    hint_->setText(Text::wrappable(hint));
    hint_->setVisible(!hint.isEmpty());

    constexpr std::size_t mostColumns = 2;
    constexpr std::size_t mostTried = 12;
    std::vector<Subject> candidates = subjects_.studied();
    std::ranges::copy_if(subjects_.everyone(mostTried), std::back_inserter(candidates), [this](const Subject& one) {
        return std::ranges::count(subjects_.studied(), one.tracks, &Subject::tracks) == 0;
    });
    QStringList titles{std::isinf(range.to) ? tr("The whole video") : Text::span(range.from, range.to)};
    std::vector<QStringList> columns;
    for (const Subject& subject : candidates) {
        if (!history_.isDetailed() || columns.size() == mostColumns)
            break;
        if (const Summary summary(table, subject.tracks, range.from, range.to); summary.inView > 0) {
            titles << subject.title;
            columns.push_back(measuresOf(summary));
        }
    }
    if (!columns.empty())
        columns.insert(columns.begin(), measureNames(table.fields().at(expressionIn(table.fields()))));
    summary_->setColumnCount(static_cast<int>(titles.size()));
    summary_->setHeaderLabels(titles);
    summary_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    const int rows = columns.empty() ? 0 : static_cast<int>(columns.front().size());
    while (summary_->topLevelItemCount() > rows)
        delete summary_->takeTopLevelItem(rows);
    for (int row = 0; row < rows; ++row) {
        QTreeWidgetItem* item =
            row < summary_->topLevelItemCount() ? summary_->topLevelItem(row) : new QTreeWidgetItem(summary_);
        bool isNil = true;
        for (int column = 0; const QStringList& texts : columns) {
            item->setText(column, texts.at(row));
            const Qt::Alignment alignment = Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight);
            item->setTextAlignment(column, alignment);
            summary_->headerItem()->setTextAlignment(column, alignment);
            isNil = isNil && (column == 0 || texts.at(row) == Text::tr("%1%").arg(0));
            ++column;
        }
        item->setHidden(isNil); // an expression that never showed
    }
}

void SummaryPanel::showEvent(QShowEvent* /*event*/) {
    showSummary();
}

void SummaryPanel::hideEvent(QHideEvent* /*event*/) {
    saveNote();
}

} // namespace mien
