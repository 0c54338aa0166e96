#pragma once

#include "vision/output/photo_writer.h"
#include "vision/output/video_writer.h"
#include "vision/sources/source.h"

namespace mien {

/// Writes a source's frames again: a photo as a photo, and all else as a video, with a file's sound.
/// All members throw Error.
class CopyWriter {
public:
    CopyWriter(const std::filesystem::path& file, const SourceInfo& input);

    /// What the copy can't keep.
    const std::vector<Error>& warnings() const { return warnings_; }

    void write(const cv::Mat& pixels, double seconds);
    void finish();

private:
    std::optional<PhotoWriter> photo_;
    std::optional<VideoWriter> video_;
    std::optional<double> origin_; ///< a live source's copy starts at its first frame
    std::vector<Error> warnings_;
};

} // namespace mien
