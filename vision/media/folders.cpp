#include "vision/media/folders.h"

#include "vision/base/extension.h"
#include "vision/base/unfinished_file.h"
#include "vision/media/input_file.h"
#include "vision/media/photos/photo_format.h"

#include <algorithm>
#include <set>

namespace mien {
namespace {

namespace fs = std::filesystem;

bool isNamedLikePhoto(const fs::path& file) {
    static const std::set<std::string> known{".jpg", ".jpeg", ".png",  ".tif",  ".tiff",
                                             ".bmp", ".webp", ".heic", ".heif", ".avif"};
    return known.contains(extensionOf(file));
}

bool isNamedLikeVideo(const fs::path& file) {
    static const std::set<std::string> known{".3gp", ".avi",  ".flv", ".gif", ".m2ts", ".m4v",  ".mkv", ".mov",
                                             ".mp4", ".mpeg", ".mpg", ".mts", ".ogv",  ".webm", ".wmv"};
    // TypeScript files end in .ts too, but a transport stream starts with its sync byte.
    return known.contains(extensionOf(file)) || (extensionOf(file) == ".ts" && peekAt(file)->peek() == 0x47);
}

bool isNamedLikeOtherPicture(const fs::path& file) {
    static const std::set<std::string> known{".svg", ".tga", ".jxl", ".jp2", ".psd", ".ico"};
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

struct FolderWalk {
    bool takesVideos = false;
    std::set<fs::path> entered = {};
    std::vector<fs::path> files = {};
    std::vector<fs::path> passedOver = {};
    Progress progress = {};

    void addFile(const fs::path& file) {
        if (UnfinishedFile::hasUnfinishedName(file))
            return;
        if (isNamedLikePhoto(file) || (takesVideos && isNamedLikeVideo(file)))
            return files.push_back(file);
        const PhotoSignature signature = photoSignatureOf(headOf(*peekAt(file)));
        if (signature.format != PhotoFormat::None && signature.format != PhotoFormat::Unsupported)
            files.push_back(file);
        else if (isNamedLikeOtherPicture(file) ||
                 (signature.format != PhotoFormat::None && extensionOf(file) != ".pdf"))
            passedOver.push_back(file);
    }

    void walk(const fs::path& folder) {
        std::error_code error;
        if (!entered.insert(fs::weakly_canonical(folder, error)).second)
            return;
        std::vector<fs::path> entries;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
            if (!isHousekeeping(entry->path().filename()))
                entries.push_back(entry->path());
        if (error)
            files.push_back(folder);

        std::sort(entries.begin(), entries.end());
        for (const fs::path& entry : entries) {
            progress.throwIfCancelled();
            if (fs::is_directory(entry, error))
                walk(entry);
            else
                addFile(entry);
        }
    }

    FolderListing list(const fs::path& folder, const char* warningPattern) {
        walk(folder);
        if (passedOver.empty())
            return {std::move(files)};
        return {std::move(files),
                Error(warningPattern, {folder, std::to_string(passedOver.size()), passedOver.front().filename()})};
    }
};

} // namespace

bool isFolder(const std::string& address) {
    std::error_code error;
    return address != "demo" && fs::is_directory(address, error);
}

FolderListing photosBelow(const fs::path& folder, const std::stop_token& stop) {
    FolderWalk walk{.progress = {.stop = stop}};
    return walk.list(folder, translatable("Videos and unsupported pictures passed over in %1: %2, such as %3."));
}

FolderListing mediaBelow(const fs::path& folder, const fs::path& leftOut) {
    std::error_code error;
    FolderWalk walk{.takesVideos = true, .entered = {fs::weakly_canonical(leftOut, error)}};
    FolderListing listing = walk.list(folder, translatable("Unsupported pictures passed over in %1: %2, such as %3."));
    if (listing.files.empty())
        throw listing.passedOver.value_or(Error("%1 has no photos or videos.", {folder}));
    return listing;
}

} // namespace mien
