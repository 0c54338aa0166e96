#include "vision/pipeline/pipeline.h"

#include "vision/tracking/search_planner.h"
#include "vision/tracking/track_memory.h"

#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/info.h>

#include <condition_variable>

namespace mien {
namespace {

namespace flow = tbb::flow;

/// A frame on its way through the graph.
struct Job {
    FrameResult result;
    std::vector<SearchTile> tiles;
    std::optional<Picture> picture;
    std::vector<Detection> found;
    std::vector<Sighting> sightings;
    std::atomic<int> unfinished = 1;
    std::atomic<bool> failed = false;

    /// A failed frame travels on with its error: a gap would strand every later frame at the next sequencer.
    template <typename Step>
    void attempt(Step step) {
        try {
            if (!failed)
                step();
        } catch (const std::exception& exception) {
            if (!failed.exchange(true))
                result.error = Error::from(exception);
        }
    }
};

using JobPtr = std::shared_ptr<Job>;

struct FaceTask {
    JobPtr job;
    Face* face = nullptr;
};

constexpr auto orderOf = [](const JobPtr& job) -> std::size_t { return job->result.index; };

/// The graph's nodes and the state that they carry from frame to frame.
class Nodes {
public:
    Nodes(const Analyzer& analyzer, std::function<void(FrameResult)> publish)
        : analyzer_(analyzer), follower_(analyzer), publish_(std::move(publish)) {
        flow::make_edge(search_, searched_);
        flow::make_edge(searched_, follow_);
        flow::make_edge(analysed_, identify_);
    }

    flow::graph& graph() { return graph_; }
    void start(const JobPtr& job) { search_.try_put(job); }

private:
    JobPtr search(const JobPtr& job) const {
        job->attempt([&] {
            const Picture& picture = job->picture.emplace(job->result.frame.pixels);
            job->found = analyzer_.detector().search(picture, job->tiles, job->result.settings.thresholds());
        });
        return job;
    }

    void follow(const JobPtr& job) {
        job->attempt([&] {
            // Isolated, or while it waits for its faces this thread could take on another frame's long search.
            Follower::Result followed = tbb::this_task_arena::isolate([&] {
                return follower_.follow(job->picture.value(), job->result.frame.seconds, job->found,
                                        job->result.settings.analyses, job->result.settings.everyFrame);
            });
            job->sightings = std::move(followed.sightings);
            job->result.doubtful = std::move(followed.doubtful);
        });
        for (Sighting& sighting : job->sightings) {
            const auto dispatch = [&](bool due, flow::function_node<FaceTask>& node) {
                if (due) {
                    ++job->unfinished;
                    node.try_put({job, &sighting.face});
                }
            };
            dispatch(sighting.due.expression, expression_);
            dispatch(sighting.due.ageGender, ageGender_);
            dispatch(sighting.due.descriptor, describe_);
        }
        finishOne(job);
    }

    flow::function_node<FaceTask> faceNode(void (Analyzer::*step)(const Picture&, Face&) const) {
        return {graph_, flow::unlimited, [this, step](const FaceTask& task) {
                    task.job->attempt([&] { (analyzer_.*step)(task.job->picture.value(), *task.face); });
                    finishOne(task.job);
                }};
    }

    void finishOne(const JobPtr& job) {
        if (--job->unfinished == 0)
            analysed_.try_put(job);
    }

    void identify(const JobPtr& job) {
        const AnalysisSettings& settings = job->result.settings;
        job->attempt([&] {
            job->result.faces = memory_.update(std::move(job->sightings), job->result.frame.seconds, settings.analyses,
                                               settings.matcher, settings.strictness);
        });
        job->picture.reset(); // a sequencer's slot keeps the job until it is next used
        publish_(std::move(job->result));
    }

    const Analyzer& analyzer_;
    Follower follower_;
    TrackMemory memory_;
    std::function<void(FrameResult)> publish_;

