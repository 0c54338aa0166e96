#include "app/commands.h"
#include "app/console.h"
#include "app/live_run.h"
#include "app/naming.h"
#include "vision/pipeline/analyse.h"
#include "vision/visits/visit_csv.h"

namespace mien {
namespace {

struct VisitsOptions {
    std::string input;
    bool stored = false;
};

void printHeader(const Gallery& gallery) {
    print(visitCsvHeader(!std::ranges::all_of(gallery.people(), isAscii, &Person::name)));
}

void printEnded(const std::vector<VisitEvent>& events, TimeFormat format) {
    for (const auto& [kind, visit] : events)
        if (kind == VisitEvent::Kind::Left)
            print(visitCsvRow(visit.name, visit.arrived, visit.left, format));
}

int printStoredVisits(const Gallery& gallery) {
    printHeader(gallery);
    for (const StoredVisit& visit : gallery.visits())
        print(visitCsvRow(visit.name, visit.arrived, visit.left, TimeFormat::Calendar));
    if (gallery.visitDays() == 0)
        tell("Visits are not kept. Switch that on with \"mien gallery keep-visits DAYS\".");
    return 0;
}

int printLiveVisits(const SharedOptions& shared, const std::string& address) {
    const Analyzer analyzer;
    LiveRun live(analyzer, shared);
    live.start(address, shared.settings({Analysis::Recognition}),
               {.opened = [&](const SourceInfo&) { printHeader(Gallery(shared.gallery, Access::Read)); },
                .failed = [](const Error& error) { throw error; }},
               [](const VisitUpdate& update) { printEnded(update.events, TimeFormat::Calendar); });
    live.finish();
    return 0;
}

int printFileVisits(const SharedOptions& shared, const std::string& file) {
    GalleryWatcher gallery(shared.gallery);
    openForNaming(gallery, shared);
    const std::unique_ptr<Source> source = openSource(file);
    if (source->info().kind == SourceKind::Photo)
        throw Error("%1 is a photo; visits need a video, a camera or a stream.", {file});
    AnalysisSettings settings = shared.settings({Analysis::Recognition});
    const Analyzer analyzer;
    settings.matcher = upgradedMatcher(analyzer, gallery);
    gallery.use(Access::Read, printHeader);

    VisitLog log;
    std::optional<Error> failure;
    try {
        ProgressBar bar;
        const auto add = [&](const FrameResult& result) {
            log.add(result.faces, result.frame.seconds);
            bar.show(result.frame.seconds / std::max(source->info().duration, 1.0));
        };
        analyseSource(analyzer, *source, settings, add, interruption());
    } catch (const ReadInPart& error) {
        failure = error;
    }
    tell(source->warnings());
    log.endAll();
    std::vector<VisitEvent> events = log.takeEvents();
    std::ranges::sort(events, {}, [](const VisitEvent& event) { return event.visit.id; });
    printEnded(events, TimeFormat::SecondsIntoFile);

    if (failure || interruption().stop_requested())
        tell(failure ? failure->what() : "Interrupted.");
    return failure || interruption().stop_requested() ? 1 : 0;
}

int printVisits(const SharedOptions& shared, const VisitsOptions& options) {
    if (options.stored == !options.input.empty())
        throw UsageError("visits needs either an INPUT or --stored");
    if (options.stored)
        return printStoredVisits(Gallery(shared.gallery, Access::Read));
    return isLive(kindOf(options.input)) ? printLiveVisits(shared, options.input)
                                         : printFileVisits(shared, options.input);
}

} // namespace

void addVisits(Syntax program) {
    const auto [command, options] = program.command("visits", "Print who was there and when, as CSV", printVisits);
    command.add("INPUT", options.input, "A video, camera or stream");
    command.add("--stored", options.stored, "Print the visits that the gallery has kept instead");
}

} // namespace mien
