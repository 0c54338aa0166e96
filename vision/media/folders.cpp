#include "vision/media/folders.h"

#include "vision/base/extension.h"
#include "vision/base/unfinished_file.h"
#include "vision/media/input_file.h"
#include "vision/media/photos/photo_format.h"

#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace mien {
namespace {

namespace fs = std::filesystem;

bool isNamedLikePhoto(const fs::path& file) {
    static const std::set<std::string> known{".jpg",  ".jpeg", ".png",  ".tif",  ".tiff", ".bmp",
                                             ".webp", ".heic", ".heif", ".avif", ".jxl"};
    return known.contains(extensionOf(file));
}

bool isNamedLikeVideo(const fs::path& file) {
    static const std::set<std::string> known{".3gp", ".avi",  ".flv", ".gif", ".m2ts", ".m4v",  ".mkv", ".mov",
                                             ".mp4", ".mpeg", ".mpg", ".mts", ".ogv",  ".webm", ".wmv"};
    // TypeScript files end in .ts too, but a transport stream starts with its sync byte.
    return known.contains(extensionOf(file)) || (extensionOf(file) == ".ts" && peekAt(file)->peek() == 0x47);
}

bool isNamedLikeOtherPicture(const fs::path& file) {
    static const std::set<std::string> known{".svg", ".tga", ".jp2", ".psd", ".ico"};
    return isNamedLikeVideo(file) || known.contains(extensionOf(file));
}

/// Hidden, or made by a NAS, an archiver or Windows for its own thumbnails, snapshots or deleted files.
bool isHousekeeping(const std::string& name) {
    static const std::set<std::string> known{"@eaDir",    "#recycle",           "#snapshot",
                                             "@Recycle",  "@Recently-Snapshot", "@__thumb",
                                             "__MACOSX",  "$RECYCLE.BIN",       "System Volume Information",
                                             "lost+found"};
    return name.starts_with('.') || known.contains(name);
}

/// The file, if any, by which Android, Nextcloud, Shotwell or a cache tells photo tools to skip this folder.
std::optional<fs::path> skipMarkerIn(const fs::path& folder) {
    for (const char* name : {".nomedia", ".noimage", ".nomemories", "CACHEDIR.TAG"})
        if (std::error_code error; fs::exists(folder / name, error))
            return folder / name;
    return std::nullopt;
}

/// The patterns of PhotoPrism's .ppignore, which hold for the names in a folder and below it.
void addIgnorePatterns(const fs::path& folder, std::vector<std::string>& patterns) {
    const fs::path file = folder / ".ppignore";
    if (std::error_code error; !fs::is_regular_file(file, error) || fs::file_size(file, error) > 1 << 20)
        return;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        line.erase(0, line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        line.erase(line.find_last_not_of(" \t\r/") + 1);
        line.erase(0, line.find_first_not_of(" \t/"));
        if (!line.empty() && !line.starts_with('#'))
            patterns.push_back(line);
    }
}

struct FolderWalk {
    bool takesVideos = false;
    bool isLibrary = false;
    std::set<fs::path> excluded = {}; ///< resolved
    Progress progress = {};

    std::set<fs::path> entered = {};
    std::vector<std::pair<fs::path, std::vector<std::string>>> links = {};
    FolderListing found = {};
    std::vector<fs::path> skipped = {};
    std::vector<fs::path> broken = {};
    std::vector<fs::path> marked = {};

    void addFile(const fs::path& file) {
        if (UnfinishedFile::hasUnfinishedName(file))
            return;
        if (isNamedLikePhoto(file) || (takesVideos && !isLibrary && isNamedLikeVideo(file)))
            return found.files.push_back(file);
        if (std::error_code error; !fs::exists(file, error) && fs::is_symlink(file, error))
            return broken.push_back(file);
        const PhotoSignature signature = photoSignatureOf(headOf(*peekAt(file)));
        if (signature.format != PhotoFormat::None && signature.format != PhotoFormat::Unsupported)
            return found.files.push_back(file);
        if (isLibrary && isNamedLikeVideo(file)) {
            found.videos.push_back(file);
            if (takesVideos)
                return;
        }
        if (isNamedLikeOtherPicture(file) || (signature.format != PhotoFormat::None && extensionOf(file) != ".pdf"))
            skipped.push_back(file);
    }

