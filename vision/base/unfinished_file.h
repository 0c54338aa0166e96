#pragma once

#include <filesystem>

namespace mien {

/// A file named "mien-unfinished-…", which the destructor deletes unless it was moved into place. It is locked while in
/// use, so an unlocked file of that name was left by a process that died.
class UnfinishedFile {
public:
    /// Creates an empty file in the folder of `target`. Throws Error, naming `target`.
    explicit UnfinishedFile(const std::filesystem::path& target);
    /// Links the open O_TMPFILE descriptor `nameless` into the folder of `target`.
    UnfinishedFile(const std::filesystem::path& target, int nameless);
    UnfinishedFile(const UnfinishedFile&) = delete;
    UnfinishedFile& operator=(const UnfinishedFile&) = delete;
    ~UnfinishedFile();

    const std::filesystem::path& path() const { return path_; }
    int handle() const { return handle_; }

    /// Returns false on failure, with the cause in `errno`.
    bool moveTo(const std::filesystem::path& target, bool mayReplace);

    static bool hasUnfinishedName(const std::filesystem::path& file);

    /// Removes the files that this user's dead processes left. Scans each folder at most once a minute.
    static void clearLeftovers(const std::filesystem::path& folder);

private:
    std::filesystem::path path_;
    int handle_ = -1;
    bool isMoved_ = false;
};

} // namespace mien
