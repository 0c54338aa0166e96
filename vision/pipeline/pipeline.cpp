#include "vision/pipeline/pipeline.h"

#include "vision/pipeline/seam.h"
#include "vision/tracking/track_memory.h"

#include <tbb/flow_graph.h>

namespace mien {

namespace flow = tbb::flow;

/// A frame on its way through the graph.
struct Pipeline::Job {
    Job(Frame frame, AnalysisSettings settings, const Analyzer& analyzer)
        : policy(settings, analyzer, frame.pixels.size(), Medium::Video), seam(frame, settings),
          searched(seam.widened(frame.pixels)) {
        result.frame = std::move(frame);
        result.settings = std::move(settings);
    }

    FrameResult result;
    std::size_t order = 0; ///< among the jobs that enter the graph
    SearchPolicy policy;
    Seam seam;
    cv::Mat searched; ///< the frame's pixels, widened across any seam
    std::vector<SearchRegion> regions;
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

struct Pipeline::FaceTask {
    JobPtr job;
    Face* face = nullptr;
    const FaceAnalysis* analysis = nullptr;
};

/// The graph's nodes and the state that they carry from frame to frame.
class Pipeline::Graph {
public:
    Graph(const Analyzer& analyzer, ResultSink publish)
        : analyzer_(analyzer), follower_(analyzer), publish_(std::move(publish)) {
        flow::make_edge(search_, searched_);
        flow::make_edge(searched_, follow_);
        flow::make_edge(analysed_, identify_);
    }

    void waitForAll() { graph_.wait_for_all(); }
    void start(const JobPtr& job) {
        job->order = started_++;
        search_.try_put(job);
    }

    /// Call it only for the job that is next to be followed.
    bool hasNothingToDo(const Job& job) const { return job.regions.empty() && follower_.isIdle(); }
    /// Finishes a job with nothing to do on the calling thread. Waking a worker would cost more than the job.
    void pass(const JobPtr& job) {
        follower_.pass(job->result.frame.seconds);
        identify(job);
    }

private:
    static constexpr auto orderOf = [](const JobPtr& job) { return job->order; };

    JobPtr search(const JobPtr& job) const {
        job->attempt([&] {
            if (job->regions.empty() && followerWasIdle_)
                return;
            const Picture& picture = job->picture.emplace(job->searched);
            job->found = job->policy.detector->search(picture, job->regions, job->policy.sensitivity);
            std::erase_if(job->found, [&](const Detection& found) {
                return !job->policy.searched.includes(found.box, picture.size());
            });
        });
        return job;
    }

    void follow(const JobPtr& job) {
        job->attempt([&] {
            if (hasNothingToDo(*job))
                return follower_.pass(job->result.frame.seconds);
            if (!job->picture)
                job->picture.emplace(job->searched);
            // Isolated, or while it waits for its faces this thread could take on another frame's long search.
            Follower::Result followed = tbb::this_task_arena::isolate([&] {
                return follower_.follow(job->picture.value(), job->result.frame.seconds, job->found, job->policy);
            });
            job->sightings = std::move(followed.sightings);
            std::erase_if(job->sightings, [&](const Sighting& sighting) {
                return !job->policy.searched.includes(sighting.face.detection.box, job->searched.size());
            });
            job->result.doubtful = std::move(followed.doubtful);
        });
        followerWasIdle_ = follower_.isIdle();
        for (Sighting& sighting : job->sightings) {
            for (const FaceAnalysis* analysis : faceAnalyses) {
                if (sighting.due.has(analysis->id)) {
                    ++job->unfinished;
                    analyse_.try_put({job, &sighting.face, analysis});
                }
            }
        }
        finishOne(job);
    }

    void analyse(const FaceTask& task) {
        const Analyzer& analyzer = task.job->result.settings.analyzerFor(task.analysis->id, analyzer_);
        task.job->attempt([&] { analyzer.run(*task.analysis, task.job->picture.value(), *task.face); });
        finishOne(task.job);
    }

