#include "vision/privacy/blur_folder.h"

#include "vision/output/photo_writer.h"
#include "vision/output/video_writer.h"
#include "vision/sources/folders.h"
#include "vision/sources/photo.h"

#include <set>

namespace mien {

std::string extensionForCopyOf(const std::filesystem::path& file) {
    if (isPhoto(file))
        return PhotoWriter::canWrite(file) ? file.extension() : ".jpg";
    return VideoWriter::canWrite(file) ? file.extension() : ".mp4";
}

FolderCopies copiesOfFolder(const std::filesystem::path& from, const std::filesystem::path& to) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (fs::equivalent(from, to, error))
        throw Error("The copies would replace the originals in %1. Choose another folder for them.", {from});
    if (fs::exists(to, error) && !fs::is_directory(to, error))
        throw Error("%1 is a file, and the copies of a folder need a folder.", {to});
    const FolderListing listing = mediaBelow(from, to);

    FolderCopies result{{}, listing.passedOver};
    const fs::path way = fs::relative(to, from, error);
    result.isWithin = !way.empty() && *way.begin() != "..";
    std::set<fs::path> originals;
    std::set<fs::path> taken;
    for (const fs::path& input : listing.files) {
        result.copies.push_back({input, to / input.lexically_relative(from)});
        originals.insert(fs::weakly_canonical(input, error));
        taken.insert(result.copies.back().output);
    }
    for (auto& [input, output] : result.copies) {
        if (const std::string extension = extensionForCopyOf(input); extension != input.extension()) {
            fs::path renamed = fs::path(output).replace_extension(extension);
            while (!taken.insert(renamed).second)
                renamed = output += extension;
            output = renamed;
        }
        if (originals.contains(fs::weakly_canonical(output, error)))
            throw Error("The copy of %1 would replace the original %2. Choose another folder for the copies.",
                        {input, output});
        if (fs::exists(output, error))
            result.replaced.push_back(output);
    }
    return result;
}

void createFoldersFor(const std::filesystem::path& copy) {
    std::error_code error;
    std::filesystem::create_directories(copy.parent_path(), error);
    if (error)
        throw Error("The folder %1 can't be made: %2.", {copy.parent_path(), error.message()});
}

} // namespace mien
