#include "vision/library/photo_analysis.h"

#include "vision/base/limits.h"
#include "vision/faces/quality.h"
#include "vision/media/digest.h"
#include "vision/media/opencv_io.h"
#include "vision/media/video/frame_reader.h"
#include "vision/media/video/video.h"
#include "vision/pipeline/analyse.h"
#include "vision/recognition/naming.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

Clarity clarityOf(const Face& face, float certainScore) {
    // Where the landmarks failed, as on a profile or a false detection, the crop is askew, and such crops all match.
    const Flaw flaw = flawForNaming(face);
    // Smooth skin, as a child's, has little coarse detail. Beside enough fine detail, that is only a doubt.
    const bool isOnlySmooth =
        flaw == Flaw::Blurred && face.quality.sharpness >= 0.3F && face.quality.structure >= 0.25F;
    const bool isDoubtful = flaw == Flaw::Turned || isOnlySmooth;
    if (face.landmarks == averageLandmarks(face.detection) || (flaw != Flaw::None && !isDoubtful))
        return Clarity::Poor;
    constexpr float leastGoodSize = 64;
    const int doubts =
        int{isDoubtful} + int{face.quality.size < leastGoodSize} + int{face.detection.score < certainScore};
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

std::string joinedText(const std::vector<Error>& warnings) {
    std::string text;
    for (const Error& warning : warnings)
        text += std::string(text.empty() ? "" : " ") + warning.what();
    return text;
}

/// One person in a video, from when they are seen until they have been away for a while.
struct VideoAppearance {
    static constexpr double longestAbsence = 10;

    AlbumFace face; ///< the first of the clearest views
    std::vector<unsigned char> thumbnail;
    Descriptors descriptors;
    double lastSeen;
};

/// Adds a frame's view of a face to the appearance that it continues, or starts one.
void noteView(std::vector<VideoAppearance>& appearances, const Face& face, Clarity clarity, double seconds) {
    VideoAppearance* same = nullptr;
    float bestMargin = 0;
    for (VideoAppearance& one : appearances) {
        if (one.lastSeen == seconds || seconds - one.lastSeen > VideoAppearance::longestAbsence)
            continue;
        if (const float margin = compareFaces(one.descriptors, face.descriptors, Strictness::Strict).margin;
            margin >= bestMargin)
            std::tie(same, bestMargin) = std::pair(&one, margin);
    }
    if (!same || clarity > same->face.clarity)
        *(same = same ? same : &appearances.emplace_back()) = {{.detection = face.detection,
                                                                .clarity = clarity,
                                                                .numbers = AlbumFace::numbersOf(face.descriptors),
                                                                .seconds = seconds},
                                                               thumbnailOf(face),
                                                               face.descriptors,
                                                               seconds};
    same->lastSeen = seconds;
}

} // namespace

Face describedAgain(const AlbumFace& stored, const Picture& picture, int reduction, const Analyzer& analyzer) {
    Face face;
    face.detection = scaled(stored.detection, 1 / static_cast<float>(reduction));
    analyzer.analyseFace(picture, face, {Analysis::Recognition});
    return face;
}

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
    for (const Picture picture(photo_.pixels); AlbumFace & stored : faces)
        stored.numbers = AlbumFace::numbersOf(describedAgain(stored, picture, photo_.reduction, analyzer_).descriptors);
    return faces;
}

PhotoIndex::DrawnFace ScannedPhoto::faceAt(const cv::Rect2f& fractions) const {
    const Picture picture(photo_.pixels);
    const cv::Rect2f box = boxOfFractions(fractions, photo_.pixels.size());
    const auto at = [&](float across, float down) {
        return box.tl() + cv::Point2f(across * box.width, down * box.height);
    };
    Face face;
    face.detection = {box, 0, {at(0.3F, 0.4F), at(0.7F, 0.4F), at(0.5F, 0.58F), at(0.35F, 0.76F), at(0.65F, 0.76F)}};

    // Enlarged and alone, a face is often found after all.
    constexpr int side = 240;
    Square around = squareAround(box);
    around.side *= 2;
    const auto inPhoto = [&](cv::Point2f point) { return around.at(point.x / side, point.y / side); };
    for (const Face& found : analyzer_.analyse(picture.crop(around, side), {{}, settings_.detector})) {
        if (face.detection.score > 0 ||
            !markOneFace(box, {inPhoto(found.detection.box.tl()), inPhoto(found.detection.box.br())}))
            continue;
        face.detection = {{inPhoto(found.detection.box.tl()), inPhoto(found.detection.box.br())},
                          found.detection.score};
        std::ranges::transform(found.detection.points, face.detection.points.begin(), inPhoto);
    }
    analyzer_.analyseFace(picture, face, {Analysis::Recognition});
    return {{.detection = scaled(face.detection, static_cast<float>(photo_.reduction)),
             .clarity = face.detection.score > 0 ? clarityOf(face, INFINITY) : Clarity::Poor,
             .numbers = AlbumFace::numbersOf(face.descriptors),
             .isDrawn = true},
            thumbnailOf(face)};
}