    void finishOne(const JobPtr& job) {
        if (--job->unfinished == 0)
            analysed_.try_put(job);
    }

    void identify(const JobPtr& job) {
        const AnalysisSettings& settings = job->result.settings;
        job->attempt([&] {
            if (job->result.frame.followsSeek)
                memory_.skipTo(job->result.frame.seconds);
            if (std::exchange(classifying_, settings.classifying) != settings.classifying)
                memory_.forget(Analysis::Expression);
            job->result.faces = memory_.update(std::move(job->sightings), job->result.frame.seconds,
                                               job->policy.analyses, settings.matcher, settings.strictness);
            job->seam.restore(job->result);
        });
        job->searched.release();
        job->picture.reset(); // a sequencer's slot keeps the job until it is next used
        publish_(std::move(job->result));
    }

    const Analyzer& analyzer_;
    Follower follower_;
    std::atomic<bool> followerWasIdle_ = true; ///< decides only which stage prepares the picture, if any
    TrackMemory memory_;
    std::shared_ptr<const Analyzer> classifying_; ///< of the last frame
    ResultSink publish_;
    std::size_t started_ = 0;

    flow::graph graph_;
    flow::function_node<JobPtr, JobPtr> search_{graph_, flow::unlimited,
                                                [this](const JobPtr& job) { return search(job); }};
    flow::sequencer_node<JobPtr> searched_{graph_, orderOf};
    flow::function_node<JobPtr> follow_{graph_, flow::serial, [this](const JobPtr& job) { follow(job); }};
    flow::function_node<FaceTask> analyse_{graph_, flow::unlimited, [this](const FaceTask& task) { analyse(task); }};
    flow::sequencer_node<JobPtr> analysed_{graph_, orderOf};
    flow::function_node<JobPtr> identify_{graph_, flow::serial, [this](const JobPtr& job) { identify(job); }};
};

Pipeline::Pipeline(const Analyzer& analyzer, Policy policy, ResultSink sink)
    : analyzer_(analyzer), policy_(policy), sink_(std::move(sink)) {
    const int cores = analyzer.cores();
    // More live frames at once would only add delay.
    permits_ = policy == Policy::DropStale ? std::min(cores, 2) : std::min(cores, 8) + 2;
    analyzer.inArena([&] {
        graph_ = std::make_unique<Graph>(analyzer, [this](FrameResult result) { publish(std::move(result)); });
    });
}

Pipeline::~Pipeline() {
    std::unique_lock lock(mutex_);
    waiting_.reset();
    changed_.wait(lock, [this] { return running_ == 0; });
    lock.unlock();
    graph_->waitForAll();
}

void Pipeline::submit(Frame frame, AnalysisSettings settings) {
    auto job = std::make_shared<Job>(std::move(frame), std::move(settings), analyzer_);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return policy_ == Policy::DropStale || !waiting_; });
    if (sinkFailure_)
        std::rethrow_exception(sinkFailure_);
    waiting_ = std::move(job);
    const JobPtr admitted = admit();
    const bool passes = admitted && running_ == 1 && graph_->hasNothingToDo(*admitted);
    if (admitted && !passes)
        graph_->start(admitted);
    lock.unlock();
    if (passes)
        graph_->pass(admitted);
    if (analyzer_.isForBackground()) // its arena has no workers
        graph_->waitForAll();
}

void Pipeline::drain() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return running_ == 0 && !waiting_; });
    if (sinkFailure_)
        std::rethrow_exception(sinkFailure_);
}

/// Frames are numbered here, after any dropping.
Pipeline::JobPtr Pipeline::admit() {
    if (!waiting_ || running_ == permits_)
        return nullptr;
    JobPtr job = std::move(waiting_);
    ++running_;
    job->result.index = admitted_++;
    job->attempt([&] { job->regions = planner_.plan(job->searched, job->result.frame.seconds, job->policy); });
    return job;
}

void Pipeline::publish(FrameResult result) {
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
    if (const JobPtr next = admit())
        graph_->start(next);
    changed_.notify_all();
}

} // namespace mien
