#include "vision/gallery/enrolment/sample_upgrade.h"

#include "vision/base/clock.h"
#include "vision/base/log.h"
#include "vision/gallery/enrolment/samples.h"

namespace mien {
namespace {

/// Returns false if the crop can't be decoded.
bool describeCrop(const Analyzer& analyzer, Sample& sample) {
    const cv::Mat pixels = pixelsOf(sample);
    if (pixels.empty())
        return false;
    const Picture picture(pixels);
    Face face;
    face.landmarks = sample.points;
    if (!face.landmarks) {
        face.detection = detectionInChip();
        const Landmarks guess = averageLandmarks(face.detection);
        analyzer.locate(picture, face, &guess);
    }
    analyzer.run(recognitionAnalysis, picture, face);
    sample.descriptors = std::move(face.descriptors);
    return true;
}

} // namespace

int upgradeSamples(const Analyzer& analyzer, GalleryWatcher& gallery, int most, const Progress& progress) {
    const std::shared_ptr<const GalleryState> state = gallery.state();
    const int total = std::min(most, state->samplesToUpgrade);
    // Each store makes every running Mien load the gallery again, which takes longer the larger it is.
    const int batchSize = std::clamp(static_cast<int>(state->people.size() / 10), 50, 1000);
    int tried = 0;
    int completed = 0;
    bool hasStrangers = false;
    for (std::int64_t last = 0; tried < total && !progress.stop.stop_requested();) {
        // The strangers are few, and come last.
        const auto readBatch = [&](const Gallery& file) {
            const std::vector<OwnedSample> samples = file.people.incomplete(last, std::min(batchSize, total - tried));
            return samples.empty() && !std::exchange(hasStrangers, true) ? file.strangers.incomplete() : samples;
        };
        const std::vector<OwnedSample> batch = gallery.use(Access::Read, readBatch, progress.stop);
        if (batch.empty())
            break;
        std::vector<OwnedSample> described;
        for (OwnedSample owned : batch) {
            last = owned.person ? owned.sample.id : last;
            if (!progress.stop.stop_requested() && describeCrop(analyzer, owned.sample))
                described.push_back(std::move(owned));
            progress.report(std::min(static_cast<double>(++tried) / total, 1.0));
        }
        if (!described.empty())
            gallery.use(
                Access::Amend, [&](Gallery& file) { file.addDescriptors(described); }, progress.stop);
        completed += static_cast<int>(described.size());
    }
    return completed;
}

std::jthread keepSamplesUpgraded(const Analyzer& analyzer, GalleryWatcher& gallery) {
    // What failed is tried again only once the gallery has changed.
    const auto upgrade = [&, tried = std::weak_ptr<const GalleryState>()](const std::stop_token& stop) mutable {
        if (tried.lock() == gallery.state())
            return;
        tried = gallery.state();
        try {
            upgradeSamples(analyzer, gallery, INT_MAX, {.stop = stop});
        } catch (const std::exception& exception) {
            logEvent("gallery", Error::from(exception).pattern());
        }
    };
    return startTicker(std::chrono::milliseconds(500), upgrade);
}

} // namespace mien
