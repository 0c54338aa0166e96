#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "app/renderer.h"
#include "vision/pipeline/analyse.h"
#include "vision/sources/folders.h"
#include "vision/sources/photo.h"
#include "vision/sources/urls.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace mien {
namespace {

struct Input {
    std::string address;
    bool isPhoto;
};

std::vector<Input> expandFolders(const std::vector<std::string>& addresses) {
    std::vector<Input> inputs;
    for (const std::string& address : addresses) {
        if (std::error_code error; address != "demo" && std::filesystem::is_directory(address, error)) {
            const std::vector<std::filesystem::path> photos = photosBelow(address);
            if (photos.empty())
                tell(address + " has no photos.");
            for (const std::filesystem::path& photo : photos)
                inputs.push_back({photo, true});
        } else {
            inputs.push_back({address, kindOf(address) == SourceKind::Photo});
        }
    }
    return inputs;
}

class Analysis {
public:
    explicit Analysis(const Options& options)
        : options_(options), analyzer_(options.expressionModel),
          settings_(settingsFrom(options, Gallery(options.gallery, Access::Read).matcher())),
          inputs_(expandFolders(options.inputs)) {}

    int run() {
        if (!options_.output.empty() && inputs_.size() != 1)
            throw Error("--render takes one photo or video, not %1.", {std::to_string(inputs_.size())});
        while (done_ < inputs_.size() && !interruption().stop_requested()) {
            if (inputs_[done_].isPhoto && options_.output.empty())
                analysePhotos();
            else
                analyseOne(inputs_[done_].address);
        }
        if (done_ < inputs_.size())
            tell("Interrupted.");
        return failed_ || done_ < inputs_.size() ? 1 : 0;
    }

private:
    struct Outcome {
        std::string line;
        std::optional<Error> error;
    };

    std::string lineFor(const std::string& source, const FrameResult& result) const {
        return frameJson(source, result, analyzer_.networks().expressionLabels(), options_.descriptors);
    }

    static Outcome failure(const std::string& source, const std::exception& exception) {
        Error error = Error::from(exception);
        if (std::string_view(error.what()).find(source) == std::string_view::npos)
            error = Error("%1: %2", {source, error.what()});
        return {errorJson(source, error), error};
    }

    void report(const Outcome& outcome) {
        print(outcome.line);
        if (outcome.error)
            tell(outcome.error->what());
        failed_ = failed_ || outcome.error;
    }

    void showProgress(double partOfCurrent) {
        bar_.show((static_cast<double>(done_) + partOfCurrent) / static_cast<double>(inputs_.size()));
    }

    /// Analyses the run of photos that starts at the next input, several at a time, and reports them in order.
    void analysePhotos() {
        AnalysisSettings settings = settings_;
        settings.analyses.descriptor = options_.descriptors || settings.matcher;
        std::size_t next = done_;
        const auto take = [&](tbb::flow_control& flow) -> Input* {
            if (next < inputs_.size() && inputs_[next].isPhoto && !interruption().stop_requested())
                return &inputs_[next++];
            flow.stop();
            return nullptr;
        };
        const auto analyse = [&](Input* input) -> Outcome {
            try {
                // Isolated, or a thread that waits within one photo would start on more, and hold them all in memory.
                return tbb::this_task_arena::isolate([&] {
                    return Outcome{
                        lineFor(input->address, analyseStill(analyzer_, {readPhoto(input->address)}, settings)), {}};
                });
            } catch (const std::exception& exception) {
                return failure(input->address, exception);
            }
        };
        const auto finish = [&](const Outcome& outcome) {
            report(outcome);
            ++done_;
            showProgress(0);
        };
        tbb::parallel_pipeline(std::size_t{4} * tbb::this_task_arena::max_concurrency(),
                               tbb::make_filter<void, Input*>(tbb::filter_mode::serial_in_order, take) &
                                   tbb::make_filter<Input*, Outcome>(tbb::filter_mode::parallel, analyse) &
                                   tbb::make_filter<Outcome, void>(tbb::filter_mode::serial_in_order, finish));
    }

    void analyseOne(const std::string& address) {
        const std::string name = withoutPassword(address);
        bool isFinite = true;
        try {
            const std::unique_ptr<Source> source = openInput(address, options_);
            const SourceInfo info = source->info();
            isFinite = !info.isLive();
            std::optional<Renderer> renderer;
            if (!options_.output.empty())
                renderer.emplace(options_.output, info, analyzer_.networks().expressionLabels(),
                                 settings_.matcher != nullptr);

            const auto onResult = [&](const FrameResult& result) {
                report({lineFor(name, result), result.error ? failure(name, *result.error).error : std::nullopt});
                if (renderer)
                    renderer->add(result);
                if (info.duration > 0)
                    showProgress(result.frame.seconds / info.duration);
            };
            try {
                analyseSource(analyzer_, *source, settings_, onResult, interruption());
            } catch (const CutShort& error) {
                report(failure(name, error));
            }
            if (renderer && !(isFinite && interruption().stop_requested()))
                renderer->finish();
        } catch (const std::exception& exception) {
            report(failure(name, exception));
        }
        // Ctrl-C is the normal end of a live source.
        if (!isFinite || !interruption().stop_requested())
            ++done_;
    }

    const Options& options_;
    Analyzer analyzer_;
    AnalysisSettings settings_;
    std::vector<Input> inputs_;
    std::size_t done_ = 0;
    bool failed_ = false;
    ProgressBar bar_;
};

} // namespace

int runAnalyze(const Options& options) {
    return Analysis(options).run();
}

} // namespace mien
