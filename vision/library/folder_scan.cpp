#include "vision/library/folder_scan.h"

#include "vision/base/background_work.h"
#include "vision/base/calendar.h"
#include "vision/base/clock.h"
#include "vision/gallery/names.h"
#include "vision/library/erasure.h"
#include "vision/library/groups.h"
#include "vision/library/photo_analysis.h"
#include "vision/library/shared_decisions.h"
#include "vision/media/digest.h"
#include "vision/media/folders.h"
#include "vision/media/input_file.h"
#include "vision/media/video/video.h"

namespace mien {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::string stampOfSidecars(const fs::path& photo) {
    std::string stamp;
    for (const fs::path& sidecar : sidecarsOf(photo))
        stamp += stampOfPhoto(sidecar) + ' ';
    return stamp;
}

/// With the names as a gallery has them, and a time in any case.
PhotoNotes notesForIndex(const fs::path& file, bool isVideo) {
    PhotoNotes notes = isVideo ? PhotoNotes{filmingTimeOf(file)} : readPhotoNotes(file);
    std::erase_if(notes.regions, [&](FaceRegion& region) {
        try {
            region.tag.name = normalisedName(region.tag.name);
            return false;
        } catch (const Error& error) {
            notes.warnings.push_back(Error("A face tag of %1 was left out. %2", {file, error.what()}));
            return true;
        }
    });
    if (std::error_code error; notes.taken.empty()) {
        const auto changed = std::chrono::file_clock::to_sys(fs::last_write_time(file, error)).time_since_epoch();
        notes.taken = calendarText(std::chrono::duration<double>(changed).count()).substr(0, 19);
    }
    return notes;
}

bool hasBoxAt(const std::vector<cv::Rect2f>& boxes, const cv::Rect2f& box) {
    return std::ranges::any_of(boxes, [&](const cv::Rect2f& one) { return markOneFace(one, box); });
}

/// Where regions can be read in two ways, takes the way that puts more of them on faces.
void chooseReading(std::vector<FaceRegion>& regions, const std::vector<cv::Rect2f>& faces) {
    int lead = 0;
    for (const FaceRegion& region : regions)
        lead += int{hasBoxAt(faces, region.otherBox.value_or(region.box))} - int{hasBoxAt(faces, region.box)};
    for (FaceRegion& region : regions)
        region.box = lead > 0 ? region.otherBox.value_or(region.box) : region.box;
}

struct FolderScan {
    void run();
    void examinePhoto(PhotoIndex::Entry& entry, const fs::path& file) const;
    void examineVideo(PhotoIndex::Entry& entry, const fs::path& file) const;
    void examine(PhotoIndex::Entry& entry, const fs::path& file) const;
    void analyse(std::vector<PhotoIndex::Entry> due);
    /// Returns whether any photos are due again.
    bool readmitReenrolled();
    /// The enrolled person, if any, whom the erased faces in these photos match now.
    std::optional<Person> recognise(const std::vector<std::pair<std::string, Decision>>& erased,
                                    const Gallery& people) const;

