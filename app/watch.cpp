#include "app/camera_setup.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/naming.h"
#include "app/watched_sources.h"
#include "ui/services/recipients.h"
#include "vision/gallery/names.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"

namespace mien {
namespace {

Watched watchedOf(const SavedCamera& camera) {
    return {.name = camera.name, .saved = camera};
}

Watched watchedOf(const std::string& argument, const std::string& mode, const std::vector<Watched>& earlier) {
    const NamedSource source(argument);
    const SourceKind kind = kindOf(source.address);
    if (kind == SourceKind::Photo)
        throw Error("%1 is a photo; visits need a video, a camera or a stream.", {source.address});
    if (kind == SourceKind::Stream)
        StreamAddress(source.address).requireUnambiguous();
    std::string name = source.name.empty() ? "" : normalisedName(source.name);
    const std::string plain = cameraNameOf({kind, withoutCredentials(source.address)});
    const auto isTaken = [&](const Watched& other) { return slugOf(other.name) == slugOf(name); };
    for (int number = 1; source.name.empty() && (number == 1 || std::ranges::any_of(earlier, isTaken)); ++number)
        name = number == 1 ? plain : std::string(plain).append(" ").append(std::to_string(number));
    const std::string address =
        keyring::withPasswordFrom(passwordVariableOf(name), source.address).value_or(source.address);
    return {name, {address, mode, true, false}, isLive(kind)};
}

std::vector<Watched> chooseSources(const SharedOptions& shared, const std::vector<std::string>& arguments) {
    const std::vector<SavedCamera> saved = loadSavedCameras();
    std::vector<Watched> chosen;
    for (const SavedCamera& camera : arguments.empty() ? saved : std::vector<SavedCamera>())
        chosen.push_back(watchedOf(camera));
    for (const std::string& argument : arguments) {
        const auto camera = std::ranges::find(saved, argument, &SavedCamera::name);
        chosen.push_back(camera != saved.end() ? watchedOf(*camera) : watchedOf(argument, shared.cameraMode, chosen));
    }
    if (chosen.empty())
        throw UsageError("watch needs a SOURCE, or a camera saved with \"mien cameras --save NAME=SOURCE\"");
    return chosen;
}

Broker brokerOf(const WatchOptions& options) {
    Broker broker(options.broker, options.authorities);
    broker.getsPictures = options.publishesPictures;
    if (!broker.password.empty() || broker.user.empty())
        return broker;
    waitForKeyring([&](QObject* context, const std::function<void()>& done) {
        keyring::complete(options.broker, brokerKeyringKey, brokerPasswordVariable, context,
                          [&, done](const std::optional<std::string>& whole) {
                              broker.password = StreamAddress(whole.value_or("")).password;
                              done();
                          });
    });
    return broker;
}

/// Prints each event. If standard output fails, stores the errno in `cause` and stops the run.
Recipient printer(const std::shared_ptr<std::atomic<int>>& cause, const std::stop_source& run) {
    return recipientOf("standard output", [cause, run](const WatchEvent& event, const std::stop_token& /*stop*/) {
        try {
            print(event.json() + '\n');
        } catch (const OutputClosed& closed) {
            *cause = closed.cause;
            run.request_stop();
        }
    });
}

} // namespace

int watch(const SharedOptions& shared, const WatchOptions& options) {
    if (options.broker.empty() && (!options.authorities.empty() || options.publishesPictures))
        throw UsageError("--mqtt-ca and --mqtt-pictures need --mqtt");
    const std::vector<Watched> sources = chooseSources(shared, options.sources);
    EventRoutes routes{.includesFiles = true};
    std::vector<std::string> names(sources.size());
    std::ranges::transform(sources, names.begin(), &Watched::name);
    requireDistinctCameras(names);
    if (!options.program.empty())
        routes.program = findProgram(options.program);
    if (!options.broker.empty())
        routes.broker = brokerOf(options);

    const Analyzer analyzer;
    LiveRun run(analyzer, shared, LiveRun::Logs::VisitsAndStrangers);
    const bool hasOnlyFiles = std::ranges::none_of(sources, &Watched::isLive);
    if (hasOnlyFiles) {
        upgradedMatcher(analyzer, run.gallery());
        routes.blocksUntil = run.stop();
    }
    const auto outputErrno = std::make_shared<std::atomic<int>>(0);
    routes.others = {printer(outputErrno, run.stopper())};
    WatchedSources watched(run, shared.settings(Watch::analyses), sources, options.sources.empty());
    run.watch().sendEvents(routes, [](const Error& warning) { tell(warning.what()); });
    watched.runToEnd();
    run.finish();

    if (*outputErrno != 0)
        throw OutputClosed{*outputErrno};
    if (hasOnlyFiles && interruption().stop_requested())
        throw Error("Interrupted.");
    return watched.hasFailed() ? 1 : 0;
}

} // namespace mien
