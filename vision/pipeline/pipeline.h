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

/// Analyses one picture that has no frames before or after it.
FrameResult analyseStill(const Analyzer& analyzer, const Frame& frame, const AnalysisSettings& settings);

/// Analyses a source to its end, or until `stop`. The frames that were read reach the sink even if it then throws.
void analyseSource(const Analyzer& analyzer, Source& source, const AnalysisSettings& settings,
                   const Pipeline::Sink& sink, const std::stop_token& stop);

} // namespace mien