    flow::graph graph_;
    flow::function_node<JobPtr, JobPtr> search_{graph_, flow::unlimited,
                                                [this](const JobPtr& job) { return search(job); }};
    flow::sequencer_node<JobPtr> searched_{graph_, orderOf};
    flow::function_node<JobPtr> follow_{graph_, flow::serial, [this](const JobPtr& job) { follow(job); }};
    flow::function_node<FaceTask> describe_ = faceNode(&Analyzer::describe);
    flow::function_node<FaceTask> ageGender_ = faceNode(&Analyzer::estimateAgeAndGender);
    flow::function_node<FaceTask> expression_ = faceNode(&Analyzer::estimateExpression);
    flow::sequencer_node<JobPtr> analysed_{graph_, orderOf};
    flow::function_node<JobPtr> identify_{graph_, flow::serial, [this](const JobPtr& job) { identify(job); }};
};

} // namespace

/// Runs the nodes, and guards their entrance with one waiting slot and a few permits.
class Pipeline::Graph {
public:
    Graph(const Analyzer& analyzer, Policy policy, Sink sink) : policy_(policy), sink_(std::move(sink)) {
        const int cores = arena_.max_concurrency();
        // More live frames at once would only add delay.
        permits_ = policy == Policy::DropStale ? std::min(cores, 2) : std::min(cores, 8) + 2;
        arena_.execute([&] { nodes_.emplace(analyzer, [this](FrameResult result) { publish(std::move(result)); }); });
    }

    ~Graph() {
        std::unique_lock lock(mutex_);
        waiting_.reset();
        changed_.wait(lock, [this] { return running_ == 0; });
        lock.unlock();
        nodes_->graph().wait_for_all();
    }

    void submit(Frame frame, AnalysisSettings settings) {
        auto job = std::make_shared<Job>();
        job->result.frame = std::move(frame);
        job->result.settings = std::move(settings);

        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return policy_ == Policy::DropStale || !waiting_; });
        rethrowSinkFailure();
        waiting_ = std::move(job);
        admit();
    }

    void drain() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return running_ == 0 && !waiting_; });
        rethrowSinkFailure();
    }

private:
    /// Frames are numbered here, after any dropping, since the sequencers allow no gaps.
    void admit() {
        if (!waiting_ || running_ == permits_)
            return;
        const JobPtr job = std::move(waiting_);
        ++running_;
        job->result.index = admitted_++;
        job->attempt([&] {
            const Frame& frame = job->result.frame;
            const AnalysisSettings& settings = job->result.settings;
            const int usual =
                defaultMinFace(frame.pixels.size(), settings.wary ? Purpose::HidingInVideo : Purpose::Video);
            job->tiles = planner_.plan(frame.pixels, frame.seconds, settings.minFace > 0 ? settings.minFace : usual,
                                       settings.everyFrame || settings.wary);
        });
        nodes_->start(job);
    }

    void publish(FrameResult result) {
        std::exception_ptr failure = sinkFailure_; // only this function writes it
        try {
            if (!failure)
                sink_(std::move(result));
        } catch (...) {
            failure = std::current_exception(); // one that escaped would silently cancel the graph
        }
        const std::lock_guard lock(mutex_);
        sinkFailure_ = failure;
        --running_;
        admit();
        changed_.notify_all();
    }

    void rethrowSinkFailure() const {
        if (sinkFailure_)
            std::rethrow_exception(sinkFailure_);
    }

    Policy policy_;
    Sink sink_;
    std::mutex mutex_;
    std::condition_variable changed_;
    JobPtr waiting_;
    int permits_ = 0;
    int running_ = 0;
    std::int64_t admitted_ = 0;
    SearchPlanner planner_;
    std::exception_ptr sinkFailure_;
    // TBB leaves one core to a thread that waits on the graph, but such a thread spins ten times as long as a worker
    // when idle. So the graph gets a worker for every core instead.
    tbb::global_control workers_{tbb::global_control::max_allowed_parallelism,
                                 static_cast<std::size_t>(tbb::info::default_concurrency()) + 1};
    tbb::task_arena arena_{tbb::this_task_arena::max_concurrency(), 0};
    std::optional<Nodes> nodes_;
};

Pipeline::Pipeline(const Analyzer& analyzer, Policy policy, Sink sink)
    : graph_(std::make_unique<Graph>(analyzer, policy, std::move(sink))) {}

Pipeline::~Pipeline() = default;

void Pipeline::submit(Frame frame, AnalysisSettings settings) {
    graph_->submit(std::move(frame), std::move(settings));
}

void Pipeline::drain() {
    graph_->drain();
}

} // namespace mien
