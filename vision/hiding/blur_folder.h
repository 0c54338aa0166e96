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
        std::vector<std::filesystem::path> older = {}; ///< what an earlier run seems to have made of the input
    };

    std::vector<Copy> copies;
    std::optional<Error> passedOver = {};
    std::vector<std::filesystem::path> replaced = {}; ///< the outputs that exist, and which the user must agree to lose
};

/// Where the copy of each photo and video below one folder goes in another, in the same layout. No copy takes the place
/// of an input, or of another copy. Throws Error if there is nothing to copy, or the folders are the same.
FolderCopies copiesOfFolder(const std::filesystem::path& from, const std::filesystem::path& to);

/// For a copy that wasn't written after all.
std::vector<Error> warningsOfOlder(const FolderCopies::Copy& copy);

/// Makes the folders that a copy needs. Throws Error.
void createFoldersFor(const std::filesystem::path& copy);

} // namespace mien
