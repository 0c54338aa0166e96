#include "ui/photos/album_service.h"

#include "ui/common/text.h"
#include "vision/library/clustering.h"
#include "vision/library/erasure.h"
#include "vision/library/shared_decisions.h"

namespace mien {

using namespace std::chrono_literals;

/// Keeps the grouper, and so whom it has recognised, for as long as it fits.
struct AlbumService::Grouping {
    std::tuple<std::shared_ptr<const Album>, std::shared_ptr<const GalleryState>, Strictness> inputs;
    std::unique_ptr<Grouper> grouper;
};

AlbumService::AlbumService(ViewerParts& parts) : parts_(parts), strictness_(parts.settings.analysis().strictness) {
    reloadTimer_.setSingleShot(true);
    connect(&reloadTimer_, &QTimer::timeout, this, &AlbumService::reload);
    connect(&parts.analyzer, &SharedAnalyzer::loaded, this, &AlbumService::startScan);
    connect(&parts.gallery, &GalleryService::facesChanged, this, &AlbumService::reload);
    connect(&parts.gallery, &GalleryService::changed, this, [this] {
        regroup();
        reload(); // another program's removal may have erased faces
    });
    connect(&parts.settings, &ViewSettings::changed, this, [this] {
        if (const Strictness chosen = parts_.settings.analysis().strictness;
            std::exchange(strictness_, chosen) != chosen)
            regroup();
    });
}

AlbumService::~AlbumService() {
    leaving_.request_stop();
    stopping_.request_stop();
}

void AlbumService::fail(const Error& error) {
    Q_EMIT failed(Text::of(error));
}

template <typename Work, typename Done>
void AlbumService::run(QThreadPool& pool, Work work, Done done) {
    const std::stop_token left = leaving_.get_token();
    const auto finish = [left, done = std::move(done)](auto result) {
        if (!left.stop_requested())
            done(std::move(result));
    };
    runInBackground(pool, this, std::move(work), finish, [this, left](const Error& error) {
        if (left.stop_requested())
            return;
        status_.isGrouping = false;
        status_.isScanning = status_.isScanning && index_;
        status_.failure = error;
        Q_EMIT statusChanged();
    });
}

void AlbumService::open(const std::filesystem::path& folder) {
    const std::filesystem::path file = indexFileOf(folder, parts_.gallery.file());
    if (index_ && file == indexFile_)
        return scan();
    std::exchange(leaving_, {}).request_stop();
    stopping_.request_stop();
    parts_.gallery.dropStepsWithoutChange();
    folder_ = folder;
    resolvedFolder_ = resolvedPath(folder);
    indexFile_ = file;
    index_.reset();
    album_.reset();
    revision_.clear();
    grouped_ = std::make_shared<const GroupedAlbum>();
    grouping_ = std::make_shared<Grouping>();
    status_ = {.isScanning = true};
    Q_EMIT folderChanged();
    Q_EMIT groupsChanged();
    Q_EMIT statusChanged();
    listRemembered();
    run(
        quick_,
        [folder, file, gallery = parts_.gallery.file()] {
            followRenaming(folder, gallery);
            return std::make_shared<PhotoIndex>(folder, file);
        },
        [this](std::shared_ptr<PhotoIndex> index) {
            index_ = std::move(index);
            parts_.gallery.setOpenIndex(index_);
            listRemembered();
            reload();
            scan();
        });
}

void AlbumService::scan() {
    if (!index_)
        return;
    stopping_.request_stop();
    isScanDue_ = true;
    status_ = {.isScanning = true, .isGrouping = status_.isGrouping};
    Q_EMIT statusChanged();
    startScan();
}

void AlbumService::startScan() {
    if (!index_ || !parts_.analyzer.get() || !std::exchange(isScanDue_, false))
        return;
    stopping_ = {};
    const std::stop_token stop = stopping_.get_token();
    const auto onProgress = [this, stop](std::size_t done, std::size_t due) {
        QMetaObject::invokeMethod(
            this, [=, this] { stop.stop_requested() ? void() : noteProgress(done, due); }, Qt::QueuedConnection);
    };
    // Not with the viewer's detector, which is chosen for speed in video.
    const auto work = [=, index = index_, analyzer = parts_.analyzer.get(), gallery = parts_.gallery.file()] {
        return scanFolder(*index, *analyzer, {}, stop, onProgress, gallery);
    };
    const auto end = [this, stop](ScanReport report, std::optional<Error> failure = {}) {
        if (!stop.stop_requested()) {
            status_.isScanning = false;
            status_.report = std::move(report);
            status_.failure = std::move(failure);
        }
        regroup(); // it may have taken over another folder's corrections
        reload();
        Q_EMIT statusChanged();
    };
    runInBackground(scanning_, this, work, end, [end](const Error& error) { end({}, error); });
}

void AlbumService::stopScanning() {
    stopping_.request_stop();
    isScanDue_ = status_.isScanning = false;
    status_.wasStopped = true;
    Q_EMIT statusChanged();
}

void AlbumService::noteProgress(std::size_t done, std::size_t due) {
    status_.done = done;
    status_.due = due;
    if (!reloadTimer_.isActive() && !status_.isGrouping)
        reloadTimer_.start(std::max(reloadTimer_.intervalAsDuration(), 1500ms));
    Q_EMIT statusChanged();
}

void AlbumService::reload() {
    isReloadDue_ = status_.isGrouping;
    if (!index_ || std::exchange(status_.isGrouping, true))
        return;
    using Loaded = std::pair<std::vector<std::int64_t>, std::shared_ptr<const Album>>;
    const auto load = [index = index_, known = Loaded(revision_, album_), stop = leaving_.get_token()]() -> Loaded {
        const std::vector<std::int64_t> revision = index->revision();
        if (revision == known.first)
            return known;
        const auto album = std::make_shared<Album>(index->photos());
        if (!album->isClustered()) {
            cluster(*album, stop);
            index->storeClusters(*album);
        }
        return {revision, album};
    };
    run(clustering_, load, [this, started = Clock::now()](Loaded loaded) {
        revision_ = std::move(loaded.first);
        if (std::exchange(album_, loaded.second) != loaded.second) {
            // So that grouping takes at most a fifth of a scan's time.
            reloadTimer_.setInterval(4 * std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - started));
            regroup();
        }
        // After the groups, so that whoever sees that all is done has them.
        run(
            quick_, [] { return true; },
            [this](bool) {
                status_.isGrouping = false;
                if (isReloadDue_)
                    reload();
                Q_EMIT statusChanged();
            });
    });
}

