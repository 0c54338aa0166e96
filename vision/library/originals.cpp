#include "vision/library/originals.h"

#include "vision/base/background_work.h"
#include "vision/base/private_file.h"
#include "vision/gallery/enrolment/samples.h"
#include "vision/library/photo_analysis.h"
#include "vision/media/digest.h"
#include "vision/media/input_file.h"
#include "vision/media/photos/photo.h"
#include "vision/media/video/frame_reader.h"

#include <fstream>
#include <set>

namespace mien {
namespace {

namespace fs = std::filesystem;

/// A file name that isn't hidden, has no slash, and leaves room for a number.
std::string asFileName(std::string text) {
    constexpr std::size_t mostBytes = 230;
    std::ranges::replace(text, '/', '_');
    if (text.starts_with('.'))
        text.front() = '_';
    std::size_t end = std::min(text.size(), mostBytes);
    while (end < text.size() && (text[end] & 0xC0) == 0x80) // within a character
        --end;
    return text.substr(0, end);
}

std::string numbered(const std::string& stem, int number) {
    return number == 1 ? stem : stem + " (" + std::to_string(number) + ')';
}

/// The stem, numbered if it is already in `taken`. Adds the result to `taken`.
std::string claim(const std::string& stem, std::set<std::string>& taken) {
    int number = 1;
    while (!taken.insert(numbered(stem, number)).second)
        ++number;
    return numbered(stem, number);
}

/// Returns false if the folder already has an identical copy.
bool copyPhoto(const fs::path& photo, const fs::path& folder) {
    requireReadableFile(photo);
    fs::path target = folder / photo.filename();
    for (int number = 2; fs::exists(fs::symlink_status(target)); ++number) {
        if (fs::is_regular_file(target) && fs::file_size(target) == fs::file_size(photo) &&
            digestOfFile(target) == digestOfFile(photo))
            return false;
        target = folder / (numbered(asFileName(photo.stem()), number) + photo.extension().string());
    }
    PendingFile copy(target);
    copy.write([&](std::ostream& stream) { stream << std::ifstream(photo, std::ios::binary).rdbuf(); });
    if (fs::file_size(copy.temporary()) != fs::file_size(photo))
        throw Error("%1 couldn't be read to its end.", {photo});
    copy.commit();
    std::error_code error;
    fs::last_write_time(target, fs::last_write_time(photo), error);
    return true;
}

} // namespace

Sample sampleOf(const Album& album, std::size_t face, const Analyzer& analyzer) {
    constexpr double enoughFacePixels = 160;
    const AlbumFace& indexed = album.faces[face];
    const fs::path& file = album.fileOf(face);
    const Photo photo = album.photos[indexed.photo].isVideo
                            ? Photo{FrameReader(file).at(indexed.seconds).pixels, {}, {}}
                            : loadPhoto(file, [&](cv::Size) { return indexed.detection.box.width / enoughFacePixels; });
    const Face found = describedAgain(indexed, Picture(photo.pixels), photo.reduction, analyzer);
    if (separation(found.descriptors, indexed.descriptors()) >= 1)
        throw Error("%1 has changed since it was scanned.", {file});
    return sampleOf(found, file.filename());
}

std::vector<Sample> samplesToEnrol(const Album& album, std::span<const std::size_t> typicalFirst,
                                   const Analyzer& analyzer) {
    std::vector<std::size_t> faces = facesToEnrol(album, typicalFirst);
    // The user has said who it is, so one face that is poor only for its angle will do.
    const bool isLastResort = faces.empty();
    const auto widthOf = [&](std::size_t face) {
        return album.faces[face].detection.score > 0 ? album.faces[face].detection.box.width : 0;
    };
    if (const auto largest = std::ranges::max_element(typicalFirst, {}, widthOf);
        isLastResort && largest != typicalFirst.end() && widthOf(*largest) >= 48)
        faces = {*largest};
    std::vector<Sample> samples;
    std::optional<Error> failure;
    for (const std::size_t face : faces) {
        try {
            if (Sample sample = sampleOf(album, face, analyzer); !isLastResort || flawOf(sample) == Flaw::None)
                samples.push_back(std::move(sample));
        } catch (const Error& error) {
            failure = error;
        }
    }
    if (samples.empty() && failure)
        throw Error(*failure);
    return samples;
}

void requireEmptyFolder(const fs::path& folder) {
    if (std::error_code error;
        fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
        throw Error("%1 must be a new or empty folder, so that these groups aren't mixed with others. To write there "
                    "all the same, add --force.",
                    {folder});
}

SavedFiles saveCrops(const Album& album, std::span<const FaceGroup> groups, const Analyzer& analyzer,
                     const Destination& folder, const Progress& progress) {
    std::vector<std::pair<std::size_t, fs::path>> crops;
    std::set<std::string> folders;
    for (std::size_t place = 0; place < groups.size(); ++place) {
        const FaceGroup& group = groups[place];
        const fs::path own =
            folder.path /
            claim(!group.name().empty() ? asFileName(group.name()) : "Group " + std::to_string(place + 1), folders);
        std::set<std::string> names;
        for (const std::size_t face : group.faces)
            if (!group.isIgnored && album.faces[face].clarity != Clarity::Poor)
                crops.emplace_back(face, own / (claim(asFileName(album.fileOf(face).stem()), names) + ".jpg"));
    }
    if (folder.mayReplace) {
        std::error_code error;
        std::set<fs::path> originals;
        for (const AlbumPhoto& photo : album.photos)
            for (const fs::path& file : photo.files)
                originals.insert(fs::weakly_canonical(file, error));
        for (const auto& [face, file] : crops)
            if (originals.contains(fs::weakly_canonical(fs::absolute(file), error)))
                throw Error("%1 is also the input, and won't be overwritten. Choose another name.", {file});
    }

    SavedFiles result;
    std::mutex mutex;
    forEachInBackground(crops.size(), progress.stop, [&](std::size_t next) {
        const auto& [face, file] = crops[next];
        std::vector<unsigned char> jpeg;
        try {
            jpeg = sampleOf(album, face, analyzer.forBackground()).crop;
        } catch (const Error& error) {
            const std::lock_guard lock(mutex);
            return result.failures.push_back(error);
        }
        createPrivateFolder(file.parent_path());
        PendingFile crop({file, folder.mayReplace});
        crop.write([&](std::ostream& stream) { std::ranges::copy(jpeg, std::ostreambuf_iterator(stream)); });
        crop.commit();
        const std::lock_guard lock(mutex);
        progress.report(static_cast<double>(++result.saved) / static_cast<double>(crops.size()));
    });
    return result;
}

SavedFiles copyPhotos(std::span<const fs::path> photos, const fs::path& folder, const Progress& progress) {
    SavedFiles result;
    for (double done = 0; const fs::path& photo : photos) {
        progress.throwIfCancelled();
        try {
            ++(copyPhoto(photo, folder) ? result.saved : result.present);
        } catch (const std::exception& exception) {
            result.failures.push_back(Error::naming(photo, exception));
        }
        progress.report(++done / static_cast<double>(photos.size()));
    }
    return result;
}

} // namespace mien
