#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "models/benchmark.h"
#include "vision/analysis/analyzer.h"

namespace mien {

int bench(const SharedOptions& shared, const BenchOptions& options) {
    const Analyzer analyzer({shared.expressionModel, options.floats ? Precision::Float : Precision::Reduced});
    const Kernels& kernels = analyzer.networks().kernels;
    const std::vector<Timing> timings = timeNetworks(analyzer.networks(), std::chrono::milliseconds(300));
    if (options.json) {
        print(timingsJson(kernels, timings));
        return 0;
    }
    print(cv::format("Median time on one thread, with %s kernels:\n", kernels.name));
    for (const Timing& timing : timings)
        print(cv::format("  %-16s%8.3f ms\n", timing.workload.c_str(), timing.milliseconds));
    return 0;
}

} // namespace mien
