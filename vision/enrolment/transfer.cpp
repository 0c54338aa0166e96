#include "vision/enrolment/transfer.h"

#include "vision/enrolment/enrolment.h"
#include "vision/enrolment/faceapi_json.h"
#include "vision/gallery/names.h"
#include "vision/limits.h"
#include "vision/output/private_file.h"
#include "vision/sources/folders.h"
#include "vision/sources/photo.h"

#include <fstream>

namespace mien {
namespace {

namespace fs = std::filesystem;

std::string nameFor(const fs::path& photo, const fs::path& folder) {
    const fs::path within = photo.lexically_relative(folder);
    try {
        return normalisedName(within.has_parent_path() ? *within.begin() : within.stem());
    } catch (const Error& error) {
        throw Error("%1: %2", {photo, error.what()});
    }
}

} // namespace

Import readImportFile(const fs::path& file) {
    if (isSqliteFile(file)) {
        const Gallery other(file, Access::Read);
        other.check();
        return {other.everyone(true), {}};
    }
    requireReadableFile(file);
    if (isPhoto(file))
        throw Error("%1 is a photo. Enrol it under a name, or import the folder that holds it.", {file});
    if (fs::file_size(file) > limits::jsonBytes)
        throw Error("%1 is larger than the limit of %2 MiB.", {file, std::to_string(limits::jsonBytes >> 20)});
    std::ifstream input(file, std::ios::binary);
    return {readFaceApiJson(input, file), {}};
}

Import readImportFolder(const fs::path& folder, const Analyzer& analyzer, int minFace, const Progress& progress) {
    const std::vector<fs::path> photos = photosBelow(folder);
    if (photos.empty())
        throw Error("%1 has no photos.", {folder});

    Import result;
    const auto add = [&](const PhotoResult& photo) {
        try {
            if (photo.error)
                throw Error(*photo.error);
            const std::string name = nameFor(photo.file, folder);
            Sample sample = sampleOf(chooseFace(photo.faces, photo.file), photo.file.filename());
            if (result.people.empty() || result.people.back().name != name)
                result.people.push_back({name, {}});
            result.people.back().samples.push_back(std::move(sample));
        } catch (const Error& error) {
            result.skipped.push_back(error);
        }
    };
    findFacesToEnrol(analyzer, photos, minFace, add, progress);
    return result;
}

int exportGallery(const Gallery& gallery, const fs::path& file, ExportFormat format, const Progress& progress) {
    constexpr std::size_t peoplePerStep = 500;
    PendingFile output(file, {gallery.file()});
    const std::vector<Enrolment> everyone = gallery.everyone(format == ExportFormat::Gallery);
    if (format == ExportFormat::FaceApiJson) {
        output.write([&](std::ostream& stream) { writeFaceApiJson(stream, everyone); });
    } else {
        Gallery copy(output.temporary(), Access::Write);
        for (std::size_t done = 0; done < everyone.size(); done += peoplePerStep) {
            progress.report(static_cast<double>(done) / static_cast<double>(everyone.size()));
            progress.throwIfCancelled();
            copy.add(std::span(everyone).subspan(done, std::min(peoplePerStep, everyone.size() - done)));
        }
    }
    progress.throwIfCancelled();
    output.commit();
    return static_cast<int>(everyone.size());
}

} // namespace mien
