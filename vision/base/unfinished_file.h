#pragma once

#include <filesystem>

namespace mien {

/// A file called "mien-unfinished-…", which goes with this object unless it was moved into place. It is locked
/// meanwhile, so one that isn't locked was left by a run that died.
class UnfinishedFile {
public:
    /// Makes an empty one in the folder of `target`. Throws Error, naming `target`.
    explicit UnfinishedFile(const std::filesystem::path& target);
    /// Gives such a name to an open file that has none.
    UnfinishedFile(const std::filesystem::path& target, int nameless);
    UnfinishedFile(const UnfinishedFile&) = delete;
    UnfinishedFile& operator=(const UnfinishedFile&) = delete;
    ~UnfinishedFile();

    const std::filesystem::path& path() const { return path_; }
    int handle() const { return handle_; }

    /// Returns false, with the cause in `errno`, if it stays where it is.
    bool moveTo(const std::filesystem::path& target, bool mayReplace);

    static bool isNamedLikeOne(const std::filesystem::path& file);

    /// Removes those that this user's dead runs left. It looks through a folder at most once a minute.
    static void clearLeftovers(const std::filesystem::path& folder);

private:
    std::filesystem::path path_;
    int handle_ = -1;
    bool isMoved_ = false;
};

} // namespace mien
