#pragma once

#include "vision/albums/album.h"
#include "vision/albums/index_files.h"

#include <map>
#include <mutex>

namespace mien {

/// The faces found in one folder's photos, and the user's corrections. It is in memory unless the folder is
/// remembered. Any thread may use it, and all members throw Error.
class PhotoIndex {
public:
    /// A file as a scan has found it.
    struct Entry {
        std::string path;                                        ///< within the folder
        std::string stamp;                                       ///< changes when the file may have
        std::string content;                                     ///< the same for its exact copies
        std::optional<IndexedPhoto> analysed = {};               ///< not needed if the index has that content
        std::vector<std::vector<unsigned char>> thumbnails = {}; ///< of those faces, as JPEG
    };
    /// By the faces' ids.
    using Marks = std::vector<std::pair<std::int64_t, Mark>>;

    /// The one in that file, or else an empty one that would be remembered there.
    PhotoIndex(std::filesystem::path folder, std::filesystem::path file);

    /// As it was given, and as the photos' paths begin.
    const std::filesystem::path& folder() const { return folder_; }

    const std::filesystem::path& file() const { return file_; }

    /// If its file is erased, it goes on in memory.
    bool isRemembered();
    void remember();

    /// Changes when any program has added or erased a photo or face.
    std::vector<std::int64_t> revision();
    std::vector<IndexedPhoto> photos();
    /// Empty if the face is gone.
    std::vector<unsigned char> thumbnailOf(std::int64_t face);

    /// By path.
    std::map<std::string, std::string> stamps();
    bool hasContent(const std::string& content);
    /// The faces of a file that has changed keep their marks.
    void store(std::span<const Entry> entries);
    /// Also erases the pictures that no file has any more.
    void removeFiles(std::span<const std::string> paths);

    void storeClusters(const Album& album);
    /// Returns those that the faces had.
    Marks mark(const Marks& marks);
    /// As they are now, in the order of its faces.
    std::vector<Mark> marksOf(const Album& album);

    struct ErasedFace {
        std::int64_t picture;
        AlbumFace face;
        std::vector<unsigned char> thumbnail;
    };
    /// Their photos stay, so that a scan doesn't bring them back.
    std::vector<ErasedFace> eraseFaces(std::span<const std::int64_t> faces);
    /// Rewrites the file, so that no stale copy of what was erased stays in it.
    void compact();
    /// Those whose photos are still there.
    void restoreFaces(std::span<const ErasedFace> faces);

private:
    std::unique_lock<std::mutex> locked();
    AlbumFace faceFrom(const Database::Statement& row) const;
    std::vector<unsigned char> readThumbnail(std::int64_t face) const;
    void insertFace(std::int64_t picture, const AlbumFace& face, Bytes thumbnail);
    std::int64_t insertPicture(const Entry& entry, const IndexedPhoto& analysed);

    const std::filesystem::path folder_;
    const std::filesystem::path file_;
    std::mutex mutex_;
    Database database_;
    bool isRemembered_ = false;
};

} // namespace mien