void AlbumService::regroup() {
    if (!album_)
        return;
    const auto group = [index = index_, album = album_, kept = grouping_, &gallery = parts_.gallery.watcher(),
                        strictness = strictness_, stop = leaving_.get_token()] {
        const std::shared_ptr<const GalleryState> state = gallery.state();
        if (const std::tuple inputs(album, state, strictness); std::exchange(kept->inputs, inputs) != inputs)
            kept->grouper = std::make_unique<Grouper>(album, state, strictness);
        const std::vector<Mark> marks = index->marksOf(*album);
        return std::make_shared<const GroupedAlbum>(GroupedAlbum{album, kept->grouper->groups(marks, stop), marks});
    };
    run(quick_, group, [this](std::shared_ptr<const GroupedAlbum> grouped) {
        grouped_ = std::move(grouped);
        Q_EMIT groupsChanged();
    });
}

void AlbumService::mark(const PhotoIndex::Marks& marks, const std::function<void(PhotoIndex::Marks)>& done) {
    if (!index_)
        return;
    const auto finish = [done, left = leaving_.get_token()](PhotoIndex::Marks before) {
        if (!left.stop_requested())
            done(std::move(before));
    };
    runInBackground(
        quick_, this,
        [index = index_, marks, gallery = parts_.gallery.file()] { return markEverywhere(*index, marks, gallery); },
        finish, [this](const Error& error) { fail(error); });
    regroup();
}

void AlbumService::remember() {
    if (index_)
        runInBackground(
            quick_, this, [index = index_] { index->remember(); }, [this] { listRemembered(); },
            [this](const Error& error) { fail(error); });
}

void AlbumService::forget(const RememberedFolder& folder) {
    const auto erase = [file = folder.index, gallery = parts_.gallery.file()] {
        eraseIndexFile(file);
        finishErasures(gallery); // which a damaged index may have held up
    };
    const auto done = [this] {
        listRemembered();
        if (!index_ && !folder_.empty()) // its index was damaged
            open(std::filesystem::path(folder_));
    };
    runInBackground(quick_, this, erase, done, [this](const Error& error) { fail(error); });
}

void AlbumService::listRemembered() {
    // Another program may have remembered the folder since it was opened, which keeps none of this one's corrections.
    const auto list = [gallery = parts_.gallery.file(), index = index_] {
        return std::pair(rememberedFolders(gallery), index && !index->isRemembered());
    };
    const auto show = [this](std::pair<std::vector<RememberedFolder>, bool> found) {
        std::tie(remembered_, isInMemory_) = std::move(found);
        Q_EMIT rememberedChanged();
    };
    runInBackground(quick_, this, list, show, [this](const Error& error) { fail(error); });
}

const RememberedFolder* AlbumService::rememberedAsOpen() const {
    const auto found = std::ranges::find(remembered_, indexFile_, &RememberedFolder::index);
    return found == remembered_.end() || isInMemory_ ? nullptr : &*found;
}

bool AlbumService::keepsCorrections() const {
    return rememberedAsOpen() || std::ranges::any_of(remembered_, [this](const RememberedFolder& one) {
               return !one.trouble && isWithin(resolvedFolder_, one.folder);
           });
}

} // namespace mien
