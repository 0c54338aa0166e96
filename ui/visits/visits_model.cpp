#include "ui/visits/visits_model.h"

#include "ui/common/images.h"
#include "ui/common/row_list.h"
#include "ui/common/text.h"

#include <QDateTime>

namespace mien {
namespace {

constexpr std::size_t mostListed = 20'000;
/// A day of passers-by must not fill the memory with their pictures.
constexpr std::size_t mostThumbnails = 200;

} // namespace

VisitsModel::VisitsModel(const Feed& feed, GalleryService& gallery, const PeopleModel& people)
    : feed_(feed), gallery_(gallery), people_(people) {
    connect(&feed, &Feed::sourceChanged, this, &VisitsModel::startSource);
    connect(&feed, &Feed::shownChanged, this, &VisitsModel::watch);
    connect(&gallery, &GalleryService::changed, this, &VisitsModel::adoptGallery);
    connect(&gallery, &GalleryService::merged, this, [this](std::int64_t person, std::int64_t into) {
        log_.reassign(person, into);
        for (std::vector<Visit>* visits : {&liveHistory_, &sourceHistory_})
            reassign(*visits, person, into);
    });
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &VisitsModel::refresh);
    timer->start(500);
}

VisitsModel::~VisitsModel() {
    finish(log_.endAll());
}

void VisitsModel::startSource() {
    finish(log_.endAll());
    sourceHistory_.clear();
    lastFrame_ = -1;
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    isCameraOrStream_ = source.isLive() && source.kind != SourceKind::Demo;
    format_ = source.isLive() ? TimeFormat::Calendar : TimeFormat::SecondsIntoFile;
    now_ = 0;
    refresh();
}

void VisitsModel::watch() {
    if (!feed_.shown() || !feed_.source() || feed_.source()->kind == SourceKind::Photo)
        return;
    const FrameResult& result = feed_.shown()->result;
    if (std::exchange(lastFrame_, result.index) == result.index)
        return;
    // A frame that was under way when the gallery changed may name someone who has been removed.
    if (result.settings.matcher != gallery_.state().matcher)
        return;
    // A paused camera's frame comes again when the settings change, long after its visits have ended.
    if (std::exchange(lastCaptured_, result.frame.captured) == result.frame.captured && feed_.source()->isLive())
        return;
    const double seconds = format_ == TimeFormat::Calendar ? calendarSeconds(result.frame) : result.frame.seconds;
    // Without names, everyone would be logged as a stranger.
    finish(log_.add(feed_.settings().layers.names ? result.faces : std::vector<Face>(), seconds));
    if (format_ == TimeFormat::SecondsIntoFile && seconds < now_) {
        // What follows a seek back will be seen again.
        std::erase_if(sourceHistory_, [&](const Visit& visit) { return visit.arrived >= seconds; });
        for (Visit& visit : sourceHistory_)
            visit.left = std::min(visit.left, seconds);
    }
    now_ = seconds;
}

void VisitsModel::finish(std::vector<Visit> ended) {
    if (isCameraOrStream_)
        saver_.note(ended, log_.ongoing());
    std::vector<Visit>& visits = history();
    for (Visit& visit : ended) {
        announced_.erase(visit.number);
        visits.push_back(std::move(visit));
        if (visits.size() > mostThumbnails)
            visits[visits.size() - mostThumbnails - 1].thumbnail.release();
        if (visits.size() > mostListed)
            visits.erase(visits.begin());
    }
}

void VisitsModel::adoptGallery() {
    const GalleryService::State& state = gallery_.state();
    if (!state.trouble.isEmpty())
        return;
    log_.keepOnly(state.people);
    keepOnly(liveHistory_, state.people);
    keepOnly(sourceHistory_, state.people);
    refresh();
    if (state.visitDays == 0)
        return;
    // Stored visits that aren't listed are from earlier runs, or came back through an undo.
    saver_.store();
    gallery_.read(
        this, [](const Gallery& gallery) { return gallery.visits(); },
        [this](const std::vector<StoredVisit>& stored) {
            std::set<std::pair<double, std::optional<std::int64_t>>> listed;
            for (const std::vector<Visit>& visits : {liveHistory_, log_.ongoing()}) {
                for (const Visit& visit : visits) {
                    listed.insert({visit.arrived, visit.person});
                    listed.insert({visit.arrived, std::nullopt}); // it may have got its name since it was stored
                }
            }
            for (const StoredVisit& visit : std::span(stored).last(std::min(stored.size(), mostListed)))
                if (!listed.contains({visit.arrived, visit.person}))
                    liveHistory_.push_back({0, visit.person, visit.name, visit.arrived, visit.left, {}});
            std::ranges::stable_sort(liveHistory_, {}, &Visit::left);
            refresh();
        });
}