    void walk(const fs::path& folder, std::vector<std::string> ignored) {
        std::error_code error;
        const fs::path resolved = fs::weakly_canonical(folder, error);
        if (excluded.contains(resolved))
            return found.leftOut.push_back(folder);
        const bool isTop = entered.empty();
        if (!entered.insert(resolved).second)
            return;
        if (isLibrary && !isTop && skipMarkerIn(folder))
            return marked.push_back(folder);
        if (isLibrary)
            addIgnorePatterns(folder, ignored);
        std::vector<fs::directory_entry> entries;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
            if (!isHousekeeping(entry->path().filename()))
                entries.push_back(*entry);
        if (error)
            found.files.push_back(folder);

        std::sort(entries.begin(), entries.end());
        for (const fs::directory_entry& entry : entries) {
            progress.throwIfCancelled();
            const auto matches = [name = entry.path().filename()](const std::string& pattern) {
                return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
            };
            if (std::ranges::any_of(ignored, matches))
                marked.push_back(entry);
            else if (!entry.is_directory(error))
                addFile(entry);
            else if (entry.is_symlink(error))
                links.emplace_back(entry, ignored);
            else
                walk(entry, ignored);
        }
    }

    FolderListing list(const fs::path& folder) {
        walk(folder, {});
        while (!links.empty())
            for (auto& [link, ignored] : std::exchange(links, {}))
                walk(link, std::move(ignored));
        if (!std::ranges::is_sorted(found.files))
            std::ranges::sort(found.files);

        const auto note = [&](const std::vector<fs::path>& paths, const char* pattern) {
            if (!paths.empty())
                found.passedOver.push_back(Error(pattern, {folder, std::to_string(paths.size()), paths[0].filename()}));
        };
        note(skipped, takesVideos ? translatable("Unsupported pictures passed over in %1: %2, such as %3.")
                                  : translatable("Videos and unsupported pictures passed over in %1: %2, such as %3."));
        note(broken, translatable("Links that lead nowhere in %1: %2, such as %3."));
        note(marked, translatable("Left out of %1 by a marker file, such as .nomedia or .ppignore: %2, such as %3."));
        found.leftOut.insert(found.leftOut.end(), marked.begin(), marked.end());
        return std::move(found);
    }
};

} // namespace

bool isFolder(const std::string& address) {
    std::error_code error;
    return address != "demo" && fs::is_directory(address, error);
}

void FolderListing::requirePhotos(const fs::path& folder) const {
    if (files.empty())
        throw passedOver.empty() ? Error("%1 has no photos.", {folder}) : passedOver.front();
}

FolderListing photosBelow(const fs::path& folder, const std::stop_token& stop) {
    return FolderWalk{.progress = {.stop = stop}}.list(folder);
}

FolderListing mediaBelow(const fs::path& folder, const fs::path& leftOut) {
    std::error_code error;
    FolderListing listing =
        FolderWalk{.takesVideos = true, .excluded = {fs::weakly_canonical(leftOut, error)}}.list(folder);
    if (listing.files.empty())
        throw listing.passedOver.empty() ? Error("%1 has no photos or videos.", {folder}) : listing.passedOver.front();
    return listing;
}

FolderListing libraryBelow(const fs::path& folder, const std::vector<fs::path>& leftOut, bool wantsVideos,
                           const std::stop_token& stop) {
    FolderWalk walk{.takesVideos = wantsVideos, .isLibrary = true, .progress = {.stop = stop}};
    for (std::error_code error; const fs::path& path : leftOut)
        walk.excluded.insert((fs::weakly_canonical(fs::absolute(path, error), error) / "").parent_path());
    return walk.list(folder);
}

} // namespace mien
