#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/pipeline/frame_result.h"
#include "vision/tracking/search_planner.h"

#include <condition_variable>

namespace mien {

/// Analyses a video in a TBB flow graph, in which frames overlap and a face's analyses run side by side.
/// All pipelines of one analyzer share its threads. docs/architecture.md has a picture of it.
class Pipeline {
public:
    enum class Policy {
        DropStale, ///< for live sources: a frame that is still waiting is replaced by a newer one
        KeepAll,   ///< for files: `submit` waits
    };

    Pipeline(const Analyzer& analyzer, Policy policy, ResultSink sink);

    /// Lets the frames that have started finish.
    ~Pipeline();

    /// Call from one thread; with an analyzer for the background, that thread does the work itself. Throws what the
    /// sink has thrown, if anything.
    void submit(Frame frame, AnalysisSettings settings);

    /// Waits until every frame has reached the sink. Throws what the sink has thrown, if anything.
    void drain();

private:
    struct Job;
    struct FaceTask;
    class Graph;
    using JobPtr = std::shared_ptr<Job>;

    JobPtr admit();
    void publish(FrameResult result);

    const Analyzer& analyzer_;
    Policy policy_;
    ResultSink sink_;
    std::mutex mutex_;
    std::condition_variable changed_;
    JobPtr waiting_;  ///< the one frame that waits for a permit
    int permits_ = 0; ///< how many frames may be in the graph at once
    int running_ = 0;
    std::int64_t admitted_ = 0;
    SearchPlanner planner_;
    std::exception_ptr sinkFailure_;
    std::unique_ptr<Graph> graph_;
};

} // namespace mien
