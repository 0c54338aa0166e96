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
    bool byDay = false;
    bool outages = false;
    bool withCamera = false;
    std::string from;
    std::string to;
};

void printHeader(const Gallery& gallery) {
    print(csvHeader(visitColumns, !std::ranges::all_of(gallery.people(), isAscii, &Person::name)));
}

void printEnded(const std::vector<VisitEvent>& events, TimeFormat format) {
    for (const auto& [kind, visit, host] : events)
        if (kind == VisitEvent::Kind::Left && !visit.isOutage)
            print(visitCsvRow(visit.name, visit.arrived, visit.left, format));
}

Period daysAskedFor(const VisitsOptions& options) {
    try {
        const Period days{options.from.empty() ? -INFINITY : dayOf(options.from).from,
                          options.to.empty() ? INFINITY : dayOf(options.to).to};
        if (days.from >= days.to)
            throw UsageError("--from is after --to");
        return days;
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

std::string storedCsv(const Gallery& gallery, const VisitsOptions& options) {
    const Period days = daysAskedFor(options);
    if (options.byDay)
        return attendanceCsv(attendanceOf(gallery.visits(days), days));
    std::string rows;
    for (const StoredVisit& visit : options.outages ? gallery.outages(days) : gallery.visits(days))
        rows += options.withCamera ? visitCsvRowWithCamera(visit)
                                   : visitCsvRow(visit.isOutage ? visit.camera : visit.name, visit.arrived, visit.left,
                                                 TimeFormat::Calendar);
    return csvHeader(options.outages      ? outageColumns
                     : options.withCamera ? visitColumnsWithCamera
                                          : visitColumns,
                     !isAscii(rows) || !std::ranges::all_of(gallery.people(), isAscii, &Person::name)) +
           rows;
}

int printStoredVisits(const Gallery& gallery, const VisitsOptions& options) {
    print(storedCsv(gallery, options));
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
    const std::ptrdiff_t layouts =
        std::ranges::count(std::array{options.byDay, options.outages, options.withCamera}, true);
    if (layouts > 1)
        throw UsageError("visits takes only one of --by-day, --outages and --with-camera");
    if (options.stored)
        return printStoredVisits(Gallery(shared.gallery, Access::Read), options);
    if (layouts > 0 || !options.from.empty() || !options.to.empty())
        throw UsageError("--by-day, --outages, --with-camera, --from and --to need --stored");
    return isLive(kindOf(options.input)) ? printLiveVisits(shared, options.input)
                                         : printFileVisits(shared, options.input);
}

} // namespace

void addVisits(Syntax program) {
    const auto [command, options] = program.command("visits", "Print who was there and when, as CSV", printVisits);
    command.add("INPUT", options.input, "A video, camera or stream");
    command.add("--stored", options.stored, "Print the visits that the gallery has kept instead");
    command.add("--by-day", options.byDay,
                "With --stored: each person's first and last time, and time in view, by day");
    command.add("--with-camera", options.withCamera, "With --stored: add a column for the camera");
    command.add("--outages", options.outages, "With --stored: when cameras gave no picture");
    command.add("--from", options.from, "With --stored: the first day, such as 2026-03-29").shownAs("DATE");
    command.add("--to", options.to, "With --stored: the last day").shownAs("DATE");
}

} // namespace mien