    PhotoIndex& index;
    const Analyzer analyzer;
    const AnalysisSettings search;
    const std::stop_token& stop;
    const ScanProgress& onProgress;
    const fs::path& gallery;
    const FolderListing& listing;
    const ScanScope& scope;
    const std::set<fs::path> videos{listing.videos.begin(), listing.videos.end()};
    std::multimap<std::string, Decision> decided = {}; ///< decisions from other folders, by content
    std::map<std::string, Error> failures = {};
    std::size_t analysed = 0;
};

void FolderScan::run() {
    std::map<std::string, PhotoIndex::KnownFile> missing = index.knownFiles();
    std::vector<PhotoIndex::Entry> due;
    std::set<fs::path> foldersWithPhotos{{}};
    // Videos take long, so they come last.
    for (const std::vector<fs::path>* files : {&listing.files, &listing.videos}) {
        const bool areVideos = files == &listing.videos;
        for (const fs::path& file : *files) {
            PhotoIndex::Entry entry{.path = file.lexically_relative(index.folder()),
                                    .stamp = stampOfPhoto(file),
                                    .content = {},
                                    .notesStamp = areVideos ? "" : stampOfSidecars(file)};
            for (fs::path above = entry.path; foldersWithPhotos.insert(above = above.parent_path()).second;) {
            }
            const auto known = missing.extract(entry.path);
            if (known && known.mapped().stamp == entry.stamp)
                entry.content = known.mapped().content;
            if ((entry.content.empty() || known.mapped().notesStamp != entry.notesStamp) &&
                (scope.takesVideos || !areVideos))
                due.push_back(std::move(entry));
        }
    }
    // A folder that has lost all its photos, or can't be read, may be a disk that isn't mounted.
    std::set<std::string> away;
    std::vector<std::string> deleted;
    for (const auto& [path, known] : missing) {
        const auto holdsIt = [file = index.folder() / path](const fs::path& left) { return isWithin(file, left); };
        const auto left = std::ranges::find_if(listing.leftOut, holdsIt);
        const auto isThatFolder = [&](const fs::path& one) { return resolvedPath(one) == resolvedPath(*left); };
        if (left != listing.leftOut.end() && std::ranges::any_of(scope.skipped, isThatFolder))
            continue;
        if (left != listing.leftOut.end() || foldersWithPhotos.contains(fs::path(path).parent_path()))
            deleted.push_back(path);
        else
            away.insert(path);
    }
    index.setAway(away);
    analyse(std::move(due));
    index.removeFiles(deleted);
}

/// Does no more than it must: a moved file is only hashed, and one whose metadata has changed is only decoded.
void FolderScan::examine(PhotoIndex::Entry& entry, const fs::path& file) const {
    const bool isVideo = videos.contains(file);
    requireReadableFile(file);
    entry.notes = notesForIndex(file, isVideo);
    if (scope.onlyTagged && entry.notes.regions.empty() && entry.notes.warnings.empty())
        return;
    if (entry.content.empty())
        entry.content = digestOfFile(file, {.stop = stop});
    for (auto [one, end] = decided.equal_range(entry.content); one != end; ++one)
        entry.decisions.push_back(one->second);
    isVideo ? examineVideo(entry, file) : examinePhoto(entry, file);
}

void FolderScan::examineVideo(PhotoIndex::Entry& entry, const fs::path& file) const {
    if (auto incomplete = index.incompleteFacesOf(entry))
        entry.redescribed = redescribedInVideo(std::move(*incomplete), file, analyzer);
    else
        analyseVideoInto(entry, file, analyzer, search, stop);
}

void FolderScan::examinePhoto(PhotoIndex::Entry& entry, const fs::path& file) const {
    std::unique_ptr<ScannedPhoto> decoded;
    const auto photo = [&]() -> const ScannedPhoto& {
        return *(decoded ? decoded : decoded = std::make_unique<ScannedPhoto>(file, analyzer, search));
    };
    if (const auto known = index.incompleteFacesOf(entry); !known || !known->empty()) {
        entry.pixels = photo().pixelDigest();
        if (auto incomplete = index.incompleteFacesOf(entry))
            entry.redescribed = photo().redescribed(std::move(*incomplete));
        else
            photo().analyseInto(entry, stop);
    }

    auto [present, named] = index.boxesFor(entry);
    if (entry.analysed)
        for (const AlbumFace& face : entry.analysed->faces)
            present.push_back(fractionsOf(face.detection.box, entry.analysed->photo.size));
    chooseReading(entry.notes.regions, present);
    for (const FaceRegion& region : entry.notes.regions)
        named.push_back(region.box);
    for (const cv::Rect2f& box : named) {
        if (hasBoxAt(present, box))
            continue;
        entry.drawn.push_back(photo().faceAt(box));
        present.push_back(box);
    }
}

void FolderScan::analyse(std::vector<PhotoIndex::Entry> due) {
    std::optional<ErasureFollower> erasures;
    if (!gallery.empty() && !due.empty())
        erasures.emplace(gallery);
    std::mutex mutex;
    std::vector<PhotoIndex::Entry> unstored;
    Clock::time_point stored = Clock::now();
    std::size_t done = 0;
    const auto store = [&] {
        index.store(std::exchange(unstored, {}),
                    [&] { return erasures ? erasures->poll() : std::vector<ErasedPerson>(); });
        stored = Clock::now();
    };
    const auto scan = [&](std::size_t next) {
        PhotoIndex::Entry entry = std::move(due[next]);
        const fs::path file = index.folder() / entry.path;
        std::optional<Error> failure;
        try {
            examine(entry, file);
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& exception) {
            failure = Error::naming(file, exception);
        }
        const std::lock_guard lock(mutex);
        if (failure) {
            failures.emplace(entry.path, *failure);
        } else {
            analysed += entry.analysed ? 1 : 0;
            unstored.push_back(std::move(entry));
        }
        if (Clock::now() - stored > 1s)
            store();
        if (onProgress)
            onProgress(++done, due.size());
    };
    try {
        forEachInBackground(due.size(), stop, scan);
    } catch (const Cancelled&) {
        store();
        throw;
    }
    store();
}

std::optional<Person> FolderScan::recognise(const std::vector<std::pair<std::string, Decision>>& erased,
                                            const Gallery& people) const {
    std::vector<IndexedPhoto> photos(erased.size());
    forEachInBackground(erased.size(), stop, [&](std::size_t i) {
        const fs::path file = index.folder() / erased[i].first;
        PhotoIndex::Entry entry;
        try {
            ScannedPhoto(file, analyzer, search).analyseInto(entry, stop);
        } catch (const Error&) {
            return; // the others decide
        }
        IndexedPhoto& photo = photos[i] = std::move(entry.analysed.value());
        photo.photo.files = {file};
        std::erase_if(photo.faces, [&](const AlbumFace& face) {
            return face.clarity == Clarity::Poor ||
                   !erased[i].second.isAbout(fractionsOf(face.detection.box, photo.photo.size));
        });
        for (AlbumFace& face : photo.faces)
            face.cluster = 0;
    });
    std::erase_if(photos, [](const IndexedPhoto& photo) { return photo.faces.empty(); });
    const std::vector<FaceGroup> groups = Grouper(std::make_shared<const Album>(std::move(photos)),
                                                  std::make_shared<const GalleryState>(people), Strictness::Balanced)
                                              .groups({}, stop);
    return groups.empty() ? std::nullopt : groups.front().person;
}

/// An erased face has no descriptors left, so a few of its photos are analysed again after each new enrolment.
bool FolderScan::readmitReenrolled() {
    constexpr std::int64_t photosToTry = 9;
    bool isAnyBack = false;
    for (const PersonId erased : index.erasedPeople()) {
        const Gallery people(gallery, Access::Read, {analyzer.recognition()});
        const std::vector<Person> newcomers = people.people.enrolledSinceErasureOf(erased);
        std::string facts;
        for (const Person& person : newcomers)
            facts += std::to_string(person.id) + ' ' + std::to_string(person.samples) + ' ';
        const auto key = static_cast<std::int64_t>(std::hash<std::string>()(facts));
        const auto photos = index.erasedIn(erased, key, newcomers.empty() ? 0 : photosToTry);
        if (photos.empty())
            continue;
        const auto isNewcomer = [&](const std::optional<Person>& person) {
            return person && std::ranges::find(newcomers, person->id, &Person::id) != newcomers.end();
        };
        if (!isNewcomer(Person{erased, {}}) && !isNewcomer(recognise(photos, people))) {
            index.noteTried(erased, key);
            continue;
        }
        index.forgetErasure(erased);
        std::erase_if(decided, [&](const auto& entry) {
            return entry.second.mark == Mark{Mark::Kind::Erased, erased};
        });
        isAnyBack = true;
    }
    return isAnyBack;
}

} // namespace

