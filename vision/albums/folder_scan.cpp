#include "vision/albums/folder_scan.h"

#include "vision/background_work.h"
#include "vision/digest.h"
#include "vision/faces/quality.h"
#include "vision/opencv_io.h"
#include "vision/pipeline/analyse.h"
#include "vision/sources/folders.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Its size and time, which unlike its inode outlast a disk's being plugged in again.
std::string stampOfPhoto(const fs::path& file) {
    std::error_code error;
    return std::to_string(fs::file_size(file, error)) + ' ' +
           std::to_string(fs::last_write_time(file, error).time_since_epoch().count());
}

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

void analyseInto(PhotoIndex::Entry& entry, const fs::path& file, const Analyzer& analyzer, AnalysisSettings settings,
                 const std::stop_token& stop) {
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

} // namespace

ScanReport scanFolder(PhotoIndex& index, const Analyzer& analyzer, const AnalysisSettings& settings,
                      const std::stop_token& stop, const ScanProgress& onProgress) {
    // A disk that isn't mounted must not empty the index.
    const fs::path& folder = index.folder();
    if (std::error_code error; fs::directory_iterator(folder, error) == fs::directory_iterator() && error)
        throw Error("The folder %1 can't be read: %2.", {folder, error.message()});
    const FolderListing listing = photosBelow(folder, stop);
    if (listing.files.empty())
        throw listing.passedOver.value_or(Error("%1 has no photos.", {folder}));

    const AnalysisSettings search{
        .analyses = {Analysis::Recognition}, .detector = settings.detector, .minFace = settings.minFace};
    std::map<std::string, std::string> gone = index.stamps();
    std::vector<PhotoIndex::Entry> due;
    for (const fs::path& file : listing.files) {
        PhotoIndex::Entry entry{file.lexically_relative(folder), stampOfPhoto(file), {}};
        if (const auto known = gone.extract(entry.path); !known || known.mapped() != entry.stamp)
            due.push_back(std::move(entry));
    }

    ScanReport report{.files = listing.files.size(), .passedOver = listing.passedOver};
    std::mutex mutex;
    std::map<std::string, Error> failures;
    std::vector<PhotoIndex::Entry> unstored;
    Clock::time_point stored = Clock::now();
    std::size_t done = 0;
    const auto scan = [&](std::size_t next) {
        PhotoIndex::Entry entry = std::move(due[next]);
        const fs::path file = folder / entry.path;
        std::optional<Error> failure;
        try {
            entry.content = digestOfFile(file, {.stop = stop});
            if (!index.hasContent(entry.content))
                analyseInto(entry, file, analyzer, search, stop);
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& exception) {
            failure = Error::naming(file, exception);
        }
        const std::lock_guard lock(mutex);
        if (failure) {
            failures.emplace(entry.path, *failure);
        } else {
            report.analysed += entry.analysed ? 1 : 0;
            unstored.push_back(std::move(entry));
        }
        if (Clock::now() - stored > 1s) {
            index.store(std::exchange(unstored, {}));
            stored = Clock::now();
        }
        if (onProgress)
            onProgress(++done, due.size());
    };
    try {
        forEachInBackground(due.size(), stop, scan);
    } catch (const Cancelled&) {
        index.store(unstored);
        throw;
    }
    index.store(unstored);

    // What can't be read now may be readable again, so it keeps its faces and their corrections.
    for (const auto& [path, failure] : failures) {
        report.unreadable.push_back(failure);
        gone.erase(gone.lower_bound(path + '/'), gone.lower_bound(path + char{'/' + 1}));
    }
    std::vector<std::string> paths;
    paths.reserve(gone.size());
    for (const auto& [path, stamp] : gone)
        paths.push_back(path);
    index.removeFiles(paths);
    return report;
}

} // namespace mien