void ScannedPhoto::analyseInto(PhotoIndex::Entry& entry, const std::stop_token& stop) const {
    IndexedPhoto& found = entry.analysed.emplace();
    found.photo = {.size = photo_.pixels.size() * photo_.reduction,
                   .fingerprint = fingerprintOf(photo_.pixels),
                   .warning = joinedText(photo_.warnings)};
    const float certainScore = analyzer_.detector(settings_.detector, Medium::Photo).scores().certain;
    for (const Face& face : analyseStill(analyzer_, {photo_.pixels}, settings_, stop).faces) {
        found.faces.push_back({.detection = scaled(face.detection, static_cast<float>(photo_.reduction)),
                               .clarity = clarityOf(face, certainScore),
                               .numbers = AlbumFace::numbersOf(face.descriptors)});
        entry.thumbnails.push_back(thumbnailOf(face));
    }
}

void analyseVideoInto(PhotoIndex::Entry& entry, const std::filesystem::path& file, const Analyzer& analyzer,
                      const AnalysisSettings& settings, const std::stop_token& stop) {
    constexpr double secondsBetweenLooks = 0.5;
    const std::unique_ptr<Source> video = openVideo(file, secondsBetweenLooks);
    const float certainScore = analyzer.detector(settings.detector, Medium::Photo).scores().certain;
    IndexedPhoto found{{.isVideo = true}, {}};
    std::vector<VideoAppearance> appearances;
    std::vector<Error> warnings;
    try {
        while (const std::optional<Frame> frame = video->read(stop)) {
            if (found.photo.size.empty())
                std::tie(found.photo.size, found.photo.fingerprint) =
                    std::pair(frame->pixels.size(), fingerprintOf(frame->pixels));
            // A face that is smaller could not be named, so it isn't looked for.
            AnalysisSettings search = settings;
            if (search.minFace == 0)
                search.minFace = std::max(32, std::min(frame->pixels.rows, frame->pixels.cols) / 30);
            for (const Face& face : analyseStill(analyzer, *frame, search, stop).faces)
                if (const Clarity clarity = clarityOf(face, certainScore); clarity != Clarity::Poor)
                    noteView(appearances, face, clarity, frame->seconds);
            if (std::ssize(appearances) >= limits::appearances)
                throw IncompleteVideo(
                    "%1 was searched only up to %2 s, where it reaches the limit of %3 appearances.",
                    {file, std::to_string(std::lround(frame->seconds)), std::to_string(limits::appearances)});
        }
    } catch (const IncompleteVideo& damage) {
        if (found.photo.size.empty())
            throw;
        warnings.push_back(damage);
    }
    Progress{.stop = stop}.throwIfCancelled();
    std::ranges::copy(video->warnings(), std::back_inserter(warnings));
    found.photo.warning = joinedText(warnings);
    for (VideoAppearance& one : appearances) {
        found.faces.push_back(std::move(one.face));
        entry.thumbnails.push_back(std::move(one.thumbnail));
    }
    entry.analysed = std::move(found);
}

std::vector<AlbumFace> redescribedInVideo(std::vector<AlbumFace> faces, const std::filesystem::path& file,
                                          const Analyzer& analyzer) {
    for (FrameReader reader(file); AlbumFace & stored : faces)
        stored.numbers = AlbumFace::numbersOf(
            describedAgain(stored, Picture(reader.at(stored.seconds).pixels), 1, analyzer).descriptors);
    return faces;
}

} // namespace mien
