#include "ui/photos/album_service.h"

#include "ui/common/text.h"
#include "vision/base/clock.h"
#include "vision/library/erasure.h"
#include "vision/library/photo_analysis.h"
#include "vision/library/shared_decisions.h"

namespace mien {

using namespace std::chrono_literals;

/// Caches the grouper, with its matches, until its inputs change.
struct AlbumService::Grouping {
    using Inputs = std::tuple<std::shared_ptr<const Album>, std::shared_ptr<const GalleryState>, Strictness>;

    Inputs inputs;
    std::shared_ptr<Grouper> grouper;
};

AlbumService::AlbumService(const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings)
    : analyzer_(analyzer), gallery_(gallery), settings_(settings), strictness_(settings.analysis().strictness) {
    reloadTimer_.setSingleShot(true);
    connect(&reloadTimer_, &QTimer::timeout, this, &AlbumService::reload);
    connect(&analyzer, &SharedAnalyzer::loaded, this, &AlbumService::startScan);
    connect(&gallery, &GalleryService::facesChanged, this, &AlbumService::reload);
    connect(&gallery, &GalleryService::changed, this, [this] {
        regroup();
        reload(); // another program's removal may have erased faces
    });
    connect(&settings, &ViewSettings::changed, this, [this] {
        if (const Strictness chosen = settings_.analysis().strictness; std::exchange(strictness_, chosen) != chosen)
            reload();
    });
}

Failed AlbumService::reportFailure() {
    return [this](const Error& error) { Q_EMIT failed(Text::of(error)); };
}

Failed AlbumService::showFailure() {
    return [this](const Error& error) {
        status_.isGrouping = false;
        status_.isScanning = status_.isScanning && index_;
        status_.failure = error;
        Q_EMIT statusChanged();
    };
}

void AlbumService::open(const std::filesystem::path& folder) {
    const std::filesystem::path file = indexFileOf(folder, gallery_.file());
    if (index_ && file == indexFile_)
        return scan();
    for (Jobs* jobs : {&scanning_, &clustering_, &pairing_, &recognising_, &grouping_})
        jobs->cancel();
    gallery_.dropStepsWithoutChange();
    folder_ = folder;
    resolvedFolder_ = resolvedPath(folder);
    indexFile_ = file;
    index_.reset();
    album_.reset();
    revision_.clear();
    pairedAlbum_.reset();
    leftOut_.clear();
    isScanRunning_ = false;
    grouped_ = std::make_shared<const GroupedAlbum>();
    grouper_ = std::make_shared<Grouping>();
    status_ = {.isScanning = true};
    Q_EMIT folderChanged();
    Q_EMIT groupsChanged();
    Q_EMIT statusChanged();
    listRemembered();
    grouping_.run(
        [folder, file, gallery = gallery_.file()] {
            followRenaming(folder, gallery);
            return std::make_shared<PhotoIndex>(folder, file);
        },
        [this](std::shared_ptr<PhotoIndex> index) {
            index_ = std::move(index);
            gallery_.setOpenIndex(index_);
            listRemembered();
            reload();
            scan();
        },
        showFailure());
}

void AlbumService::scan() {
    if (!index_)
        return;
    isScanDue_ = true;
    if (isScanRunning_)
        return;
    status_ = {.isScanning = true, .isGrouping = status_.isGrouping};
    Q_EMIT statusChanged();
    startScan();
}

void AlbumService::startScan() {
    if (!index_ || !analyzer_.get() || !std::exchange(isScanDue_, false))
        return;
    isScanRunning_ = true;
    const ScanProgress onProgress = scanning_.relay([this](std::size_t done, std::size_t due) {
        status_.done = done;
        status_.due = due;
        if (!reloadTimer_.isActive() && !status_.isGrouping)
            reloadTimer_.start(std::max(reloadTimer_.intervalAsDuration(), 1500ms));
        Q_EMIT statusChanged();
    });
    // Not with the viewer's detector, which is chosen for speed in video.
    const auto work = [onProgress, stop = scanning_.token(), index = index_, analyzer = analyzer_.get(),
                       gallery = gallery_.file()] {
        return scanFolder(*index, *analyzer, {}, stop, onProgress, gallery, {.takesVideos = true});
    };
    const auto end = [this](ScanReport report, std::optional<Error> failure = {}) {
        isScanRunning_ = false;
        if (isScanDue_)
            return scan();
        status_.isScanning = false;
        status_.report = std::move(report);
        status_.failure = std::move(failure);
        regroup(); // the scan may have taken over another folder's corrections
        reload();
        Q_EMIT statusChanged();
    };
    scanning_.run(work, end, [end](const Error& error) { end({}, error); });
}

void AlbumService::stopScanning() {
    scanning_.cancel();
    scanning_.run([] {}, [this] { // runs once the scan has stored its partial results
        regroup();
        reload();
    });
    isScanDue_ = isScanRunning_ = status_.isScanning = false;
    status_.wasStopped = true;
    Q_EMIT statusChanged();
}

void AlbumService::reload() {
    isReloadDue_ = status_.isGrouping;
    if (!index_ || std::exchange(status_.isGrouping, true))
        return;
    using Loaded = std::pair<std::vector<std::int64_t>, std::shared_ptr<const Album>>;
    const auto load = [index = index_, known = Loaded(revision_, album_),
                       isCurrent = std::exchange(clusteredAt_, strictness_) == strictness_, strictness = strictness_,
                       stop = clustering_.token()]() -> Loaded {
        const std::vector<std::int64_t> revision = index->revision();
        if (revision == known.first && isCurrent)
            return known;
        const auto album = std::make_shared<Album>(index->photos());
        clusterIfNeeded(*album, *index, strictness, stop);
        return {revision, album};
    };
    clustering_.run(
        load,
        [this, started = Clock::now()](Loaded loaded) {
            revision_ = std::move(loaded.first);
            if (std::exchange(album_, loaded.second) != loaded.second) {
                // So that grouping takes at most a fifth of a scan's time.
                reloadTimer_.setInterval(4 *
                                         std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - started));
                regroup();
            }
            // Queued behind the regrouping, so that the groups are current when the status says that all is done.
            grouping_.run([] {},
                          [this] {
                              status_.isGrouping = false;
                              isReloadDue_ ? reload() : findPairs();
                              Q_EMIT statusChanged();
                          });
        },
        showFailure());
}

