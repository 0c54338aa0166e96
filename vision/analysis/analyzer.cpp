#include "vision/analysis/analyzer.h"

#include "models/networks.h"
#include "vision/analysis/landmarks.h"
#include "vision/locations.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for_each.h>

namespace mien {

struct Analyzer::Parts {
    explicit Parts(const AnalyzerOptions& options)
        : networks(dataFolder() / "weights", options.expressionModel, bestKernels(options.precision)),
          arena(options.cores > 0 ? options.cores : tbb::info::default_concurrency(), 0) {}

    Networks networks;
    WorkspacePool workspaces;
    std::unique_ptr<FaceDetector> mtcnn = makeMtcnnDetector(networks, workspaces);
    // TBB leaves one core to a thread that waits on a graph, but such a thread spins ten times as long as a worker
    // when idle. So the arena gets a worker for every core instead.
    tbb::global_control workers{tbb::global_control::max_allowed_parallelism,
                                static_cast<std::size_t>(tbb::info::default_concurrency()) + 1};
    tbb::task_arena arena;
};

Analyzer::Analyzer(const AnalyzerOptions& options) : parts_(std::make_unique<Parts>(options)) {}

Analyzer::~Analyzer() = default;

const Networks& Analyzer::networks() const {
    return parts_->networks;
}

const std::vector<std::string>& Analyzer::expressionLabels() const {
    return networks().expressionLabels();
}

const FaceDetector& Analyzer::detector() const {
    return *parts_->mtcnn;
}

int Analyzer::cores() const {
    return parts_->arena.max_concurrency();
}

void Analyzer::inArena(const std::function<void()>& work) const {
    parts_->arena.execute(work);
}

void Analyzer::locate(const Picture& picture, Face& face, const Landmarks* guess) const {
    face.landmarks = findLandmarks(networks(), picture, face.detection, guess, *parts_->workspaces.lease());
    face.pose = estimatePose(*face.landmarks);
}

void Analyzer::run(const FaceAnalysis& analysis, const Picture& picture, Face& face) const {
    analysis.run(networks(), picture, face, *parts_->workspaces.lease());
}

void Analyzer::analyseFace(const Picture& picture, Face& face, Analyses analyses) const {
    if (!analyses.empty())
        locate(picture, face);
    for (const FaceAnalysis* analysis : faceAnalyses)
        if (analyses.has(analysis->id))
            run(*analysis, picture, face);
}

std::vector<Face> Analyzer::analyse(const cv::Mat& pixels, const AnalysisSettings& settings) const {
    const Picture picture(pixels);
    const SearchPolicy policy(settings, detector(), picture.size(), Medium::Photo);
    std::vector<Face> faces;
    inArena([&] {
        const std::vector<Detection> found =
            policy.detector->search(picture, policy.detector->plan(picture.size(), policy.minFace), policy.sensitivity);
        requireFewEnough(found);
        for (const Detection& detection : found)
            faces.emplace_back().detection = detection;
        std::ranges::stable_sort(faces, std::greater(), [](const Face& face) { return face.detection.box.area(); });
        tbb::parallel_for_each(faces, [&](Face& face) { analyseFace(picture, face, policy.analyses); });
    });
    return faces;
}

} // namespace mien
