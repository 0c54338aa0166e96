#include "vision/library/photo_analysis.h"

#include "vision/faces/quality.h"
#include "vision/media/digest.h"
#include "vision/media/opencv_io.h"
#include "vision/pipeline/analyse.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

Clarity clarityOf(const Face& face, float certainScore) {
    // Where the landmarks failed, as on a profile or a false detection, the crop is askew, and such crops all match.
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

ScannedPhoto::ScannedPhoto(const std::filesystem::path& file, const Analyzer& analyzer, AnalysisSettings settings)
    : analyzer_(analyzer), settings_(std::move(settings)) {
    // The smallest face that is looked for keeps enough pixels to be found; it is too small to be named anyway.
    constexpr double leastFacePixels = 28;
    photo_ = loadPhoto(file, [&](cv::Size size) {
        return SearchPolicy(settings_, analyzer, size, Medium::Photo).minFace / leastFacePixels;
    });
    settings_.minFace /= photo_.reduction;
}

std::string ScannedPhoto::pixelDigest() const {
    const cv::Mat pixels = photo_.pixels.isContinuous() ? photo_.pixels : photo_.pixels.clone();
    return cv::format("%d/%d ", pixels.cols, photo_.reduction) +
           digestOf(std::span(pixels.data, pixels.total() * pixels.elemSize()));
}

std::vector<AlbumFace> ScannedPhoto::redescribed(std::vector<AlbumFace> faces) const {
    for (const Picture picture(photo_.pixels); AlbumFace & stored : faces) {
        Face face;
        face.detection = scaled(stored.detection, 1 / static_cast<float>(photo_.reduction));
        analyzer_.analyseFace(picture, face, {Analysis::Recognition});
        stored.numbers = AlbumFace::numbersOf(face.descriptors);
    }
    return faces;
}

void ScannedPhoto::analyseInto(PhotoIndex::Entry& entry, const std::stop_token& stop) const {
    IndexedPhoto& found = entry.analysed.emplace();
    found.photo = {.size = photo_.pixels.size() * photo_.reduction, .fingerprint = fingerprintOf(photo_.pixels)};
    for (const Error& warning : photo_.warnings)
        found.photo.warning += std::string(found.photo.warning.empty() ? "" : " ") + warning.what();
    const float certainScore = analyzer_.detector(settings_.detector, Medium::Photo).scores().certain;
    for (const Face& face : analyseStill(analyzer_, {photo_.pixels}, settings_, stop).faces) {
        found.faces.push_back({.detection = scaled(face.detection, static_cast<float>(photo_.reduction)),
                               .clarity = clarityOf(face, certainScore),
                               .numbers = AlbumFace::numbersOf(face.descriptors)});
        entry.thumbnails.push_back(thumbnailOf(face));
    }
}

} // namespace mien
