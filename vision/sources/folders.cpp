#include "vision/sources/folders.h"

#include "vision/extension.h"
#include "vision/sources/photo.h"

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

/// Hidden, or made by a NAS, an archiver or Windows for its own thumbnails, snapshots or deleted files.
bool isHousekeeping(const std::string& name) {
    static const std::set<std::string> known{"@eaDir",    "#recycle",           "#snapshot",
                                             "@Recycle",  "@Recently-Snapshot", "@__thumb",
                                             "__MACOSX",  "$RECYCLE.BIN",       "System Volume Information",
                                             "lost+found"};
    return name.starts_with('.') || known.contains(name);
}

void walk(const fs::path& folder, std::set<fs::path>& entered, std::vector<fs::path>& photos) {
    std::error_code error;
    if (!entered.insert(fs::weakly_canonical(folder, error)).second)
        return;
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        if (!isHousekeeping(entry->path().filename()))
            entries.push_back(entry->path());
    if (error)
        photos.push_back(folder);

    std::sort(entries.begin(), entries.end());
    for (const fs::path& entry : entries) {
        if (fs::is_directory(entry, error))
            walk(entry, entered, photos);
        else if (isNamedLikePhoto(entry) || isPhoto(entry))
            photos.push_back(entry);
    }
}

} // namespace

bool isFolder(const std::string& address) {
    std::error_code error;
    return address != "demo" && fs::is_directory(address, error);
}

std::vector<fs::path> photosBelow(const fs::path& folder) {
    std::set<fs::path> entered;
    std::vector<fs::path> photos;
    walk(folder, entered, photos);
    return photos;
}

} // namespace mien
