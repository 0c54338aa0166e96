#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "app/naming.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/gallery/names.h"
#include "vision/library/clustering.h"
#include "vision/library/erasure.h"
#include "vision/library/folder_scan.h"
#include "vision/library/originals.h"
#include "vision/media/input_file.h"

namespace mien {
namespace {

struct Grouped {
    std::shared_ptr<const Album> album;
    std::vector<FaceGroup> groups; ///< without the ignored faces
    bool hasUnreadable = false;
};

Grouped scanAndGroup(const SharedOptions& shared, const FolderOptions& options, const Analyzer& analyzer,
                     GalleryWatcher& gallery) {
    const bool hasOwnSearch = !shared.detector.empty() || shared.minFace > 0;
    if (hasOwnSearch && options.remembers)
        throw UsageError(
            "A remembered folder is searched in the usual way, so --remember excludes --detector and --min-face.");
    for (const std::string& folder : options.folders)
        if (std::error_code error; !std::filesystem::is_directory(folder, error))
            throw Error("%1 is not a folder.", {folder});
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
        ProgressBar bar;
        const auto show = [&](std::size_t done, std::size_t due) {
            bar.show(static_cast<double>(done) / static_cast<double>(due));
        };
        try {
            const ScanReport report = scanFolder(*index, analyzer, shared.settings(), interruption(), show,
                                                 hasOwnSearch ? "" : shared.gallery);
            tell(report.unreadable);
            if (report.passedOver)
                tell(report.passedOver->what());
            result.hasUnreadable = result.hasUnreadable || !report.unreadable.empty();
        } catch (const Cancelled&) {
            if (index->isRemembered())
                throw Error("Stopped. The next scan of %1 goes on from here.", {folder});
            throw;
        }
        std::ranges::move(index->photos(), std::back_inserter(photos));
    }

    Album album(std::move(photos));
    for (const AlbumPhoto& photo : album.photos)
        if (!photo.warning.empty())
            tell(photo.warning);
    // An index knows only the clusters within its own folder.
    const Strictness strictness = shared.settings().strictness;
    if (options.folders.size() == 1 && index)
        clusterIfNeeded(album, *index, strictness, interruption());
    else
        cluster(album, interruption(), strictness);
    result.album = std::make_shared<const Album>(std::move(album));
    result.groups = Grouper(result.album, gallery.state(), strictness).groups({}, interruption());
    if (const auto ignored = std::ranges::find_if(result.groups, &FaceGroup::isIgnored);
        ignored != result.groups.end()) {
        tell("Left out: " + counted(std::ssize(ignored->faces), "face", "faces") + " that you ignored in the window.");
        result.groups.erase(ignored);
    }
    return result;
}

std::string groupsText(const Album& album, const std::vector<FaceGroup>& groups) {
    std::string text;
    for (int number = 0; const FaceGroup& group : groups) {
        const std::vector<std::size_t> photos = album.photosOf(group.faces);
        text += ++number > 1 ? "\n" : "";
        text += group.person ? group.person->name : "Group " + std::to_string(number);
        text += ": " + counted(std::ssize(photos), "photo", "photos") + '\n';
        for (const std::size_t photo : photos)
            text += "  " + album.photos[photo].files.front().native() + '\n';
    }
    return text;
}

/// Null if `sought` is a photo. A person's name wins over a file of that name.
const Person* soughtPerson(const std::string& sought, const GalleryState& gallery) {
    try {
        const std::string name = normalisedName(sought);
        for (const auto& [id, person] : gallery.people)
            if (person.name == name)
                return &person;
    } catch (const Error&) {
        // What can't be a name may still be a path.
    }
    if (std::error_code error; sought != standardInput && !std::filesystem::exists(sought, error))
        throw Error("\"%1\" is neither an enrolled person nor a photo. \"mien gallery list\" shows the names.",
                    {sought});
    return nullptr;
}

} // namespace

int groupFaces(const SharedOptions& shared, const GroupOptions& options) {
    if (!options.crops.empty() && !shared.force)
        requireEmptyFolder(options.crops);
    GalleryWatcher gallery(shared.gallery);
    openForNaming(gallery, shared);
    const Analyzer analyzer;
    const auto [album, groups, hasUnreadable] = scanAndGroup(shared, options, analyzer, gallery);
    print(options.json ? groupsJson(*album, groups) : groupsText(*album, groups));
    if (groups.empty())
        tell("No face was found in " + counted(std::ssize(album->photos), "photo", "photos") + '.');
    if (options.crops.empty())
        return hasUnreadable ? 1 : 0;

    const SavedFiles crops =
        saveCrops(*album, groups, analyzer, shared.destination(options.crops), ProgressBar().progress());
    tell(crops.failures);
    tell("Saved " + counted(crops.saved, "crop", "crops") + " in " + options.crops.string() +
         ", leaving out faces that are too unclear. Name the folders that you want and delete the "
         "others, before \"mien gallery import\".");
    return hasUnreadable || !crops.failures.empty() ? 1 : 0;
}

int findPhotos(const SharedOptions& shared, const FindOptions& options) {
    GalleryWatcher gallery(shared.gallery);
    const std::shared_ptr<const GalleryState> state = openForNaming(gallery, shared);
    const Person* person = soughtPerson(options.sought, *state);
    const Analyzer analyzer;
    const LargestFace example = person ? LargestFace() : largestFaceIn(options.sought, analyzer, shared.settings());
    tell(example.warnings);

    const auto [album, groups, hasUnreadable] = scanAndGroup(shared, options, analyzer, gallery);
    std::vector<std::size_t> faces;
    if (!person)
        faces = facesLike(example.face.descriptors, *album, groups, shared.settings().strictness);
    for (const FaceGroup& group : groups)
        if (person && group.person && group.person->id == person->id)
            faces = group.faces;

    std::string paths;
    for (const std::size_t photo : album->photosOf(faces)) {
        const std::span files(album->photos[photo].files);
        for (const std::filesystem::path& file : options.withCopies ? files : files.first(1))
            paths += file.native() + (options.endsWithNull ? '\0' : '\n');
    }
    print(paths);
    if (faces.empty())
        tell("Not found in " + counted(std::ssize(album->photos), "photo", "photos") + '.');
    return hasUnreadable ? 1 : 0;
}

int listFolders(const SharedOptions& shared) {
    const std::vector<RememberedFolder> folders = rememberedFolders(shared.gallery);
    for (const auto& [folder, index, trouble] : folders) {
        print(folder.native() + '\n');
        if (trouble)
            tell(trouble->what());
    }
    if (folders.empty())
        tell("No folder is remembered. \"mien group --remember FOLDER\" remembers one.");
    return 0;
}

int forgetOneFolder(const SharedOptions& shared, const std::string& folder) {
    followRenaming(folder, shared.gallery);
    const std::vector<RememberedFolder> all = rememberedFolders(shared.gallery);
    const auto found = std::ranges::find_if(all, [&](const RememberedFolder& one) {
        return one.folder == folder || one.index == indexFileOf(folder, shared.gallery);
    });
    if (found == all.end())
        throw Error("%1 is not remembered. \"mien folders list\" shows those that are.", {folder});
    eraseIndexFile(found->index);
    print("Erased the index of " + folder + ". Its photos are untouched.\n");
    tell(finishErasures(shared.gallery)); // a damaged index may have blocked them
    return 0;
}

} // namespace mien
