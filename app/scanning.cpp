#include "app/scanning.h"

#include "app/console.h"
#include "app/naming.h"
#include "vision/library/clustering.h"
#include "vision/library/folder_scan.h"

namespace mien {
namespace {

ScanReport scanWithProgress(PhotoIndex& index, const Analyzer& analyzer, const SharedOptions& shared,
                            const std::filesystem::path& gallery, const ScanScope& scope) {
    ProgressBar bar;
    const auto show = [&](std::size_t done, std::size_t due) {
        bar.show(static_cast<double>(done) / static_cast<double>(due));
    };
    try {
        return scanFolder(index, analyzer, shared.settings(), interruption(), show, gallery, scope);
    } catch (const Cancelled&) {
        if (index.isRemembered())
            throw Error("Stopped. The next scan of %1 goes on from here.", {index.folder()});
        throw;
    }
}

/// A remembered folder's index may hold more than was asked for.
std::vector<IndexedPhoto> photosWithin(PhotoIndex& index, const ScanScope& scope) {
    std::vector<IndexedPhoto> photos = index.photos();
    for (const std::filesystem::path& skipped : scope.skipped)
        for (const std::filesystem::path resolved = resolvedPath(skipped); IndexedPhoto & one : photos)
            std::erase_if(one.photo.files,
                          [&](const auto& file) { return isWithin(resolvedPath(file.parent_path()), resolved); });
    std::erase_if(photos, [&](const IndexedPhoto& one) {
        return one.photo.files.empty() || (one.photo.isVideo && !scope.takesVideos);
    });
    return photos;
}

void tellWarningsOf(const Album& album) {
    for (const AlbumPhoto& photo : album.photos)
        if (!photo.warning.empty())
            tell(photo.warning);
}

} // namespace

void requireFolders(const std::vector<std::string>& paths) {
    for (const std::string& folder : paths)
        if (std::error_code error; !std::filesystem::is_directory(folder, error))
            throw Error("%1 is not a folder.", {folder});
}

Grouped scanAndGroup(const SharedOptions& shared, const FolderOptions& options, const Analyzer& analyzer,
                     GalleryWatcher& gallery) {
    const bool hasOwnSearch = !shared.detector.empty() || shared.minFace > 0;
    if (hasOwnSearch && options.remembers)
        throw UsageError(
            "A remembered folder is searched in the usual way, so --remember excludes --detector and --min-face.");
    requireFolders(options.folders);
    requireFolders(options.excluded);
    const ScanScope scope{options.takesVideos, {options.excluded.begin(), options.excluded.end()}};
    upgradedMatcher(analyzer, gallery);

    Grouped result;
    std::vector<IndexedPhoto> photos;
    std::optional<PhotoIndex> index;
    for (const std::string& folder : options.folders) {
        const std::filesystem::path file = indexFileOf(folder, shared.gallery);
        followRenaming(folder, shared.gallery);
        if (std::error_code error; hasOwnSearch && std::filesystem::exists(file, error))
            tell("With --detector or --min-face, the index of " + folder + " and its corrections aren't used.");
        index.emplace(folder, hasOwnSearch ? "" : file);
        if (options.remembers)
            index->remember();
        const ScanReport report = scanWithProgress(*index, analyzer, shared, hasOwnSearch ? "" : shared.gallery, scope);
        tell(report.unreadable);
        tell(report.passedOver);
        for (const std::string& path : index->leftOut())
            tell("Left out, as you chose in the window: " + (index->folder() / path).string());
        result.hasUnreadable = result.hasUnreadable || !report.unreadable.empty();
        std::ranges::move(photosWithin(*index, scope), std::back_inserter(photos));
    }

    Album album(std::move(photos));
    tellWarningsOf(album);
    // An index knows only the clusters within its own folder.
    const Strictness strictness = shared.settings().strictness;
    if (options.folders.size() == 1 && index && scope.skipped.empty())
        clusterIfNeeded(album, *index, strictness, interruption());
    else
        cluster(album, interruption(), strictness);
    result.album = std::make_shared<const Album>(std::move(album));
    result.groups = Grouper(result.album, gallery.state(), strictness).groups({}, interruption());
    std::erase_if(result.groups, std::mem_fn(&FaceGroup::isNoFace));
    if (const auto ignored = std::ranges::find_if(result.groups, &FaceGroup::isIgnored);
        ignored != result.groups.end()) {
        tell("Left out: " + counted(std::ssize(ignored->faces), "face", "faces") + " that you ignored in the window.");
        result.groups.erase(ignored);
    }
    return result;
}

Import readTaggedFolder(const SharedOptions& shared, const std::string& folder) {
    requireFolders({folder});
    const Analyzer analyzer;
    PhotoIndex index(folder, "");
    const ScanReport report = scanWithProgress(index, analyzer, shared, "", {.onlyTagged = true});
    const auto album = std::make_shared<const Album>(index.photos());
    tellWarningsOf(*album);
    // Someone who was removed stays so, whatever Mien once wrote about them.
    auto erased = std::make_shared<GalleryState>();
    erased->erased = Gallery(shared.gallery, Access::Read).erasures.all();
    Import found =
        peopleInTags(*album, Grouper(album, erased, Strictness::Balanced).groups(), analyzer, ProgressBar().progress());
    found.skipped.insert(found.skipped.end(), report.unreadable.begin(), report.unreadable.end());
    found.warnings.insert(found.warnings.end(), report.passedOver.begin(), report.passedOver.end());
    if (found.people.empty() && found.skipped.empty())
        throw Error("No photo in %1 has a named face in its tags or sidecars.", {folder});
    return found;
}

} // namespace mien