ScanReport scanFolder(PhotoIndex& index, const Analyzer& analyzer, const AnalysisSettings& settings,
                      const std::stop_token& stop, const ScanProgress& onProgress, const fs::path& gallery,
                      const ScanScope& scope) {
    // A disk that isn't mounted must not empty the index.
    const fs::path& folder = index.folder();
    if (std::error_code error; fs::directory_iterator(folder, error) == fs::directory_iterator() && error)
        throw Error("The folder %1 can't be read: %2.", {folder, error.message()});
    std::vector<fs::path> leftOut = scope.skipped;
    for (const std::string& path : index.leftOut())
        leftOut.push_back(folder / path);
    const FolderListing listing = libraryBelow(folder, leftOut, scope.takesVideos, stop);
    if (listing.leftOut.empty() && (listing.videos.empty() || !scope.takesVideos))
        listing.requirePhotos(folder);

    FolderScan scan{index, analyzer.forBackground(), settings.forDescribing(), stop, onProgress, gallery, listing,
                    scope};
    if (!gallery.empty()) {
        const std::vector<Decision> decisions = decisionsOfOtherFolders(index, gallery);
        index.adopt(decisions, PhotoIndex::Reach::Unmarked);
        for (const Decision& decision : decisions)
            scan.decided.emplace(decision.content, decision);
    }
    scan.run();
    if (!gallery.empty() && scan.readmitReenrolled())
        scan.run();

    ScanReport report{.files = listing.files.size(), .analysed = scan.analysed, .passedOver = listing.passedOver};
    for (const auto& [path, failure] : scan.failures)
        report.unreadable.push_back(failure);
    return report;
}

} // namespace mien
