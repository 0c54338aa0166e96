#pragma once

#include "vision/base/destination.h"
#include "vision/base/error.h"

#include <opencv2/core.hpp>

#include <filesystem>
#include <memory>

namespace mien {

/// The output name for standard output, which gets Matroska.
constexpr const char* standardOutput = "-";

/// What becomes of a video's subtitle and data tracks, in which drones and dashcams write where they were.
enum class Subtitles { LeftOut, Kept };

/// Pads the picture to even sides and, if it then isn't of `size`, letterboxes it.
cv::Mat fittedInto(cv::Size size, const cv::Mat& pixels);

/// Writes H.264 in .mp4, .mov or .mkv, or VP9 in .webm, with each frame at its own time and no metadata.
/// All members throw Error.
class VideoWriter {
public:
    enum class Purpose {
        Copy,     ///< The file appears only when `finish` succeeds.
        Recording ///< It appears with the first frame, and whatever happens, plays to within a second of the last.
    };

    /// Copies the sound, chapters and projection of `original`, if that names a video. `original` must not be the
    /// output file.
    explicit VideoWriter(const Destination& file, const std::string& original = {}, Purpose purpose = Purpose::Copy,
                         Subtitles subtitles = Subtitles::LeftOut);
    ~VideoWriter();

    /// Whether the extension is that of a supported container.
    static bool canWrite(const std::filesystem::path& file);

    /// The first frame sets the size, rounded up to even. Frames of another size are letterboxed.
    void write(const cv::Mat& pixels, double seconds);

    /// Returns warnings about what the copy couldn't keep of the original.
    std::vector<Error> finish();

private:
    class Encoder;
    std::unique_ptr<Encoder> encoder_;
};

} // namespace mien