void AlbumService::regroup() {
    if (!album_)
        return;
    // A large album is recognised afresh on the side, so that the next correction needn't wait for that.
    const auto recognise = grouping_.relay([this](const Grouping::Inputs& inputs) {
        recognising_.cancel();
        const auto work = [inputs, index = index_, stop = recognising_.token()] {
            auto grouper = std::make_shared<Grouper>(std::make_from_tuple<Grouper>(inputs));
            grouper->groups(index->marksOf(*std::get<0>(inputs)), stop);
            return grouper;
        };
        recognising_.run(work, [this, inputs](const std::shared_ptr<Grouper>& grouper) {
            grouping_.run([=, kept = grouper_] { kept->grouper = kept->inputs == inputs ? grouper : kept->grouper; },
                          [] {});
            regroup();
        });
    });
    const auto group = [recognise, index = index_, album = album_, kept = grouper_, &gallery = gallery_.watcher(),
                        strictness = strictness_, stop = grouping_.token()] {
        const std::shared_ptr<const GalleryState> state = gallery.state();
        const Grouping::Inputs inputs(album, state, strictness);
        if (const Grouping::Inputs before = std::exchange(kept->inputs, inputs); before != inputs) {
            constexpr std::size_t recognisedAtOnce = 2000;
            if (before == Grouping::Inputs(album, std::get<1>(before), strictness) &&
                album->faces.size() > recognisedAtOnce) {
                kept->grouper->setGalleryRoughly(state);
                recognise(inputs);
            } else {
                kept->grouper = std::make_shared<Grouper>(album, state, strictness);
            }
        }
        const std::vector<Mark> marks = index->marksOf(*album);
        GroupedAlbum grouped{album, kept->grouper->groups(marks, stop), marks, std::vector(marks.size(), -1)};
        for (int place = 0; place < std::ssize(grouped.groups); ++place)
            for (const std::size_t face : grouped.groups[place].faces)
                grouped.places[face] = place;
        return std::make_shared<const GroupedAlbum>(std::move(grouped));
    };
    grouping_.run(
        group,
        [this](std::shared_ptr<const GroupedAlbum> grouped) {
            grouped_ = std::move(grouped);
            Q_EMIT groupsChanged();
        },
        showFailure());
}

