#pragma once

#include "vision/base/destination.h"
#include "vision/base/error.h"

#include <filesystem>
#include <optional>

namespace mien {

/// The extension of a copy: the file's own if Mien can write that, and else ".jpg" or ".mp4".
std::string extensionForCopyOf(const std::filesystem::path& file);

struct FolderCopies {
    struct Copy {
        std::filesystem::path input;
        Destination output;                            ///< may replace only what is among `replaced`
        std::vector<std::filesystem::path> older = {}; ///< existing files that look like earlier copies of the input
    };

    std::vector<Copy> copies;
    std::vector<Error> passedOver = {};
    std::vector<std::filesystem::path> replaced = {}; ///< the outputs that exist, and which the user must agree to lose
};

/// Maps each photo and video below `from` to a copy below `to`, in the same layout. No copy replaces an input or
/// another copy. Throws Error if there is nothing to copy, or `to` is a file, is `from`, or would lose an original.
FolderCopies copiesOfFolder(const std::filesystem::path& from, const std::filesystem::path& to);

/// For a copy that wasn't written: warns that its older copies are still there.
std::vector<Error> warningsOfOlderCopies(const FolderCopies::Copy& copy);

/// Makes the folders that a copy needs. Throws Error.
void createFoldersFor(const std::filesystem::path& copy);

} // namespace mien
