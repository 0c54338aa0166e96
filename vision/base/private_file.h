#pragma once

#include "vision/base/destination.h"
#include "vision/base/unfinished_file.h"

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <vector>

// Faces are personal data, so every file that Mien makes is for its owner alone.
namespace mien {

/// And those above it. If that fails, writing a file in it will say why.
void createPrivateFolder(const std::filesystem::path& folder);

/// Makes an empty file, and the folders above it, unless it exists. Throws Error.
void createPrivateFile(const std::filesystem::path& file);

/// Of whatever file is at a path now.
struct FileStamp {
    std::int64_t identity = 0; ///< changes when it is replaced by another, created or deleted
    std::int64_t content = 0;  ///< changes then too, and whenever it is written to

    bool operator==(const FileStamp&) const = default;
};

FileStamp stampOf(const std::filesystem::path& file);

/// A file that is written without a name, so that not even a kill leaves it behind, and appears at its target only when
/// it is whole. Where a file system can't do that, it is called "mien-unfinished-…" meanwhile.
class PendingFile {
public:
    /// Throws Error if the target is one of the `inputs` under any name, exists and may not be replaced, or is in a
    /// folder that can't be written.
    explicit PendingFile(const Destination& target, const std::vector<std::filesystem::path>& inputs = {});
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    const std::filesystem::path& target() const { return name_; }
    const std::filesystem::path& temporary() const { return temporary_; }

    /// Throws Error if what `writer` writes doesn't reach the file.
    void write(const std::function<void(std::ostream&)>& writer) const;
    /// Puts it in place, and on the disk. What is open on it may go on writing, and commit again.
    /// Throws Error if a file that may not be replaced has come there meanwhile.
    void commit();

    [[noreturn]] void fail(const std::string& cause) const;

private:
    [[noreturn]] void failAsTaken() const;

    std::filesystem::path name_;
    std::filesystem::path resolved_;
    std::filesystem::path temporary_;
    std::optional<UnfinishedFile> named_;
    int nameless_ = -1;
    bool mayReplace_;
    bool isCommitted_ = false;
};

} // namespace mien
