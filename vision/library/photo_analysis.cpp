#include "vision/library/photo_analysis.h"

#include "vision/faces/quality.h"
#include "vision/media/opencv_io.h"
#include "vision/media/photos/photo.h"
#include "vision/pipeline/analyse.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

Clarity clarityOf(const Face& face, float certainScore) {
    // Where the landmarks failed, as on a profile or on what is no face, the crop is askew, and all such look alike.
    const Flaw flaw = flawForNaming(face);
    if (face.landmarks == averageLandmarks(face.detection) || (flaw != Flaw::None && flaw != Flaw::Turned))
        return Clarity::Poor;
    constexpr float leastGoodSize = 64;
    const int doubts =
        int{flaw == Flaw::Turned} + int{face.quality.size < leastGoodSize} + int{face.detection.score < certainScore};
    return doubts == 0 ? Clarity::Good : doubts == 1 ? Clarity::Fair : Clarity::Poor;
}

Fingerprint fingerprintOf(const cv::Mat& pixels) {
    Fingerprint fingerprint{};
    cv::Mat small;
    cv::resize(pixels, small, {16, 16}, 0, 0, cv::INTER_AREA);
    cv::cvtColor(small, cv::Mat(small.size(), CV_8U, fingerprint.data()), cv::COLOR_BGR2GRAY);
    return fingerprint;
}

std::vector<unsigned char> thumbnailOf(const Face& face) {
    cv::Mat small;
    cv::resize(face.portrait.pixels, small, {96, 96}, 0, 0, cv::INTER_AREA);
    std::vector<unsigned char> jpeg;
    openCvIo().encode(".jpg", small, jpeg, {cv::IMWRITE_JPEG_QUALITY, 65, cv::IMWRITE_JPEG_OPTIMIZE, 1});
    return jpeg;
}

} // namespace

void analyseInto(PhotoIndex::Entry& entry, const std::filesystem::path& file, const Analyzer& analyzer,
                 AnalysisSettings settings, const std::stop_token& stop) {
    // The smallest face that is looked for keeps enough pixels to be found; it is too small to be named anyway.
    constexpr double leastFacePixels = 28;
    const Photo photo = loadPhoto(file, [&](cv::Size size) {
        return SearchPolicy(settings, analyzer, size, Medium::Photo).minFace / leastFacePixels;
    });
    settings.minFace /= photo.reduction;
    IndexedPhoto& found = entry.analysed.emplace();
    found.photo = {.size = photo.pixels.size() * photo.reduction, .fingerprint = fingerprintOf(photo.pixels)};
    for (const Error& warning : photo.warnings)
        found.photo.warning += std::string(found.photo.warning.empty() ? "" : " ") + warning.what();
    const float certainScore = analyzer.detector(settings.detector, Medium::Photo).scores().certain;
    for (const Face& face : analyseStill(analyzer, {photo.pixels}, settings, stop).faces) {
        found.faces.push_back({.detection = scaled(face.detection, static_cast<float>(photo.reduction)),
                               .clarity = clarityOf(face, certainScore),
                               .numbers = AlbumFace::numbersOf(face.descriptors)});
        entry.thumbnails.push_back(thumbnailOf(face));
    }
}

} // namespace mien
