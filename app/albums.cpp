#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "app/naming.h"
#include "app/scanning.h"
#include "vision/base/calendar.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/gallery/names.h"
#include "vision/library/erasure.h"
#include "vision/media/folders.h"
#include "vision/media/input_file.h"

namespace mien {
namespace {

std::string groupsText(const Album& album, const std::vector<FaceGroup>& groups) {
    std::string text;
    for (int number = 0; const FaceGroup& group : groups) {
        const std::vector<std::size_t> photos = album.photosOf(group.faces);
        text += ++number > 1 ? "\n" : "";
        text += !group.name().empty() ? group.name() : "Group " + std::to_string(number);
        text += ": " + counted(std::ssize(photos), "photo", "photos") + '\n';
        for (const std::size_t photo : photos)
            text += "  " + album.photos[photo].files.front().native() + '\n';
    }
    return text;
}

/// Someone to find: by a name or, if nobody has that name, by the photo at that path.
class Sought {
public:
    Sought(std::string text, const GalleryState& gallery, const Analyzer& analyzer, const SharedOptions& shared)
        : text_(std::move(text)), strictness_(shared.settings().strictness) {
        try {
            name_ = normalisedName(text_);
        } catch (const Error&) {
            // What can't be a name may still be a path.
        }
        isEnrolled_ =
            std::ranges::any_of(gallery.people, [&](const auto& entry) { return entry.second.name == name_; });
        if (std::error_code error;
            !isEnrolled_ && (text_ == standardInput || (std::filesystem::exists(text_, error) && !isFolder(text_)))) {
            const LargestFace example = largestFaceIn(text_, analyzer, shared.settings());
            tell(example.warnings);
            example_ = example.face.descriptors;
        }
    }

    std::vector<std::size_t> facesIn(const Album& album, const std::vector<FaceGroup>& groups) const {
        if (!example_.empty())
            return facesLike(example_, album, groups, strictness_);
        for (const FaceGroup& group : groups)
            if (!name_.empty() && (group.name() == name_ || group.tagName == name_))
                return group.faces;
        if (!isEnrolled_)
            throw Error("\"%1\" is neither an enrolled person nor a photo, and no face tag has that name. \"mien "
                        "gallery list\" shows the names.",
                        {text_});
        return {};
    }

private:
    std::string text_;
    Strictness strictness_;
    std::string name_;
    bool isEnrolled_ = false;
    Descriptors example_;
};

DateRange datesOf(const FindOptions& options) {
    for (const std::string& date : {options.from, options.to}) {
        try {
            if (!date.empty())
                dayOf(date.size() == 4 ? date + "-01-01" : date.size() == 7 ? date + "-01" : date);
        } catch (const Error&) {
            throw UsageError(date + " is not a date such as 2026-03-29, 2026-03 or 2026.");
        }
    }
    if (options.from.compare(0, options.to.size(), options.to) > 0)
        throw UsageError("--from is later than --to.");
    return {options.from, options.to};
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
    const DateRange dates = datesOf(options);
    const Analyzer analyzer;
    std::vector<Sought> people{{options.sought, *state, analyzer, shared}};
    for (const std::string& other : options.others)
        people.emplace_back(other, *state, analyzer, shared);

    const Grouped grouped = scanAndGroup(shared, options, analyzer, gallery);
    const Album* album = grouped.album.get();
    std::vector<std::vector<std::size_t>> sets;
    sets.reserve(people.size());
    for (const Sought& person : people)
        sets.push_back(person.facesIn(*album, grouped.groups));
    std::vector<std::size_t> faces = album->facesTogether(sets);
    std::erase_if(faces, [&](std::size_t face) { return !dates.holds(album->photos[album->faces[face].photo]); });

    std::string paths;
    for (const std::size_t photo : album->photosOf(faces)) {
        const std::span files(album->photos[photo].files);
        for (const std::filesystem::path& file : options.withCopies ? files : files.first(1))
            paths += file.native() + (options.endsWithNull ? '\0' : '\n');
    }
    print(paths);
    if (faces.empty())
        tell("Not found in " + counted(std::ssize(album->photos), "photo", "photos") + '.');
    return grouped.hasUnreadable ? 1 : 0;
}

int tagPhotos(const SharedOptions& shared, const TagOptions& options) {
    if (options.removed) {
        requireFolders(options.folders);
        const std::vector<std::filesystem::path> folders(options.folders.begin(), options.folders.end());
        const SavedFiles changed = findNameInSidecars(folders, *options.removed, true, ProgressBar().progress());
        tell(changed.failures);
        print("Took " + *options.removed + " out of " + counted(changed.saved, "sidecar", "sidecars") + ".\n");
        return changed.failures.empty() ? 0 : 1;
    }
    GalleryWatcher gallery(shared.gallery);
    if (openForNaming(gallery, shared)->people.empty())
        throw Error("Nobody is enrolled in %1, so there are no names to write.", {shared.gallery});
    const auto [album, groups, hasUnreadable] = scanAndGroup(shared, options, Analyzer(), gallery);
    try {
        const SavedFiles written = writeTags(*album, groups, {}, *gallery.state(), ProgressBar().progress());
        tell(written.failures);
        print("Wrote " + counted(written.saved, "sidecar", "sidecars") + "; " + std::to_string(written.present) +
              " up to date already.\n");
        return hasUnreadable || !written.failures.empty() ? 1 : 0;
    } catch (const Cancelled&) {
        throw Error("Stopped. The sidecars that were written so far are whole.");
    }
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
