#pragma once

#include "vision/base/destination.h"
#include "vision/base/error.h"

#include <opencv2/core.hpp>

#include <filesystem>
#include <memory>

namespace mien {

/// In the place of a video's name. It is then Matroska.
constexpr const char* standardOutput = "-";

/// What becomes of a video's subtitle and data tracks, in which drones and dashcams write where they were.
enum class Subtitles { LeftOut, Kept };

/// The picture, rounded up to an even size, between black bars if it isn't of this one.
cv::Mat fittedInto(cv::Size size, const cv::Mat& pixels);

/// Writes H.264 in .mp4, .mov or .mkv, or VP9 in .webm, with each frame at its own time and no metadata.
/// All members throw Error.
class VideoWriter {
public:
    enum class Purpose {
        Copy,     ///< The file appears only when `finish` succeeds.
        Recording ///< It appears with the first frame, and whatever happens, plays to within a second of the last.
    };

    /// Takes along the sound of `original`, if that names a video. It can't be the output.
    explicit VideoWriter(const Destination& file, const std::string& original = {}, Purpose purpose = Purpose::Copy,
                         Subtitles subtitles = Subtitles::LeftOut);
    ~VideoWriter();

    /// Going by its name.
    static bool canWrite(const std::filesystem::path& file);

    /// The first frame sets the size, rounded up to even. One of another size is fitted into it, between black bars.
    void write(const cv::Mat& pixels, double seconds);

    /// Returns what it couldn't keep of the original.
    std::vector<Error> finish();

private:
    class Encoder;
    std::unique_ptr<Encoder> encoder_;
};

} // namespace mien
