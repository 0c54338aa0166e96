#include "ui/watch/history/history_model.h"

#include <QTimer>

namespace mien {

HistoryModel::HistoryModel(const VisitsModel& visits, GalleryService& gallery, QObject* parent)
    : visits_(visits), gallery_(gallery) {
    setParent(parent);
    connect(&visits, &VisitsModel::cameraRowsChanged, this, &HistoryModel::refresh);
    connect(&gallery, &GalleryService::changed, this, [this] {
        // Until they are read again, the older ones must not show someone who was erased.
        const std::shared_ptr<const GalleryState> state = gallery_.watcher().state();
        for (Row& row : std::exchange(stored_->older, {}))
            if (row.follow(*state))
                stored_->older.push_back(std::move(row));
        reload();
    });
    auto* gapsTimer = new QTimer(this);
    connect(gapsTimer, &QTimer::timeout, this, [this] {
        if (std::isfinite(filter_.days.from))
            reload();
    });
    gapsTimer->start(std::chrono::seconds(15));
}

void HistoryModel::setFilter(const Filter& filter) {
    const Period before = std::exchange(filter_, filter).days;
    before.from == filter.days.from&& before.to == filter.days.to ? refresh() : reload();
}

void HistoryModel::setActive(bool isActive) {
    isActive_ = isActive;
    if (!isActive)
        stored_ = std::make_shared<Stored>();
    reload();
}

void HistoryModel::reload() {
    if (isActive_)
        isStale_ = std::exchange(isLoading_, true);
    refresh();
    if (!isActive_ || isStale_)
        return;
    const VisitsModel::Rows& listed = visits_.cameraRows();
    const auto read = [days = filter_.days,
                       oldest = listed.empty() ? INFINITY : listed.front().arrived](const Gallery& file) {
        auto stored = std::make_shared<Stored>();
        if (const Period older{days.from, std::min(days.to, oldest)}; older.from < older.to) {
            std::vector<StoredVisit> all;
            std::ranges::merge(file.visits.during(older), file.visits.outages(older), std::back_inserter(all), {},
                               listOrder, listOrder);
            std::ranges::transform(all, std::back_inserter(stored->older), &Row::of);
        }
        for (const std::string& camera : file.uptimes.cameras())
            stored->gaps[camera] = file.uptimes.gaps(days, camera);
        return stored;
    };
    const auto finish = [this](const std::shared_ptr<Stored>& stored) {
        isLoading_ = false;
        if (isStale_)
            return reload();
        if (isActive_)
            stored_ = stored;
        refresh();
    };
    gallery_.use(Access::Read, this, read, finish,
                 [finish](const Error&) { finish(std::make_shared<Stored>()); }); // the People page tells of it
}

bool HistoryModel::passes(const Row& visit) const {
    switch (filter_.kind) {
    case Filter::Kind::Strangers:
        return !visit.person;
    case Filter::Kind::Prints:
        return visit.isPrint();
    case Filter::Kind::OnePerson:
        return visit.person == filter_.person;
    default:
        return true;
    }
}

void HistoryModel::refresh() {
    std::vector<Key> wanted;
    outages_.clear();
    cameras_.clear();
    const VisitsModel::Rows& listed = visits_.cameraRows();
    const auto add = [&](const Row& visit) {
        if (visit.left < filter_.days.from || visit.arrived >= filter_.days.to)
            return;
        cameras_.insert(visit.camera);
        if (!filter_.camera.empty() && visit.camera != filter_.camera)
            return;
        if (visit.isOutage)
            outages_.push_back(visit);
        else if (passes(visit))
            wanted.push_back(listOrder(visit));
    };
    if (isActive_) {
        for (const Row& visit : stored_->older)
            if (listed.empty() || listOrder(visit) < listOrder(listed.front()))
                add(visit);
        std::ranges::for_each(listed, add);
        for (const auto& [camera, gaps] : stored_->gaps)
            cameras_.insert(camera);
    }

    show(std::move(wanted));
    Q_EMIT refreshed();
}

void HistoryModel::show(std::vector<Key> wanted) {
    if (wanted.size() > shown_.size() && std::equal(shown_.begin(), shown_.end(), wanted.begin())) {
        beginInsertRows({}, 0, static_cast<int>(wanted.size() - shown_.size()) - 1);
        shown_ = std::move(wanted);
        endInsertRows();
    } else if (wanted != shown_) {
        beginResetModel();
        shown_ = std::move(wanted);
        endResetModel();
    }
}

const HistoryModel::Row* HistoryModel::at(int row) const {
    if (row < 0 || row >= rowCount())
        return nullptr;
    const Key key = shown_[shown_.size() - 1 - row];
    for (const VisitsModel::Rows* rows : {&visits_.cameraRows(), &std::as_const(stored_->older)})
        if (const auto found = std::ranges::lower_bound(*rows, key, {}, listOrder);
            found != rows->end() && found->id == key.second)
            return &*found;
    return nullptr;
}

int HistoryModel::rowOf(std::int64_t visit) const {
    const auto found = std::ranges::find(shown_, visit, &Key::second);
    return static_cast<int>(shown_.end() - found) - 1;
}

std::vector<Period> HistoryModel::gapsOf(const std::string& camera) const {
    if (gallery_.state().visitDays == 0 && filter_.days.from < started_)
        return {{filter_.days.from, started_}};
    const auto found = stored_->gaps.find(camera);
    return found == stored_->gaps.end() ? std::vector<Period>() : found->second;
}

std::string HistoryModel::csv() const {
    std::vector<const Row*> rows;
    for (int row = rowCount(); row-- > 0;)
        if (const Row* visit = at(row))
            rows.push_back(visit);
    return visits_.csvOf(rows, true);
}

QVariant HistoryModel::data(const QModelIndex& index, int role) const {
    const Row* visit = at(index.row());
    if (!visit)
        return {};
    switch (role) {
    case Qt::DisplayRole:
        return visits_.titleOf(*visit, true);
    case RowDelegate::subtitleRole:
        return visits_.timesOf(*visit, true);
    case RowDelegate::thumbnailRole:
        return visits_.pictureOf(*visit);
    case VisitsModel::cameraRole:
        return QString::fromStdString(visit->camera);
    case VisitsModel::noteRole:
        return visit->isPrint() ? tr("Print or screen") : QString();
    case Qt::AccessibleDescriptionRole:
        return QStringList{visits_.timesOf(*visit, true), QString::fromStdString(visit->camera),
                           data(index, VisitsModel::noteRole).toString()}
            .join(' ')
            .trimmed();
    default:
        return {};
    }
}

} // namespace mien
