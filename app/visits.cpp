#include "app/commands.h"
#include "app/console.h"
#include "app/live_run.h"
#include "app/naming.h"
#include "vision/pipeline/analyse.h"
#include "vision/watch/visits/visit_csv.h"

namespace mien {
namespace {

VisitLayout layoutOf(const VisitsOptions& options, TimeFormat times) {
    return {times, options.withCamera, options.withBlinks, options.withStrangers, options.withPrints};
}

Analyses analysesFor(const VisitsOptions& options) {
    return Analyses{Analysis::Recognition}
        .set(Analysis::Eyes, options.withBlinks)
        .set(Analysis::Liveness, options.withPrints || SourceInfo{kindOf(options.input), {}}.isCameraOrStream());
}

/// Scripts count on the rows and columns, so a print that no column marks is told of.
void tellOfPrints(std::int64_t count, const VisitLayout& layout) {
    if (count > 0 && !layout.withPrints)
        tell("Listed without a mark: " + counted(count, "print or screen", "prints or screens") +
             ". --with-prints adds one.");
}

void printHeader(const Gallery& gallery, const VisitLayout& layout) {
    print(layout.header(!std::ranges::all_of(gallery.people.all(), isAscii, &Person::name)));
}

void printEnded(const std::vector<VisitEvent>& events, const VisitLayout& layout) {
    for (const auto& [kind, visit, host] : events) {
        if (kind == VisitEvent::Kind::Left && !visit.isOutage) {
            print(layout.row(visit));
            tellOfPrints(visit.isPrint() ? 1 : 0, layout);
        }
    }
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
    if (options.gaps)
        return gapsCsv(gallery.uptimes.gaps(days));
    if (options.byDay)
        return attendanceCsv(attendanceOf(gallery.visits.during(days), days));
    const VisitLayout layout = layoutOf(options, TimeFormat::Calendar);
    std::string rows;
    const std::vector<StoredVisit> visits =
        options.outages ? gallery.visits.outages(days) : gallery.visits.during(days);
    tellOfPrints(std::ranges::count_if(visits, &StoredVisit::isPrint), layout);
    for (const StoredVisit& visit : visits)
        rows += layout.row(visit);
    const bool needsMark = !isAscii(rows) || !std::ranges::all_of(gallery.people.all(), isAscii, &Person::name);
    return (options.outages ? csvHeader(outageColumns, needsMark) : layout.header(needsMark)) + rows;
}

int printStoredVisits(const Gallery& gallery, const VisitsOptions& options) {
    print(storedCsv(gallery, options));
    if (gallery.visits.days() == 0)
        tell("Visits are not kept. Switch that on with \"mien gallery keep-visits DAYS\".");
    return 0;
}

int printLiveVisits(const SharedOptions& shared, const VisitsOptions& options) {
    const VisitLayout layout = layoutOf(options, TimeFormat::Calendar);
    const Analyzer analyzer;
    LiveRun live(analyzer, shared, LiveRun::Logs::Visits);
    live.start(options.input, shared.settings(analysesFor(options)),
               {.opened = [&](const SourceInfo&) { printHeader(Gallery(shared.gallery, Access::Read), layout); },
                .failed = [](const Error& error) { throw error; }},
               [layout](const VisitUpdate& update) { printEnded(update.events, layout); });
    live.finish();
    return 0;
}

int printFileVisits(const SharedOptions& shared, const VisitsOptions& options) {
    const std::string& file = options.input;
    const VisitLayout layout = layoutOf(options, TimeFormat::SecondsIntoFile);
    GalleryWatcher gallery(shared.gallery);
    openForNaming(gallery, shared);
    const std::unique_ptr<Source> source = openSource(file);
    if (source->info().kind == SourceKind::Photo)
        throw Error("%1 is a photo; visits need a video, a camera or a stream.", {file});
    AnalysisSettings settings = shared.settings(analysesFor(options));
    const Analyzer analyzer;
    settings.matcher = upgradedMatcher(analyzer, gallery);
    gallery.use(Access::Read, [&](const Gallery& people) { printHeader(people, layout); });

    VisitLog log;
    std::optional<Error> failure;
    try {
        ProgressBar bar;
        const auto add = [&](const FrameResult& result) {
            log.add(result.faces, result.frame.seconds);
            bar.show(result.frame.seconds / std::max(source->info().duration, 1.0));
        };
        analyseSource(analyzer, *source, settings, add, interruption());
    } catch (const IncompleteVideo& error) {
        failure = error;
    }
    tell(source->warnings());
    log.endAll();
    std::vector<VisitEvent> events = log.takeEvents();
    std::ranges::sort(events, {}, [](const VisitEvent& event) { return event.visit.id; });
    printEnded(events, layout);

    if (!failure && !interruption().stop_requested())
        return 0;
    tell(failure ? failure->what() : "Interrupted.");
    return 1;
}

} // namespace

int printVisits(const SharedOptions& shared, const VisitsOptions& options) {
    if (options.stored == !options.input.empty())
        throw UsageError("visits needs either an INPUT or --stored");
    const std::ptrdiff_t layouts =
        std::ranges::count(std::array{options.byDay, options.outages, options.gaps, options.withCamera}, true);
    if (layouts > 1)
        throw UsageError("visits takes only one of --by-day, --outages, --gaps and --with-camera");
    if ((options.withBlinks || options.withStrangers || options.withPrints) &&
        (options.byDay || options.outages || options.gaps))
        throw UsageError(
            "--with-blinks, --with-strangers and --with-prints don't go with --by-day, --outages or --gaps");
    if (options.stored)
        return printStoredVisits(Gallery(shared.gallery, Access::Read), options);
    if (layouts > 0 || options.withStrangers || !options.from.empty() || !options.to.empty())
        throw UsageError("--by-day, --outages, --gaps, --with-camera, --with-strangers, --from and --to need --stored");
    return isLive(kindOf(options.input)) ? printLiveVisits(shared, options) : printFileVisits(shared, options);
}

} // namespace mien
