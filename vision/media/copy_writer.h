#pragma once

#include "vision/media/cameras/virtual_camera.h"
#include "vision/media/photos/photo_writer.h"
#include "vision/media/source.h"
#include "vision/media/video/video_writer.h"

namespace mien {

/// Writes a copy of a source: a photo as a photo, and anything else as a video, with the sound if the source is a file.
/// A video may also go to standard output or, in real time, to a virtual camera. All members throw Error.
class CopyWriter {
public:
    CopyWriter(const Destination& file, const SourceInfo& input, Subtitles subtitles = Subtitles::LeftOut);

    /// Whether the output is standard output or a virtual camera, rather than a file.
    static bool isStream(const std::filesystem::path& file) {
        return file == standardOutput || VirtualCamera::isAddress(file);
    }

    /// `pixels` are the frame's, with whatever was drawn on them.
    void write(const Frame& frame, const cv::Mat& pixels);

    /// Returns warnings about what the copy couldn't keep.
    std::vector<Error> finish() { return video_ ? video_->finish() : warnings_; }

private:
    std::filesystem::path file_;
    std::optional<PhotoWriter> photo_;
    std::optional<VideoWriter> video_;
    std::optional<VirtualCamera> camera_;
    std::optional<Clock::time_point> started_;
    bool isLive_;
    std::optional<double> origin_; ///< a live source's copy starts at its first frame
    std::vector<Error> warnings_;
};

} // namespace mien