void VisitsModel::refresh() {
    if (format_ == TimeFormat::Calendar) {
        now_ = std::max(now_, calendarSecondsWithoutFrames());
        finish(log_.waitUntil(now_));
    }
    std::vector<Visit> rows = history();
    ongoing_.clear();
    for (const Visit& visit : log_.ongoing()) {
        rows.push_back(visit);
        if (now_ - visit.left < 1)
            ongoing_.insert(visit.number);
        // A stranger is announced a little later, in case their name is about to be recognised.
        if (format_ == TimeFormat::Calendar && (visit.person || now_ - visit.arrived > 2) &&
            announced_.insert(visit.number).second)
            Q_EMIT arrived(QString::fromStdString(visit.name));
    }
    std::ranges::stable_sort(rows, std::greater(), &Visit::arrived);

    // Rows are added and taken at the top, so that the list keeps its place.
    if (const int more = static_cast<int>(rows.size()) - rowCount(); more > 0) {
        beginInsertRows({}, 0, more - 1);
        rows_.insert(rows_.begin(), rows.begin(), rows.begin() + more);
        endInsertRows();
    } else if (more < 0) {
        beginRemoveRows({}, 0, -more - 1);
        rows_.erase(rows_.begin(), rows_.begin() - more);
        endRemoveRows();
    }
    rows_ = std::move(rows);
    if (!rows_.empty())
        Q_EMIT dataChanged(index(0), index(rowCount() - 1));
}

std::string VisitsModel::csv() const {
    std::string text = visitCsvHeader(!std::ranges::all_of(rows_, isAscii, &Visit::name));
    for (auto visit = rows_.rbegin(); visit != rows_.rend(); ++visit)
        text += visitCsvRow(visit->name, visit->arrived, visit->left, format_);
    return text;
}

int VisitsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QString VisitsModel::timesOf(const Visit& visit, bool isOngoing) const {
    const auto moment = [&](double seconds, bool withDay) {
        const QDateTime time = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds));
        if (format_ == TimeFormat::SecondsIntoFile)
            return Text::clock(seconds);
        const QString clock =
            QLocale().toString(time.time(), time.date() == QDate::currentDate() ? "HH:mm:ss" : "HH:mm");
        return withDay && time.date() != QDate::currentDate() ? QLocale().toString(time.date(), "d MMM ") + clock
                                                              : clock;
    };
    const double length = visit.left - visit.arrived;
    return tr("%1 – %2 · %3")
        .arg(moment(visit.arrived, true), isOngoing ? tr("now") : moment(visit.left, false),
             length < 90 ? tr("%1 s").arg(qRound(length)) : tr("%1 min").arg(qRound(length / 60)));
}

QVariant VisitsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Visit& visit = rows_.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return visit.person ? QString::fromStdString(visit.name) : tr("Unknown");
    case RowDelegate::subtitleRole:
    case Qt::AccessibleDescriptionRole:
        return timesOf(visit, ongoing_.contains(visit.number));
    case RowDelegate::thumbnailRole:
        if (const Feed::Settings& chosen = feed_.settings();
            chosen.blurring && !(visit.person && chosen.keptPeople.contains(*visit.person)))
            return QImage();
        return visit.person && visit.thumbnail.empty() ? people_.indexOf(*visit.person).data(role)
                                                       : toImage(visit.thumbnail);
    case spanRole: {
        const double start = format_ == TimeFormat::Calendar ? rows_.back().arrived : 0;
        const double end =
            std::max({now_, visit.left, rows_.front().left, feed_.source() ? feed_.source()->duration : 0, start + 1});
        return QPointF(visit.arrived - start, visit.left - start) / (end - start);
    }
    default:
        return {};
    }
}

} // namespace mien
