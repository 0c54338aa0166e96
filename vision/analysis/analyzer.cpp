#include "vision/analysis/analyzer.h"

#include "models/networks.h"
#include "vision/base/locations.h"
#include "vision/detection/head_detector.h"
#include "vision/faces/pose.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for_each.h>

namespace mien {

std::optional<Error> noticeOfBasicBuild() {
    try {
        if (Networks::hasPack(dataFolder() / "weights"))
            return std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt; // all the weights are missing, and loading them reports that
    }
    return Error("This is a basic build without YuNet, the head detector, the wide MobileFaceNet and the mesh, so it "
                 "finds and names fewer faces, measures no movements, and tells no print from a person; "
                 "for a full one, run \"cmake --preset release -DMIEN_PACK=ON\" while online, and build again.");
}

struct Analyzer::Parts {
    explicit Parts(const AnalyzerOptions& options)
        : networks(dataFolder() / "weights", options.expressionModel, bestKernels(options.precision)),
          arena(options.cores > 0 ? options.cores : tbb::info::default_concurrency(), 0) {}

    Networks networks;
    WorkspacePool workspaces;
    std::unique_ptr<HeadDetector> heads =
        networks.pack ? std::make_unique<HeadDetector>(networks.pack->heads, workspaces) : nullptr;
    std::map<std::string, std::unique_ptr<FaceDetector>> detectors;
    std::map<const FaceDetector*, std::unique_ptr<FaceDetector>> allRoundDetectors;
    // TBB leaves one core to a thread that waits on a graph, but such a thread spins ten times as long as a worker
    // when idle. So the arena gets a worker for every core instead.
    tbb::global_control workers{tbb::global_control::max_allowed_parallelism,
                                static_cast<std::size_t>(tbb::info::default_concurrency()) + 1};
    tbb::task_arena arena;
};

Analyzer::Analyzer(const AnalyzerOptions& options)
    : parts_(std::make_shared<Parts>(options)), recognition_(options.recognition) {
    for (const FaceAnalysis* analysis : faceAnalyses)
        if (analysis->fields)
            std::ranges::copy(analysis->fields(*this), std::back_inserter(fields_));
    std::ranges::stable_sort(fields_, {}, &Field::analysis);
    const FaceDetector& mtcnn = addDetector("mtcnn", makeMtcnnDetector(networks(), parts_->workspaces));
    if (networks().pack)
        addDetector("both",
                    makePairedDetector(addDetector("yunet", makeYuNetDetector(networks(), parts_->workspaces)), mtcnn));
}

Analyzer Analyzer::forBackground() const {
    Analyzer same = *this;
    same.isForBackground_ = true;
    return same;
}

const Networks& Analyzer::networks() const {
    return parts_->networks;
}

const FaceDetector& Analyzer::detector(const std::string& name, Medium medium) const {
    const auto found = parts_->detectors.find(name.empty() && medium == Medium::Photo ? "both" : name);
    return found == parts_->detectors.end() ? *parts_->detectors.at("mtcnn") : *found->second;
}

const FaceDetector& Analyzer::addDetector(const std::string& name, std::unique_ptr<FaceDetector> detector) {
    const FaceDetector& added = *parts_->detectors.emplace(name, std::move(detector)).first->second;
    parts_->allRoundDetectors[&added] = makeAllRoundDetector(added, parts_->heads.get());
    return added;
}

const FaceDetector& Analyzer::hidingDetector(const std::string& name) const {
    return *parts_->allRoundDetectors.at(&detector(name, Medium::Photo));
}

int Analyzer::cores() const {
    return parts_->arena.max_concurrency();
}

void Analyzer::inArena(const std::function<void()>& work) const {
    isForBackground_ ? work() : parts_->arena.execute(work);
}

void Analyzer::locate(const Picture& picture, Face& face, const Landmarks* guess) const {
    face.landmarks = findLandmarks(networks(), picture, face.detection, guess, *parts_->workspaces.lease());
    face.pose = estimatePose(*face.landmarks);
}

void Analyzer::run(const FaceAnalysis& analysis, const Picture& picture, Face& face) const {
    analysis.run(*this, picture, face, *parts_->workspaces.lease());
}

void Analyzer::analyseFace(const Picture& picture, Face& face, Analyses analyses,
                           const AnalysisSettings& settings) const {
    if (!analyses.empty())
        locate(picture, face);
    for (const FaceAnalysis* analysis : faceAnalyses)
        if (analyses.runs(analysis->id))
            settings.analyzerFor(analysis->id, *this).run(*analysis, picture, face);
}

std::vector<Face> Analyzer::analyse(const cv::Mat& pixels, const AnalysisSettings& settings) const {
    const Picture picture(pixels);
    const SearchPolicy policy(settings, *this, picture.size(), Medium::Photo);
    std::vector<Face> faces;
    inArena([&] {
        for (const Detection& detection : policy.detector->searchStill(picture, policy.minFace, policy.sensitivity))
            faces.emplace_back().detection = detection;
        std::ranges::stable_sort(faces, std::greater(), [](const Face& face) { return face.detection.box.area(); });
        tbb::parallel_for_each(faces, [&](Face& face) {
            // Hiding finds hundreds of faces in a crowd that are too faint or small to be told apart.
            constexpr float tiny = 20;
            const Detection& found = face.detection;
            if (!settings.forHiding || (found.score >= policy.detector->scores().face && found.box.height >= tiny))
                analyseFace(picture, face, policy.analyses, settings);
        });
    });
    return faces;
}

} // namespace mien
