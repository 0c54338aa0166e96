#include "ui/visits/visits_model.h"

#include "ui/common/images.h"
#include "ui/common/row_list.h"
#include "ui/common/text.h"
#include "vision/visits/visit_csv.h"

#include <QDateTime>

namespace mien {
namespace {

constexpr std::size_t mostListed = 20'000;
/// A day of passers-by must not fill the memory with their pictures.
constexpr std::size_t mostThumbnails = 200;

std::pair<double, std::int64_t> listOrder(const StoredVisit& visit) {
    return {visit.arrived, visit.id};
}

} // namespace

VisitsModel::VisitsModel(GalleryService& gallery, const PeopleModel& people, const ViewSettings& settings)
    : gallery_(gallery), people_(people), settings_(settings) {
    connect(&gallery, &GalleryService::changed, this, &VisitsModel::followGallery);
}

void VisitsModel::showSource(const SourceInfo& source) {
    beginResetModel();
    source_ = source;
    sourceRows_.clear();
    now_ = 0;
    endResetModel();
}

void VisitsModel::put(Rows& rows, Row row) {
    const auto place = std::ranges::lower_bound(rows, listOrder(row), {}, listOrder);
    if (place != rows.end() && place->id == row.id) {
        if (rows.end() - place > static_cast<std::ptrdiff_t>(mostThumbnails))
            row.thumbnail.release();
        *place = std::move(row);
        return;
    }
    const bool isShown = &rows == &this->rows();
    if (const int number = static_cast<int>(rows.end() - place); isShown)
        beginInsertRows({}, number, number);
    rows.insert(place, std::move(row));
    if (isShown)
        endInsertRows();
    if (rows.size() > mostThumbnails)
        rows[rows.size() - mostThumbnails - 1].thumbnail.release();
    if (rows.size() > mostListed)
        erase(rows, 0);
}

void VisitsModel::erase(Rows& rows, std::size_t place) {
    const bool isShown = &rows == &this->rows();
    if (const int number = static_cast<int>(rows.size() - 1 - place); isShown)
        beginRemoveRows({}, number, number);
    rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(place));
    if (isShown)
        endRemoveRows();
}

void VisitsModel::apply(const VisitUpdate& update) {
    using enum VisitEvent::Kind;
    if (!update.source.isCameraOrStream() && update.source.name != source_.name)
        return;
    Rows& rows = update.source.isCameraOrStream() ? liveRows_ : sourceRows_;
    // The event may be older or newer than the window's own state.
    const std::shared_ptr<const GalleryState> gallery = gallery_.watcher().state();
    for (const auto& [kind, visit] : update.events) {
        if (Row row{visit, kind != Left}; kind != Absorbed && kind != Erased && row.follow(*gallery)) {
            if (kind == Arrived && update.source.isLive())
                Q_EMIT arrived(QString::fromStdString(row.name));
            put(rows, std::move(row));
        } else if (const auto listed = std::ranges::lower_bound(rows, listOrder(visit), {}, listOrder);
                   listed != rows.end() && listed->id == visit.id) {
            erase(rows, listed - rows.begin());
        }
    }
    if (std::exchange(now_, update.now) > update.now && !update.source.isLive())
        rewind(update.now);
    // Every row's span moves with the time. A view repaints only those that it shows.
    if (rowCount() > 0)
        Q_EMIT dataChanged(index(0), index(rowCount() - 1));
}

/// What follows a seek back will be seen again.
void VisitsModel::rewind(double seconds) {
    for (std::size_t place = sourceRows_.size(); place-- > 0;) {
        Row& row = sourceRows_[place];
        row.left = std::min(row.left, seconds);
        if (row.arrived >= seconds && !row.isOpen)
            erase(sourceRows_, place);
    }
}

void VisitsModel::followGallery() {
    const std::shared_ptr<const GalleryState> gallery = gallery_.watcher().state();
    if (gallery->trouble)
        return;
    beginResetModel();
    for (Rows* rows : {&liveRows_, &sourceRows_})
        for (Row& row : std::exchange(*rows, {}))
            if (row.follow(*gallery) && (!row.isFromFile || gallery->visitDays > 0))
                rows->push_back(std::move(row));
    endResetModel();
    if (gallery->visitDays == 0)
        return;
    const auto latest = [](const Gallery& file) {
        std::vector<StoredVisit> visits = file.visits();
        visits.erase(visits.begin(), visits.end() - std::min<std::ptrdiff_t>(std::ssize(visits), mostListed));
        return visits;
    };
    gallery_.use(Access::Read, this, latest, [this](const std::vector<StoredVisit>& stored) { mergeStored(stored); });
}

/// Stored visits that this run didn't see are from earlier ones, or came back through an undo.
void VisitsModel::mergeStored(const std::vector<StoredVisit>& stored) {
    beginResetModel();
    std::erase_if(liveRows_, [](const Row& row) { return row.isFromFile; });
    Rows fromFile;
    for (const StoredVisit& visit : stored)
        fromFile.push_back({{visit, visit.person}, false, true});
    const Rows seen = std::exchange(liveRows_, {});
    std::ranges::set_union(seen, fromFile, std::back_inserter(liveRows_), {}, listOrder, listOrder);
    endResetModel();
}

std::string VisitsModel::csv() const {
    std::string text = visitCsvHeader(!std::ranges::all_of(rows(), isAscii, &Visit::name));
    for (const Row& visit : rows())
        text += visitCsvRow(visit.name, visit.arrived, visit.left,
                            source_.isLive() ? TimeFormat::Calendar : TimeFormat::SecondsIntoFile);
    return text;
}

int VisitsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows().size());
}

QString VisitsModel::timesOf(const Row& visit) const {
    const auto moment = [&](double seconds, bool withDay) {
        if (!source_.isLive())
            return Text::clock(seconds);
        const QDateTime time = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds));
        const bool isToday = time.date() == QDate::currentDate();
        const QString clock = QLocale().toString(time.time(), isToday ? "HH:mm:ss" : "HH:mm");
        return withDay && !isToday ? QLocale().toString(time.date(), "d MMM ") + clock : clock;
    };
    const double length = visit.left - visit.arrived;
    const bool isInView = visit.isOpen && now_ - visit.left < 1;
    return tr("%1 – %2 · %3")
        .arg(moment(visit.arrived, true), isInView ? tr("now") : moment(visit.left, false),
             length < 90 ? tr("%1 s").arg(qRound(length)) : tr("%1 min").arg(qRound(length / 60)));
}

QVariant VisitsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Row& visit = rows().at(rows().size() - 1 - index.row());
    switch (role) {
    case Qt::DisplayRole:
        return visit.person ? QString::fromStdString(visit.name) : tr("Unknown");
    case RowDelegate::subtitleRole:
    case Qt::AccessibleDescriptionRole:
        return timesOf(visit);
    case RowDelegate::thumbnailRole:
        if (!settings_.visibility().shows(visit.person))
            return QImage();
        return visit.person && visit.thumbnail.empty() ? people_.indexOf(*visit.person).data(role)
                                                       : toImage(visit.thumbnail);
    case spanRole: {
        const double start = source_.isLive() ? rows().front().arrived : 0;
        const double end = std::max({now_, visit.left, rows().back().left, source_.duration, start + 1});
        return QPointF(visit.arrived - start, visit.left - start) / (end - start);
    }
    default:
        return {};
    }
}

} // namespace mien