void AlbumService::findPairs() {
    if (status_.isScanning || std::exchange(pairedAlbum_, album_) == album_)
        return;
    pairs_.clear();
    pairing_.cancel();
    pairing_.run([index = index_, album = album_,
                  stop = pairing_.token()] { return std::pair(nearPairsIn(*album, stop), index->differentFaces()); },
                 [this](std::pair<decltype(pairs_), decltype(different_)> found) {
                     std::tie(pairs_, different_) = std::move(found);
                     Q_EMIT pairsChanged();
                 },
                 reportFailure());
}

void AlbumService::setDifferent(std::int64_t face, std::int64_t other, bool areDifferent) {
    std::erase(different_, std::pair(face, other));
    if (areDifferent)
        different_.emplace_back(face, other);
    if (index_)
        remembering_.run([=, index = index_] { index->setDifferent(face, other, areDifferent); },
                         [this] { Q_EMIT pairsChanged(); }, reportFailure());
}

void AlbumService::setLeftOut(const std::string& path, bool isLeftOut) {
    const auto done = [this] {
        stopScanning(); // the scan may be within that folder
        scan();
        listRemembered();
    };
    if (index_)
        remembering_.run([=, index = index_] { index->setLeftOut(path, isLeftOut); }, done, reportFailure());
}

void AlbumService::addFace(const AlbumPhoto& photo, const cv::Rect2f& box, const std::function<void(AlbumFace)>& done) {
    const auto add = [index = index_, analyzer = analyzer_.get(), file = photo.files.front(), box] {
        PhotoIndex::DrawnFace drawn = ScannedPhoto(file, *analyzer, {}).faceAt(box);
        drawn.face.mark = {Mark::Kind::Held, randomId()};
        return index->addFace(file, drawn);
    };
    const auto show = [this, done](AlbumFace face) {
        done(std::move(face));
        reload();
    };
    if (index_ && analyzer_.get())
        grouping_.run(add, show, reportFailure());
}

void AlbumService::mark(const PhotoIndex::Marks& marks, const std::function<void(PhotoIndex::Marks)>& done) {
    if (!index_)
        return;
    // A failure is reported even if another folder has been opened meanwhile.
    const auto store = [index = index_, marks, gallery = gallery_.file(), fail = remembering_.relay(reportFailure())] {
        try {
            return markEverywhere(*index, marks, gallery);
        } catch (const std::exception& exception) {
            fail(Error::from(exception));
            throw;
        }
    };
    grouping_.run(store, done);
    regroup();
}

void AlbumService::remember() {
    if (index_)
        remembering_.run([index = index_] { index->remember(); }, [this] { listRemembered(); }, reportFailure());
}

void AlbumService::forget(const RememberedFolder& folder) {
    const auto erase = [file = folder.index, gallery = gallery_.file()] {
        eraseIndexFile(file);
        finishErasures(gallery); // which a damaged index may have held up
    };
    const auto done = [this] {
        listRemembered();
        if (!index_ && !folder_.empty()) // its index was damaged
            open(std::filesystem::path(folder_));
    };
    remembering_.run(erase, done, reportFailure());
}

void AlbumService::listRemembered() {
    // Another process may have remembered the folder since it was opened; this window's index is then still in memory.
    const auto list = [gallery = gallery_.file(), index = index_] {
        return std::tuple(rememberedFolders(gallery), index && !index->isRemembered(),
                          index ? index->leftOut() : std::vector<std::string>());
    };
    const auto show = [this](std::tuple<std::vector<RememberedFolder>, bool, std::vector<std::string>> found) {
        std::tie(remembered_, isInMemory_, leftOut_) = std::move(found);
        Q_EMIT rememberedChanged();
    };
    remembering_.run(list, show, reportFailure());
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
