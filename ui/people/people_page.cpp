#include "ui/people/people_page.h"

#include "ui/common/controls.h"
#include "ui/common/empty_state.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "ui/people/person_details.h"

#include <QDateTime>
#include <QShortcut>
#include <QSortFilterProxyModel>
#include <QStackedWidget>

namespace mien {
namespace {

class PortraitDelegate : public QStyledItemDelegate {
public:
    explicit PortraitDelegate(const PeoplePage& page) : page_(page) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        const int line = option.fontMetrics.height();
        return {10 * line, 13 * line};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        if (isSelected)
            paintPatch(*painter, option.rect.adjusted(2, 2, -2, -2),
                       option.palette.brush(QPalette::Active, QPalette::Highlight), Qt::NoPen, 10);
        painter->save();
        painter->setPen(option.palette.color(isSelected ? QPalette::HighlightedText : QPalette::Text));
        QRect place = option.rect.adjusted(8, 8, -8, -4);
        drawThumbnail(*painter, QRect(place.topLeft(), QSize(place.width(), place.width())),
                      index.data(RowDelegate::thumbnailRole).value<QImage>());
        place.setTop(place.top() + place.width() + 4);
        const auto write = [&](const QString& text, const QFont& font, qreal opacity) {
            painter->setFont(font);
            painter->setOpacity(opacity);
            painter->drawText(place, Qt::AlignHCenter | Qt::TextSingleLine,
                              QFontMetrics(font).elidedText(text, Qt::ElideRight, place.width()));
            place.setTop(place.top() + option.fontMetrics.height());
        };
        write(index.data().toString(), bolder(option.font), 1);
        write(index.data(RowDelegate::subtitleRole).toString(), option.font, 0.75);
        write(page_.lastSeenText(index.data(PeopleModel::idRole).toLongLong()), option.font, 0.75);
        painter->restore();
    }

private:
    const PeoplePage& page_;
};

} // namespace

PeoplePage::PeoplePage(GalleryService& gallery, PeopleModel& people, ViewSettings& settings,
                       const PeopleActions& actions, std::function<Times()> seenLately)
    : gallery_(gallery), people_(people), seenLately_(std::move(seenLately)),
      filtered_(new QSortFilterProxyModel(this)), search_(searchField(tr("Search"), tr("Search people"))),
      count_(hintLabel()), list_(new RowList(filtered_, new PortraitDelegate(*this), tr("Enrolled people"))),
      details_(new PersonDetails(gallery, people, settings)), beside_(new QStackedWidget), pages_(new QStackedWidget) {
    filtered_->setSourceModel(&people);
    filtered_->setFilterCaseSensitivity(Qt::CaseInsensitive);
    search_->setAcceptDrops(false);
    search_->setMaximumWidth(24 * fontMetrics().height());
    count_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    list_->setFlow(QListView::LeftToRight);
    list_->setWrapping(true);
    list_->setResizeMode(QListView::Adjust);
    list_->setSpacing(2);
    setFocusProxy(list_);

    QLabel* hint = hintLabel(tr("Select someone to see their samples.\n\nDrop photos here to enrol a person."));
    hint->setAlignment(Qt::AlignCenter);
    beside_->addWidget(hint);
    beside_->addWidget(details_);
    beside_->setFixedWidth(std::max(21 * fontMetrics().height(), details_->minimumSizeHint().width()));
    auto* portraits = new QWidget;
    createColumn({createRow({{search_, 1}, {count_, 1}}), {list_, 1}}, portraits)->setContentsMargins({});
    auto* everyone = new QWidget;
    createRow({{portraits, 1}, beside_}, everyone)->setSpacing(14);
    pages_->addWidget(everyone);
    pages_->addWidget(
        new EmptyState("person", tr("Nobody is enrolled yet"),
                       tr("With their consent, enrol the face in view, or drop photos of one person here."),
                       {actions.guided, actions.fromPhotos}));
    createColumn({pages_}, this)->setContentsMargins({});

    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
        filtered_->setFilterFixedString(text.trimmed().normalized(QString::NormalizationForm_C));
        restoreSelection();
    });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const QModelIndexList rows = list_->selectionModel()->selectedIndexes();
        select(rows.isEmpty() ? std::nullopt
                              : std::optional(people_.people().at(filtered_->mapToSource(rows.first()).row())));
    });
    connect(filtered_, &QAbstractItemModel::modelReset, this, &PeoplePage::restoreSelection, Qt::QueuedConnection);
    const auto toFirstMatch = [this] {
        list_->setFocus();
        list_->setCurrentIndex(filtered_->index(0, 0));
    };
    connect(search_, &QLineEdit::returnPressed, this, toFirstMatch);
    new QShortcut(Qt::Key_Down, search_, toFirstMatch, Qt::WidgetShortcut);
    new QShortcut(Qt::Key_F2, list_, details_, &PersonDetails::askToRename, Qt::WidgetShortcut);
    new QShortcut(QKeySequence::Delete, list_, details_, &PersonDetails::remove, Qt::WidgetShortcut);

    auto* ticks = new QTimer(this);
    connect(ticks, &QTimer::timeout, this, &PeoplePage::showLastSeen);
    connect(&gallery, &GalleryService::changed, this, &PeoplePage::readLastSeen);
    ticks->start(std::chrono::seconds(2));
    restoreSelection();
}

