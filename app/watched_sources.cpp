#include "app/watched_sources.h"

#include "app/camera_setup.h"
#include "app/console.h"
#include "ui/services/settings_file.h"

namespace mien {
namespace {

/// A camera that can't be opened gets a refusal, since it must not stop the others.
void prepare(const SavedCamera& camera, SessionRequest& request) {
    request.playback = {camera.address, camera.mode, true, false};
    try {
        request.settings.framing = camera.checkedFraming();
        const auto address = std::make_shared<std::optional<std::string>>();
        waitForKeyring([&](QObject* context, const std::function<void()>& done) {
            camera.complete(context, [address, done](const std::optional<std::string>& whole) {
                *address = whole;
                done();
            });
        });
        request.playback.address = address->value_or(camera.address);
        if (!*address)
            request.playback.refusal = camera.adviceWithoutKeyring();
    } catch (const Error& error) {
        request.playback.refusal = error;
    }
}

std::optional<Framing> validFramingOf(const SavedCamera& camera) {
    try {
        return camera.checkedFraming();
    } catch (const Error&) {
        return std::nullopt;
    }
}

void tellToTurn(const std::string& name, int quarterTurns) {
    int degrees = 90 * quarterTurns;
    std::string command = "Save it with \"mien cameras --save NAME=SOURCE --rotate ";
    for (const SavedCamera& camera : SavedCamera::all()) {
        if (camera.name == name) {
            degrees += 90 * validFramingOf(camera).value_or(Framing()).quarterTurns;
            command = "Run \"mien cameras --set NAME --rotate ";
        }
    }
    tell(std::string(adviceToTurn(name, quarterTurns).what()) + ' ' + command + std::to_string(degrees % 360) + "\".");
}

} // namespace

WatchedSources::WatchedSources(LiveRun& run, const AnalysisSettings& settings, const std::vector<Watched>& sources,
                               bool takesNewCameras)
    : run_(run), settings_(settings), takesNewCameras_(takesNewCameras) {
    for (const Watched& source : sources)
        entries_.push_back({source});
    listCameras();
}

void WatchedSources::listCameras() const {
    std::vector<std::string> watched;
    for (const Entry& entry : entries_)
        watched.push_back(entry.name);
    std::vector<std::string> spared(lastRead_.size());
    std::ranges::transform(lastRead_, spared.begin(), &SavedCamera::name);
    run_.watch().listCameras(watched, spared);
}

void WatchedSources::open(Entry& entry) {
    SessionRequest request{entry.request,
                           settings_,
                           {},
                           [](const VisitUpdate&) {},
                           entry.name,
                           [name = entry.name](int quarterTurns) { tellToTurn(name, quarterTurns); }};
    // The demo's portraits stand for visitors, so that a hook or a broker can be tried with it.
    request.settings.analyses.set(Analysis::Liveness, entry.saved || kindOf(entry.request.address) != SourceKind::Demo);
    if (entry.saved) {
        entry.claim = entry.claim ? entry.claim : claimCamera(entry.name);
        if (std::exchange(entry.isWaiting, !entry.claim) != !entry.claim)
            tell(entry.claim ? "Now watching " + entry.name + '.'
                             : "Another Mien is watching " + entry.name + ". This one takes over when that stops.");
        if (!entry.claim)
            return;
        prepare(*entry.saved, request);
    }
    const auto fail = [hasFailed = hasFailed_](const std::optional<Error>& error) {
        *hasFailed = *hasFailed || error;
        if (error)
            tell(error->what());
    };
    request.events = {.trouble = entry.isLive ? troubleReporter(request.playback.address) : fail,
                      .failed = fail,
                      .warned = [](const std::vector<Error>& warnings) { tell(warnings); }};
    if (!run_.stop().stop_requested())
        entry.session = &run_.start(std::move(request));
}

void WatchedSources::close(Entry& entry) {
    if (entry.session)
        run_.close(*std::exchange(entry.session, nullptr));
}

void WatchedSources::follow(Entry& entry, const SavedCamera& camera) {
    const SavedCamera former = std::exchange(entry.saved, camera).value();
    if (former == camera || !entry.session)
        return;
    const std::optional<Framing> framing = validFramingOf(camera);
    // A camera with a bad framing is refused as it is opened.
    if (!framing || !validFramingOf(former) || !camera.opensLike(former))
        return close(entry);
    AnalysisSettings settings = settings_;
    settings.framing = *framing;
    entry.session->configure(settings);
}

void WatchedSources::followSettingsFile() {
    // Only what has stood for a turn counts: an editor may be half way, and a password reaches the keyring later.
    const std::vector<SavedCamera> cameras = SavedCamera::all();
    if (std::exchange(lastRead_, cameras) != cameras || followed_ == cameras || settingsFile::damage())
        return;
    followed_ = cameras;
    for (auto entry = entries_.begin(); entry != entries_.end();) {
        const auto camera = std::ranges::find(cameras, entry->name, &SavedCamera::name);
        const bool isForgotten = entry->saved && camera == cameras.end();
        if (isForgotten)
            close(*entry);
        else if (entry->saved)
            follow(*entry, *camera);
        entry = isForgotten ? entries_.erase(entry) : std::next(entry);
    }
    for (const SavedCamera& camera : cameras)
        if (takesNewCameras_ && std::ranges::count(entries_, camera.name, &Entry::name) == 0)
            entries_.push_back({{.name = camera.name, .saved = camera}});
    listCameras();
}

void WatchedSources::runToEnd() {
    constexpr std::chrono::milliseconds turn(500);
    const bool followsFile = std::ranges::any_of(entries_, [](const Entry& entry) { return entry.saved.has_value(); });
    while (!run_.stop().stop_requested()) {
        for (Entry& entry : entries_)
            if (!entry.session)
                open(entry);
        const bool mayGoOn = std::ranges::any_of(entries_, &Entry::isWaiting) || (entries_.empty() && takesNewCameras_);
        if (mayGoOn)
            sleepUntil(Clock::now() + turn, run_.stop());
        else if (run_.waitForEnd(turn))
            return;
        if (followsFile)
            followSettingsFile();
    }
}

} // namespace mien
