#include "vision/gallery/enrolment/transfer.h"

#include "vision/base/limits.h"
#include "vision/base/private_file.h"
#include "vision/gallery/enrolment/faceapi_json.h"
#include "vision/media/input_file.h"
#include "vision/media/photos/photo.h"

#include <fstream>

namespace mien {

namespace fs = std::filesystem;

Import readImportFile(const fs::path& file) {
    if (isSqliteFile(file)) {
        const Gallery other(file, Access::Read);
        other.check();
        return {other.people.everyone(true), {}};
    }
    requireReadableFile(file);
    if (isPhoto(file))
        throw Error("%1 is a photo. Enrol it under a name, or import the folder that holds it.", {file});
    if (fs::file_size(file) > limits::jsonBytes)
        throw Error("%1 is larger than the limit of %2 MiB.", {file, std::to_string(limits::jsonBytes >> 20)});
    std::ifstream input(file, std::ios::binary);
    return {readFaceApiJson(input, file), {}};
}

int exportGallery(const Gallery& gallery, const Destination& file, ExportFormat format, const Progress& progress) {
    constexpr std::size_t peoplePerStep = 500;
    PendingFile output(file, {gallery.file()});
    const std::vector<Enrolment> everyone = gallery.people.everyone(format == ExportFormat::Gallery);
    if (format == ExportFormat::FaceApiJson) {
        output.write([&](std::ostream& stream) { writeFaceApiJson(stream, everyone); });
    } else {
        Gallery copy = Gallery::scratchFor(file.path);
        for (std::size_t done = 0; done < everyone.size(); done += peoplePerStep) {
            progress.report(static_cast<double>(done) / static_cast<double>(everyone.size()));
            progress.throwIfCancelled();
            copy.add(std::span(everyone).subspan(done, std::min(peoplePerStep, everyone.size() - done)));
        }
        output.write([&](std::ostream& stream) { copy.connection().dump(stream); });
    }
    progress.throwIfCancelled();
    output.commit();
    return static_cast<int>(everyone.size());
}

} // namespace mien
