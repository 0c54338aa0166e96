#include "ui/watch/visits_model.h"

#include "ui/common/icons.h"
#include "ui/common/images.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "ui/watch/video_visits.h"
#include "vision/watch/visits/visit_csv.h"

#include <QDateTime>

namespace mien {
namespace {

constexpr std::size_t mostListed = 20'000;
/// A day of passers-by must not fill the memory with their pictures.
constexpr std::size_t mostThumbnails = 200;

} // namespace

VisitsModel::Row VisitsModel::Row::of(const StoredVisit& stored) {
    Row row{{stored, stored.person}, false, true};
    row.judgedLive = stored.isLive;
    return row;
}

VisitsModel::VisitsModel(Feed& feed, const FaceHistory& history, CameraWall& wall, StrangerBook& strangers,
                         GalleryService& gallery, ViewSettings& settings)
    : feed_(feed), history_(history), wall_(wall), strangers_(strangers), gallery_(gallery), settings_(settings) {
    connect(&gallery, &GalleryService::changed, this, &VisitsModel::followGallery);
    connect(&gallery, &GalleryService::erased, this, &VisitsModel::forgetAsStranger);
    connect(&feed, &Feed::sourceChanged, this, &VisitsModel::showSource);
    connect(&feed, &Feed::visitsUpdated, this, &VisitsModel::apply);
    connect(&wall, &CameraWall::visitsUpdated, this, &VisitsModel::apply);
    connect(&history, &FaceHistory::changed, this, &VisitsModel::listVideo);
    connect(this, &QAbstractItemModel::modelReset, this, &VisitsModel::cameraRowsChanged);
    connect(&pictures_, &VisitPictures::loaded, this, &VisitsModel::noteChanges);
    auto* poll = new QTimer(this);
    connect(poll, &QTimer::timeout, this, &VisitsModel::pollStored);
    poll->start(std::chrono::seconds(2));
}

/// The demo plays when there is no camera, and must not seem to have wiped the log.
void VisitsModel::chooseList() {
    showsCameras_ = !hasOwnList() || choice_.value_or(source_.kind == SourceKind::Demo && !liveRows_.empty());
}

void VisitsModel::setShowsCameras(bool shows) {
    beginResetModel();
    choice_ = shows;
    chooseList();
    endResetModel();
}

void VisitsModel::showSource() {
    source_ = feed_.source().value_or(SourceInfo());
    if (showsCameras_ && !hasOwnList() && sourceRows_.empty() && !choice_)
        return; // the list stays as it is scrolled
    beginResetModel();
    sourceRows_.clear();
    sourceNow_ = 0;
    choice_.reset();
    chooseList();
    endResetModel();
}

const VisitsModel::Row* VisitsModel::visitOf(const Face& face) const {
    const Rows& rows = hasOwnList() ? sourceRows_ : liveRows_;
    const auto found =
        std::ranges::find_if(rows, [&, camera = feed_.cameraName(), track = history_.trackOf(face)](const Row& row) {
            return (row.isOpen || source_.kind == SourceKind::Video) && row.camera == camera && track &&
                   row.tracks.contains(*track);
        });
    return found == rows.end() ? nullptr : &*found;
}

std::map<PersonId, double> VisitsModel::lastSeen() const {
    std::map<PersonId, double> times;
    for (const Row& row : liveRows_)
        if (row.person && !row.isPrint())
            times[*row.person] = std::max(times[*row.person], row.left);
    return times;
}

std::vector<std::int64_t> VisitsModel::visitsLike(const Visit& visit) const {
    std::vector<std::int64_t> ids{visit.id};
    if (!visit.tracks.empty() && visit.id == history_.firstVisitId() + *visit.tracks.begin())
        for (const int track : visit.tracks)
            ids.push_back(history_.firstVisitId() + track);
    for (const Rows* rows : {&liveRows_, &sourceRows_})
        for (const Row& row : *rows)
            if (!visit.person && !row.person && row.stranger && row.stranger == visit.stranger)
                ids.push_back(row.id);
    return ids;
}

void VisitsModel::put(Rows& rows, Row row) {
    const bool isOfVideo = &rows == &sourceRows_ && source_.kind == SourceKind::Video; // the history has its pictures
    const auto place = std::ranges::lower_bound(rows, listOrder(row), {}, listOrder);
    if (place != rows.end() && place->id == row.id) {
        if (!isOfVideo && rows.end() - place > static_cast<std::ptrdiff_t>(mostThumbnails))
            row.dropPictures();
        *place = std::move(row);
        return;
    }
    const bool isShown = &rows == &this->rows();
    if (const int number = static_cast<int>(rows.end() - place); isShown)
        beginInsertRows({}, number, number);
    rows.insert(place, std::move(row));
    if (isShown)
        endInsertRows();
    if (isOfVideo)
        return;
    if (rows.size() > mostThumbnails)
        rows[rows.size() - mostThumbnails - 1].dropPictures();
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
    if (update.source.isCameraOrStream())
        liveNow_ = std::max(liveNow_, update.now);
    else
        sourceNow_ = update.now;
    for (const auto& [kind, visit, host] : update.events) {
        if (Row row{visit, kind != Left && kind != Up}; kind == Absorbed || kind == Erased || !row.follow(*gallery))
            eraseVisit(rows, visit);
        else
            put(rows, std::move(row));
    }
    // Every row's span moves with the time. A view repaints only those that it shows.
    noteChanges();
}

void VisitsModel::noteChanges() {
    // A view goes through every row of the range, so this names only the latest. The panel repaints the rest.
    if (count() > 0)
        Q_EMIT dataChanged(index(0), index(std::min(rowCount(), static_cast<int>(mostThumbnails)) - 1));
    Q_EMIT cameraRowsChanged();
}

void VisitsModel::listVideo() {
    if (source_.kind != SourceKind::Video)
        return;
    Rows wanted;
    for (Visit& visit :
         visitsOf(history_.table().tracks(), gallery_.state(), history_.firstVisitId(), feed_.cameraName()))
        wanted.push_back({std::move(visit)});
    std::ranges::sort(wanted, {}, listOrder);
    // Row by row, so that the selection stays.
    for (std::size_t place = sourceRows_.size(); place-- > 0;)
        if (!std::ranges::binary_search(wanted, listOrder(sourceRows_[place]), {}, listOrder))
            erase(sourceRows_, place);
    for (Row& row : wanted)
        put(sourceRows_, std::move(row));
    notifyAllRowsChanged();
    Q_EMIT statusChanged();
}

void VisitsModel::eraseVisit(Rows& rows, const Visit& visit) {
    if (const auto listed = std::ranges::lower_bound(rows, listOrder(visit), {}, listOrder);
        listed != rows.end() && listed->id == visit.id)
        erase(rows, listed - rows.begin());
}

/// Storing visits doesn't change the gallery's revision, so another process's visits must be polled.
void VisitsModel::pollStored() {
    if (!areKept_ || wall_.logsAll())
        return;
    const Period lately{static_cast<double>(std::time(nullptr)) - 60};
    const auto recent = [lately](const Gallery& file) {
        std::vector<StoredVisit> all = file.visits.during(lately);
        std::ranges::copy(file.visits.outages(lately), std::back_inserter(all));
        return all;
    };
    const auto list = [this, lately](const std::vector<StoredVisit>& stored) {
        // One that is gone has turned out to be part of another.
        for (std::size_t place = liveRows_.size(); place-- > 0 && liveRows_[place].arrived >= lately.from;)
            if (const Row& row = liveRows_[place];
                row.isFromFile && std::ranges::count(stored, row.id, &StoredVisit::id) == 0)
                erase(liveRows_, place);
        for (const StoredVisit& visit : stored) {
            const auto listed = std::ranges::lower_bound(liveRows_, listOrder(visit), {}, listOrder);
            if (listed == liveRows_.end() || listed->id != visit.id || listed->isFromFile)
                put(liveRows_, Row::of(visit));
            pictures_.renew(visit.id);
        }
        noteChanges();
    };
    gallery_.use(Access::Read, this, recent, list, [](const Error&) {}); // the People page tells of a bad file
}

/// An erased person may have been listed as a stranger, with a picture, before being enrolled.
void VisitsModel::forgetAsStranger(const ErasedPerson& person) {
    beginResetModel();
    for (Rows* rows : {&liveRows_, &sourceRows_})
        std::erase_if(*rows, [&](const Row& row) {
            return !row.person && !row.isOpen && row.face && person.resembles(row.face->descriptors);
        });
    endResetModel();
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
    listVideo();
    const bool wereKept = std::exchange(areKept_, gallery->visitDays > 0);
    if (areKept_)
        loadStored(!wereKept);
}

void VisitsModel::loadStored(bool storesListedFirst) {
    // Visits that are still open are stored by their cameras.
    std::vector<StoredVisit> listed;
    for (const Row& row : liveRows_)
        if (storesListedFirst && !row.isOpen)
            listed.push_back(row);
    const auto latest = [listed](Gallery& file) {
        if (!listed.empty())
            file.visits.store(listed);
        std::vector<StoredVisit> all;
        std::ranges::merge(file.visits.during({}, mostListed), file.visits.outages({}, mostListed),
                           std::back_inserter(all), {}, listOrder, listOrder);
        all.erase(all.begin(), all.end() - std::min<std::ptrdiff_t>(std::ssize(all), mostListed));
        return std::tuple(all, file.strangers.all(), file.strangers.numbers());
    };
    gallery_.use(listed.empty() ? Access::Read : Access::Amend, this, latest,
                 [this, known = gallery_.watcher().state()](const auto& stored) {
                     const auto& [visits, strangers, numbers] = stored;
                     // A removal meanwhile causes another read, and these strangers may include the removed person.
                     if (gallery_.watcher().state()->erased == known->erased)
                         strangers_.adopt(strangers, numbers);
                     mergeStored(visits);
                 });
}

/// Stored visits that this run didn't see come from earlier runs, or were restored by an undo.
void VisitsModel::mergeStored(const std::vector<StoredVisit>& stored) {
    beginResetModel();
    std::erase_if(liveRows_, [](const Row& row) { return row.isFromFile; });
    Rows fromFile;
    for (const StoredVisit& visit : stored)
        fromFile.push_back(Row::of(visit));
    const Rows seen = std::exchange(liveRows_, {});
    std::ranges::set_union(seen, fromFile, std::back_inserter(liveRows_), {}, listOrder, listOrder);
    chooseList();
    endResetModel();
}

std::string VisitsModel::csv() const {
    std::vector<const Row*> visits;
    for (const Row& visit : rows())
        if (!visit.isOutage)
            visits.push_back(&visit);
    return csvOf(visits, isByCalendar());
}

std::string VisitsModel::csvOf(const std::vector<const Row*>& visits, bool byCalendar) const {
    const VisitLayout layout{.times = byCalendar ? TimeFormat::Calendar : TimeFormat::SecondsIntoFile,
                             .withCamera = byCalendar,
                             .withStrangers = byCalendar,
                             .withPrints = byCalendar};
    std::string lines;
    for (const Row* visit : visits) {
        StoredVisit numbered = *visit;
        if (const auto stranger = strangerOf(*visit))
            numbered.strangerNumber = stranger->number;
        lines += layout.row(numbered);
    }
    return layout.header(!isAscii(lines)) + lines;
}

QString VisitsModel::timesOf(const Row& visit, bool byCalendar) const {
    const auto moment = [&](double seconds, bool withDay) {
        if (!byCalendar)
            return Text::clock(seconds);
        const QDateTime time = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds));
        const bool isToday = time.date() == QDate::currentDate();
        const QString clock = QLocale().toString(time.time(), isToday ? "HH:mm:ss" : "HH:mm");
        return withDay && !isToday ? QLocale().toString(time.date(), "d MMM ") + clock : clock;
    };
    const double length = visit.left - visit.arrived;
    const bool isInView =
        visit.isOpen && (visit.isOutage || std::abs(now() - visit.left) < 1 || std::abs(liveNow_ - visit.left) < 1);
    return tr("%1 – %2 · %3")
        .arg(moment(visit.arrived, true), isInView ? tr("now") : moment(visit.left, false),
             length < 90 ? tr("%1 s").arg(qRound(length)) : tr("%1 min").arg(qRound(length / 60)));
}