void PeoplePage::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

void PeoplePage::select(const std::optional<Person>& person) {
    details_->select(person);
    beside_->setCurrentIndex(person ? 1 : 0);
    showLastSeen();
}

void PeoplePage::restoreSelection() {
    const GalleryState& state = gallery_.state();
    const int everyone = people_.rowCount();
    pages_->setCurrentIndex(everyone == 0 && !state.trouble ? 1 : 0);
    list_->setPlaceholder(state.trouble ? Text::of(*state.trouble) : tr("Nobody has that name."));
    const QString all = everyone == 1 ? tr("1 person") : tr("%Ln people", nullptr, everyone);
    count_->setText(filtered_->rowCount() == everyone ? all : tr("%L1 of %2").arg(filtered_->rowCount()).arg(all));
    const std::optional<Person>& selected = details_->person();
    const QModelIndex row = selected ? filtered_->mapFromSource(people_.indexOf(selected->id)) : QModelIndex();
    list_->setCurrentIndex(row);
    if (!row.isValid())
        select(std::nullopt);
}

QString PeoplePage::lastSeenText(PersonId person) const {
    const auto timeIn = [person](const Times& times) { return times.contains(person) ? times.at(person) : 0; };
    const double seconds = std::max(timeIn(stored_), timeIn(lately_));
    if (seconds <= 0)
        return tr("No camera visit");
    const QDateTime time = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds));
    const qint64 daysAgo = time.date().daysTo(QDate::currentDate());
    const QString clock = QLocale().toString(time.time(), "HH:mm");
    if (std::abs(time.secsTo(QDateTime::currentDateTime())) < 10)
        return tr("In view now");
    return daysAgo == 0   ? tr("Seen today, %1").arg(clock)
           : daysAgo == 1 ? tr("Seen yesterday, %1").arg(clock)
                          : tr("Seen %1").arg(QLocale().toString(time.date(), "d MMM yyyy"));
}

void PeoplePage::readLastSeen() {
    if (!isVisible())
        return;
    const auto adopt = [this](const Times& times) {
        stored_ = times;
        showLastSeen();
    };
    gallery_.use(
        Access::Read, this, [](const Gallery& file) { return file.visits.lastSeen(); }, adopt,
        [](const Error&) {}); // the list's placeholder tells of a bad file
}

void PeoplePage::showLastSeen() {
    if (!isVisible())
        return;
    lately_ = seenLately_();
    list_->viewport()->update();
    if (const std::optional<Person>& person = details_->person())
        details_->setLastSeen(lastSeenText(person->id));
}

void PeoplePage::showEvent(QShowEvent* /*event*/) {
    readLastSeen();
}

} // namespace mien
