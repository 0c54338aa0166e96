#pragma once

#include "vision/base/private_file.h"
#include "vision/media/photos/photo.h"

namespace mien {

/// Writes one picture in sRGB, with no metadata but a panorama's, in the format that the file's name asks for.
class PhotoWriter {
public:
    /// Throws Error if the extension is unsupported, or for the reasons that `PendingFile` gives.
    explicit PhotoWriter(const Destination& file, const std::vector<std::filesystem::path>& inputs = {});

    /// Whether the extension is that of a supported format.
    static bool canWrite(const std::filesystem::path& file);

    /// Whether the format can hold transparency.
    bool keepsAlpha() const;

    /// Returns warnings about what the file couldn't keep.
    std::vector<Error> write(const cv::Mat& pixels, const PhotoTraits& traits = {});

private:
    PendingFile file_;
};

} // namespace mien
