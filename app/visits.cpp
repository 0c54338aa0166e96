#include "app/commands.h"
#include "app/console.h"
#include "vision/pipeline/analyse.h"
#include "vision/visits/visit_csv.h"
#include "vision/visits/visit_keeper.h"

#include <condition_variable>
#include <thread>

namespace mien {
namespace {

AnalysisSettings visitSettings(const Options& options, const Gallery& gallery) {
    AnalysisSettings settings = settingsFrom(options, gallery.matcher());
    settings.analyses = {.ageGender = false, .expression = false};
    return settings;
}

void printHeader(const Gallery& gallery) {
    print(visitCsvHeader(!std::ranges::all_of(gallery.people(), isAscii, &Person::name)));
}

void printRows(const std::vector<Visit>& visits, TimeFormat format) {
    for (const Visit& visit : visits)
        print(visitCsvRow(visit.name, visit.arrived, visit.left, format));
}

int printFileVisits(const Analyzer& analyzer, Source& source, const AnalysisSettings& settings) {
    VisitLog log;
    std::vector<Visit> visits;
    std::optional<Error> failure;
    try {
        ProgressBar bar;
        analyseSource(
            analyzer, source, settings,
            [&](const FrameResult& result) {
                std::ranges::move(log.add(result.faces, result.frame.seconds), std::back_inserter(visits));
                bar.show(result.frame.seconds / std::max(source.info().duration, 1.0));
            },
            interruption());
    } catch (const CutShort& error) {
        failure = error;
    }
    std::ranges::move(log.endAll(), std::back_inserter(visits));
    std::ranges::sort(visits, {}, &Visit::number);
    printRows(visits, TimeFormat::SecondsIntoFile);

    if (failure || interruption().stop_requested())
        tell(failure ? failure->what() : "Interrupted.");
    return failure || interruption().stop_requested() ? 1 : 0;
}

/// Follows changes that other programs make to the gallery, so that a removed person is no longer named.
class LiveVisits {
public:
    LiveVisits(const Options& options, bool mayKeep) : options_(options), mayKeep_(mayKeep) { refresh(); }

    void run(const Analyzer& analyzer, Source& source) {
        Pipeline pipeline(analyzer, Pipeline::Policy::DropStale, [this](const FrameResult& result) { add(result); });
        // On a clock of its own, so that visits end and are stored while no frames come, too.
        std::exception_ptr failure;
        std::stop_source stop;
        const std::stop_callback onInterrupt(interruption(), [&] { stop.request_stop(); });
        std::jthread clock([&](const std::stop_token& ended) {
            try {
                tickUntil(ended);
            } catch (...) {
                failure = std::current_exception();
                stop.request_stop();
            }
        });
        while (std::optional<Frame> frame = source.read(stop.get_token()))
            pipeline.submit(std::move(*frame), settings());
        clock = {};
        if (failure)
            std::rethrow_exception(failure);
        pipeline.drain();
        finish(log_.endAll());
        refresh();
    }

private:
    void add(const FrameResult& result) {
        const std::lock_guard lock(mutex_);
        // A frame that was under way when the gallery changed may name someone who has been removed.
        if (result.settings.matcher == settings_.matcher)
            finish(log_.add(result.faces, calendarSeconds(result.frame)));
    }

    void finish(const std::vector<Visit>& ended) {
        printRows(ended, TimeFormat::Calendar);
        if (keeps_)
            keeper_.note(ended, log_.ongoing());
    }

    AnalysisSettings settings() {
        const std::lock_guard lock(mutex_);
        return settings_;
    }

    void tickUntil(const std::stop_token& ended) {
        std::condition_variable_any never;
        for (std::unique_lock lock(mutex_); !ended.stop_requested(); lock.lock()) {
            never.wait_for(lock, ended, std::chrono::duration<double>(VisitKeeper::intervalSeconds),
                           [] { return false; });
            finish(log_.waitUntil(calendarSecondsWithoutFrames()));
            lock.unlock();
            refresh();
        }
    }

    /// Trouble with the gallery is told once, and doesn't end the printed log.
    void refresh() {
        try {
            Gallery gallery(options_.gallery, Access::Read);
            adopt(gallery);
            if (keeps_)
                keeper_.store(gallery);
            trouble_.clear();
        } catch (const Error& error) {
            if (std::exchange(trouble_, error.what()) != error.what())
                tell(trouble_);
        }
    }

    void adopt(const Gallery& gallery) {
        const std::int64_t revision = gallery.revision();
        if (revision == revision_)
            return;
        const AnalysisSettings settings = visitSettings(options_, gallery);
        const std::vector<Person> people = gallery.people();
        const bool keeps = mayKeep_ && gallery.visitDays() > 0;
        revision_ = revision;
        const std::lock_guard lock(mutex_);
        settings_ = settings;
        keeps_ = keeps;
        log_.keepOnly(people);
    }

    const Options& options_;
    bool mayKeep_;
    std::string trouble_;
    std::int64_t revision_ = -1;
    VisitKeeper keeper_;
    std::mutex mutex_; // for the three below
    AnalysisSettings settings_;
    VisitLog log_;
    bool keeps_ = false;
};

} // namespace

int runVisits(const Options& options) {
    const Gallery gallery(options.gallery, Access::Read);
    if (options.stored) {
        printHeader(gallery);
        for (const StoredVisit& visit : gallery.visits())
            print(visitCsvRow(visit.name, visit.arrived, visit.left, TimeFormat::Calendar));
        if (gallery.visitDays() == 0)
            tell("Visits are not kept. Switch that on with \"mien gallery keep-visits DAYS\".");
        return 0;
    }

    const Analyzer analyzer;
    const std::unique_ptr<Source> source = openInput(options.inputs.at(0), options);
    const SourceInfo info = source->info();
    if (info.kind == SourceKind::Photo)
        throw Error("%1 is a photo; visits need a video, a camera or a stream.", {info.name});
    printHeader(gallery);
    if (info.isLive()) {
        LiveVisits(options, info.kind != SourceKind::Demo).run(analyzer, *source);
        return 0;
    }
    return printFileVisits(analyzer, *source, visitSettings(options, gallery));
}

} // namespace mien
