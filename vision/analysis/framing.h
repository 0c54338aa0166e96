#pragma once

#include <opencv2/core.hpp>

#include <string>
#include <vector>

namespace mien {

/// How a camera's picture is put right, and where in it people count.
struct Framing {
    static constexpr std::size_t mostZones = 16;
    static constexpr std::size_t mostCorners = 32;

    /// A polygon, in fractions of the turned picture's width and height.
    using Zone = std::vector<cv::Point2f>;

    /// As the settings file and the command line have it. An empty part changes nothing.
    struct Text {
        std::string rotation = {}; ///< degrees clockwise
        std::string aspect = {};   ///< such as "16:9"
        std::string zones = {};    ///< such as "0,0 0.5,0 0.5,1 | 0.8,0 1,0 1,1"

        bool operator==(const Text&) const = default;
    };

    /// Throws Error, which names the part at fault.
    static Framing from(const Text& text);
    static std::string textOf(const std::vector<Zone>& zones);

    int quarterTurns = 0;         ///< clockwise
    double aspect = 0;            ///< the true width over height of the picture as it is sent; 0 if it is right
    std::vector<Zone> zones = {}; ///< none for the whole picture

    cv::Mat applyTo(const cv::Mat& pixels) const;
    /// Whether the middle of a face's box is in a zone.
    bool includes(const cv::Rect2f& face, cv::Size picture) const;
    /// The box around all zones, in pixels.
    cv::Rect2f bounds(cv::Size picture) const;
    /// Turns the picture further, with its zones.
    void turn(int quarters);

    bool operator==(const Framing&) const = default;
};

} // namespace mien
