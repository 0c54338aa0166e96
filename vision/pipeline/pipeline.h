#pragma once

#include "vision/faces/analyzer.h"
#include "vision/pipeline/frame_result.h"

namespace mien {

/// Analyses a video in a TBB flow graph, in which frames overlap and a face's analyses run side by side.
/// docs/architecture.md has a picture of it.
class Pipeline {
public:
    enum class Policy {
        DropStale, ///< for live sources: a frame that is still waiting is replaced by a newer one
        KeepAll,   ///< for files: `submit` waits
    };

    /// Called with each result in order, one at a time, on a thread of the graph.
    using Sink = std::function<void(FrameResult)>;

    Pipeline(const Analyzer& analyzer, Policy policy, Sink sink);

    /// Lets the frames that have started finish.
    ~Pipeline();

    /// Call from one thread. Throws what the sink has thrown, if anything.
    void submit(Frame frame, AnalysisSettings settings);

    /// Waits until every frame has reached the sink. Throws what the sink has thrown, if anything.
    void drain();

private:
    class Graph;
    std::unique_ptr<Graph> graph_;
};

} // namespace mien
