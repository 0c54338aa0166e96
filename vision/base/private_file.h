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

/// Also creates missing parents. Failure is silent: writing a file into the folder will report the cause.
void createPrivateFolder(const std::filesystem::path& folder);

/// Makes an empty file, and the folders above it, unless it exists. Throws Error.
void createPrivateFile(const std::filesystem::path& file);

/// Detects changes to the file at a path.
struct FileStamp {
    std::int64_t identity = 0; ///< changes when the file is created, replaced or deleted
    std::int64_t content = 0;  ///< also changes whenever the file is written to

    bool operator==(const FileStamp&) const = default;
};

FileStamp stampOf(const std::filesystem::path& file);

/// A file that appears at its target only on `commit`. Until then it has no name, so even a killed process leaves
/// nothing behind. On a file system without O_TMPFILE, it is named "mien-unfinished-…" until then.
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
    /// Syncs the file to disk and moves it to its target. Open streams may keep writing, and `commit` may be repeated.
    /// Throws Error on failure, including when a file that may not be replaced has since appeared at the target.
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
