#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "models/benchmark.h"
#include "vision/analysis/analyzer.h"

namespace mien {
namespace {

struct BenchOptions {
    bool json = false;
    bool floats = false;
};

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

} // namespace

void addBench(Syntax program) {
    const auto [command, options] = program.command("bench", "Time the networks on this machine", bench);
    command.add("--json", options.json, "Print JSON");
    command.add("--float", options.floats, "Time the float path, which the pipeline doesn't use on x86");
}

} // namespace mien