std::optional<StrangerBook::Stranger> VisitsModel::strangerOf(const Visit& visit) const {
    return visit.stranger && !visit.person ? strangers_.find(*visit.stranger) : std::nullopt;
}

QString VisitsModel::titleOf(const Row& visit, bool byCalendar) const {
    if (visit.isOutage)
        return tr("No picture");
    if (const auto stranger = strangerOf(visit))
        return tr("Stranger %1").arg(stranger->number);
    if (!visit.person && visit.strangerNumber)
        return tr("Stranger %1").arg(*visit.strangerNumber);
    if (visit.person)
        return QString::fromStdString(visit.name);
    return byCalendar || visit.tracks.empty() ? tr("Unknown") : tr("Face %1").arg(*visit.tracks.begin());
}

QImage VisitsModel::pictureOf(const Row& visit) const {
    if (!settings_.visibility().shows(visit.person))
        return {};
    if (!visit.thumbnail.empty())
        return toImage(visit.thumbnail);
    const QImage stored = areKept_ ? pictures_.of(visit.id) : QImage();
    const auto stranger = strangerOf(visit);
    return stored.isNull() && stranger ? fromJpeg(stranger->face->crop) : stored;
}

QPointF VisitsModel::spanOf(const Row& visit) const {
    double start = 0;
    double end = std::max({now(), rows().back().left, source_.duration});
    if (isByCalendar()) {
        const Day day = dayAround(visit.arrived);
        start = std::max(rows().front().arrived, day.from);
        end = std::min(end, day.to);
    }
    return QPointF(visit.arrived - start, visit.left - start) / (std::max({end, visit.left, start + 1}) - start);
}

QVariant VisitsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Row& visit = at(index);
    const QString camera = showsCameras_ ? QString::fromStdString(visit.camera) : QString();
    const QString note = visit.isPrint()  ? tr("print or screen")
                         : !visit.blinked ? QString()
                         : *visit.blinked ? tr("blinked")
                                          : tr("no blink seen");
    switch (role) {
    case Qt::DisplayRole:
        return titleOf(visit, isByCalendar());
    case RowDelegate::subtitleRole:
        return timesOf(visit, isByCalendar());
    case cameraRole:
        return camera;
    case noteRole:
        return note;
    case Qt::AccessibleDescriptionRole: {
        QStringList parts{timesOf(visit, isByCalendar()), camera, note};
        parts.removeAll(QString());
        return parts.join(" · ");
    }
    case RowDelegate::thumbnailRole:
        return visit.isOutage ? iconOf("no-camera").pixmap(64).toImage() : pictureOf(visit);
    case Qt::BackgroundRole:
        return visit.isOutage    ? QBrush(outageColour)
               : visit.isPrint() ? QBrush(withAlpha(printColour, 48))
                                 : QVariant();
    case spanRole:
        return spanOf(visit);
    default:
        return {};
    }
}

} // namespace mien
