#pragma once

#include "vision/error.h"

#include <opencv2/core.hpp>

#include <filesystem>
#include <memory>

namespace mien {

/// Writes H.264 in .mp4, .mov or .mkv, or VP9 in .webm, with each frame at its own time and no metadata.
/// The file appears only when `finish` succeeds. All members throw Error.
class VideoWriter {
public:
    enum class Effort { Thorough, RealTime };

    /// Copies the sound of `soundFrom`, if that names a video file with some. That file can't be the output.
    explicit VideoWriter(const std::filesystem::path& file, const std::filesystem::path& soundFrom = {},
                         Effort effort = Effort::Thorough);
    ~VideoWriter();

    /// Whether there is sound that this kind of file can't hold, and no `ffmpeg` program to convert it.
    bool dropsSound() const;

    /// The first frame sets the size, rounded up to even; a frame of another size is scaled to it.
    void write(const cv::Mat& pixels, double seconds);
    void finish();

private:
    class Encoder;
    std::unique_ptr<Encoder> encoder_;
};

} // namespace mien
