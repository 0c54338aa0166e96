#pragma once

#include "vision/base/destination.h"
#include "vision/gallery/enrolment/enrolment.h"

// Reading is separate from `Gallery::add`, so a bad import fails before anything is changed.
namespace mien {

struct Import {
    struct Unclear {
        std::string name;
        GroupPhoto photo;
    };

    std::vector<Enrolment> people;
    std::vector<Error> skipped = {};   ///< each names a photo, and why it was left out
    std::vector<Unclear> unclear = {}; ///< not among the people's samples
    std::vector<Error> warnings = {};
};

/// Reads face-api.js's JSON or another gallery, judging by the content. Throws Error.
Import readImportFile(const std::filesystem::path& file);

/// Reads a folder of `Name/*.jpg` or `Name.jpg`. Throws Error if it has no photos, or is cancelled.
Import readImportFolder(const std::filesystem::path& folder, const Analyzer& analyzer,
                        const AnalysisSettings& settings = {}, const Progress& progress = {});

enum class ExportFormat {
    Gallery, ///< with the crops, but not the visits
    FaceApiJson
};

/// Returns the number of people. Throws Error.
int exportGallery(const Gallery& gallery, const Destination& file, ExportFormat format, const Progress& progress = {});

} // namespace mien
