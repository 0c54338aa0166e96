#include "vision/hiding/blur_folder.h"

#include "vision/media/folders.h"
#include "vision/media/photos/photo.h"
#include "vision/media/photos/photo_writer.h"
#include "vision/media/video/video_writer.h"

#include <set>

namespace mien {
namespace {

/// All the names that the copy of a file may have had. They depend on its content, which may be damaged by now.
std::set<std::filesystem::path> namesForCopy(const std::filesystem::path& namesake) {
    std::set<std::filesystem::path> names{namesake};
    for (const char* extension : {".jpg", ".mp4"})
        names.insert({std::filesystem::path(namesake).replace_extension(extension), namesake.string() + extension});
    return names;
}

} // namespace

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
    std::set<fs::path> originals;
    std::set<fs::path> taken;
    for (const fs::path& input : listing.files) {
        result.copies.push_back({input, to / input.lexically_relative(from)});
        originals.insert(fs::weakly_canonical(input, error));
        taken.insert(result.copies.back().output.path);
    }
    std::set<fs::path> outputs;
    for (FolderCopies::Copy& copy : result.copies) {
        const fs::path& input = copy.input;
        fs::path& output = copy.output.path;
        if (const std::string extension = extensionForCopyOf(input); extension != input.extension()) {
            fs::path renamed = fs::path(output).replace_extension(extension);
            while (!taken.insert(renamed).second)
                renamed = output += extension;
            output = renamed;
        }
        if (originals.contains(fs::weakly_canonical(output, error)))
            throw Error("The copy of %1 would replace the original %2. Choose another folder for the copies.",
                        {input, output});
        copy.output.mayReplace = fs::exists(fs::symlink_status(output, error));
        if (copy.output.mayReplace)
            result.replaced.push_back(output);
        outputs.insert(output);
    }
    for (auto& [input, output, older] : result.copies) {
        if (output.mayReplace)
            older.push_back(output.path);
        for (const fs::path& name : namesForCopy(to / input.lexically_relative(from)))
            if (!outputs.contains(name) && fs::exists(name, error) &&
                !originals.contains(fs::weakly_canonical(name, error)))
                older.push_back(name);
    }
    return result;
}

std::vector<Error> warningsOfOlderCopies(const FolderCopies::Copy& copy) {
    std::vector<Error> warnings;
    warnings.reserve(copy.older.size());
    for (const std::filesystem::path& file : copy.older)
        warnings.push_back(Error("The older %1 is still there, and may show faces that you now want hidden.", {file}));
    return warnings;
}

void createFoldersFor(const std::filesystem::path& copy) {
    std::error_code error;
    std::filesystem::create_directories(copy.parent_path(), error);
    if (error)
        throw Error("The folder %1 can't be made: %2.", {copy.parent_path(), error.message()});
}

} // namespace mien
