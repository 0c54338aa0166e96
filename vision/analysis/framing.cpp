#include "vision/analysis/framing.h"

#include "vision/base/csv.h"
#include "vision/base/error.h"

#include <opencv2/imgproc.hpp>

#include <sstream>

namespace mien {
namespace {

/// Reads two numbers with `separator` between them.
bool readPair(std::istream& text, char separator, cv::Point2f& pair) {
    char between = 0;
    return text >> pair.x >> between >> pair.y && between == separator;
}

bool isUsedUp(std::istream& text) {
    return (text >> std::ws).eof();
}

int quarterTurnsFrom(const std::string& rotation) {
    for (int quarters = 0; quarters < 4; ++quarters)
        if (rotation.empty() || rotation == std::to_string(90 * quarters))
            return quarters;
    throw Error("The rotation \"%1\" is not 0, 90, 180 or 270.", {rotation});
}

double aspectFrom(const std::string& aspect) {
    if (aspect.empty())
        return 0;
    std::istringstream text(aspect);
    cv::Point2f sides;
    if (!readPair(text, ':', sides) || !isUsedUp(text) || sides.y <= 0 || sides.x > 4 * sides.y ||
        sides.y > 4 * sides.x)
        throw Error("The aspect \"%1\" is not a width and a height such as 16:9, from 1:4 to 4:1.", {aspect});
    return double{sides.x} / sides.y;
}

Framing::Zone zoneFrom(const std::string& corners) {
    Framing::Zone zone;
    bool isValid = true;
    for (std::istringstream text(corners); isValid && !isUsedUp(text);) {
        cv::Point2f& corner = zone.emplace_back();
        isValid = readPair(text, ',', corner) && std::min(corner.x, corner.y) >= 0 &&
                  std::max(corner.x, corner.y) <= 1 && zone.size() <= Framing::mostCorners;
    }
    // By its hull, since the two halves of an outline that crosses itself may cancel out.
    Framing::Zone hull;
    if (isValid && zone.size() >= 3)
        cv::convexHull(zone, hull);
    if (hull.empty() || cv::contourArea(hull) < 1e-4)
        throw Error("The zone \"%1\" needs 3 to %2 corners around an area, each as X,Y from 0 to 1.",
                    {corners, std::to_string(Framing::mostCorners)});
    return zone;
}

} // namespace

Framing Framing::from(const Text& text) {
    Framing framing{quarterTurnsFrom(text.rotation), aspectFrom(text.aspect)};
    std::istringstream zones(text.zones);
    // Not at semicolons, which begin a comment in the settings file.
    for (std::string corners; std::getline(zones >> std::ws, corners, '|');) {
        if (framing.zones.size() == mostZones)
            throw Error("A camera has at most %1 zones.", {std::to_string(mostZones)});
        framing.zones.push_back(zoneFrom(corners));
    }
    return framing;
}

std::string Framing::textOf(const std::vector<Zone>& zones) {
    std::string text;
    for (const Zone& zone : zones) {
        for (const cv::Point2f& corner : zone)
            text.append(csvNumber(corner.x, 3)).append(",").append(csvNumber(corner.y, 3)).append(" ");
        text.replace(text.size() - 1, 1, &zone == &zones.back() ? "" : " | ");
    }
    return text;
}

cv::Mat Framing::applyTo(const cv::Mat& pixels) const {
    cv::Mat stretched = pixels;
    if (aspect > 0) {
        // Only ever stretched, so that no detail is lost.
        const cv::Size size(std::max(pixels.cols, cvRound(pixels.rows * aspect)),
                            std::max(pixels.rows, cvRound(pixels.cols / aspect)));
        if (size != pixels.size())
            cv::resize(pixels, stretched = cv::Mat(), size);
    }
    if (quarterTurns == 0)
        return stretched;
    constexpr std::array rotations{cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_COUNTERCLOCKWISE};
    cv::Mat turned;
    cv::rotate(stretched, turned, rotations.at(quarterTurns - 1));
    return turned;
}

bool Framing::includes(const cv::Rect2f& face, cv::Size picture) const {
    // Clamped, since the middle of a face at the edge may lie outside the picture.
    const cv::Point2f middle(std::clamp((face.x + face.width / 2) / static_cast<float>(picture.width), 0.0F, 1.0F),
                             std::clamp((face.y + face.height / 2) / static_cast<float>(picture.height), 0.0F, 1.0F));
    return zones.empty() ||
           std::ranges::any_of(zones, [&](const Zone& zone) { return cv::pointPolygonTest(zone, middle, false) >= 0; });
}

cv::Rect2f Framing::bounds(cv::Size picture) const {
    const cv::Size2f size(picture);
    if (zones.empty())
        return {{}, size};
    Zone corners;
    for (const Zone& zone : zones)
        for (const cv::Point2f& corner : zone)
            corners.emplace_back(corner.x * size.width, corner.y * size.height);
    return cv::boundingRect(corners);
}

void Framing::turn(int quarters) {
    for (int step = 0; step < (quarters & 3); ++step) {
        quarterTurns = (quarterTurns + 1) % 4;
        for (Zone& zone : zones)
            for (cv::Point2f& corner : zone)
                corner = {1 - corner.y, corner.x};
    }
}

} // namespace mien
