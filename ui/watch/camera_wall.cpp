#include "ui/watch/camera_wall.h"

#include "ui/common/text.h"
#include "ui/services/settings_file.h"

#include <QTimer>

namespace mien {
namespace {

void claim(CameraWall::Camera& camera) {
    if (!camera.claim)
        camera.claim = claimCamera(camera.saved.name);
    camera.feed.setLogsVisits(camera.claim != nullptr);
}

} // namespace

CameraWall::CameraWall(WatchService& watch, const SharedAnalyzer& analyzer, const ViewSettings& settings, Feed& shown)
    : watch_(watch), analyzer_(analyzer), settings_(settings), shown_(shown) {
    for (const SavedCamera& saved : followed_)
        add(saved, cameras_.size());
    shown.setLeaders([this](const std::string& address) -> Feed* {
        for (const std::shared_ptr<Camera>& camera : cameras_)
            if (Feed& feed = camera->feed;
                feed.source() && (feed.address() == address || feed.source()->cameraId == address))
                return &feed;
        return nullptr;
    });
    QTimer::singleShot(0, this, &CameraWall::checkSettingsFile); // once there is a window for its warnings
    auto* poll = new QTimer(this);
    connect(poll, &QTimer::timeout, this, &CameraWall::followSettingsFile);
    poll->start(std::chrono::seconds(1));
}

bool CameraWall::isWatchedElsewhere() const {
    return !isStarted_ && !cameras_.empty() && std::ranges::none_of(cameras_, [](const auto& camera) {
        return claimCamera(camera->saved.name) != nullptr;
    });
}

void CameraWall::followSettingsFile() {
    for (const std::shared_ptr<Camera>& camera : cameras_)
        if (camera->isWatchedElsewhere() && (camera->claim = claimCamera(camera->saved.name)))
            open(*camera);
    // Only what has stood for a turn counts: an editor may be half way, and a password reaches the keyring later.
    const std::vector<SavedCamera> saved = SavedCamera::all();
    if (std::exchange(lastRead_, saved) != saved || saved == followed_ || settingsFile::damage())
        return;
    const std::vector<SavedCamera> before = std::exchange(followed_, saved);
    for (const SavedCamera& camera : before) {
        if (find(camera.name) && std::ranges::count(saved, camera.name, &SavedCamera::name) == 0) {
            remove(placeOf(camera.name));
            Q_EMIT changed();
        }
    }
    for (const SavedCamera& camera : saved)
        if (std::ranges::count(before, camera) == 0)
            follow(camera);
}

void CameraWall::follow(const SavedCamera& saved) {
    Camera* camera = find(saved.name);
    if (camera && camera->saved.opensLike(saved))
        return applyFraming(*camera, saved.framing);
    if (camera)
        camera->saved = saved;
    else
        camera = &add(saved, cameras_.size());
    if (isStarted_)
        open(*camera);
    Q_EMIT changed();
}

void CameraWall::applyFraming(Camera& camera, const Framing::Text& framing) {
    if (std::exchange(camera.saved.framing, framing) == framing)
        return;
    bool needsOpening = camera.failure.has_value();
    try {
        camera.feed.setFraming(camera.saved.checkedFraming());
    } catch (const Error&) { // opening it tells of what is wrong
        needsOpening = true;
    }
    // Not after a refused login, of which cameras allow few.
    if (needsOpening && isStarted_ && !(camera.failure && camera.failure->need() != Error::Need::Nothing))
        open(camera);
    Q_EMIT reframed();
}

void CameraWall::reframe(const std::string& name, const Framing::Text& framing) {
    Camera* camera = find(name);
    if (!camera)
        return;
    SavedCamera saved = camera->saved;
    saved.framing = framing;
    saved.saveFraming();
    applyFraming(*camera, framing);
}

void CameraWall::turn(const std::string& name, int quarterTurns) {
    const Camera* camera = find(name);
    if (!camera)
        return;
    Framing framing = Framing::from(camera->saved.framing);
    framing.turn(quarterTurns);
    reframe(name,
            {std::to_string(90 * framing.quarterTurns), camera->saved.framing.aspect, Framing::textOf(framing.zones)});
}

void CameraWall::checkSettingsFile() {
    if (const std::optional<Error> damage = settingsFile::damage())
        return Q_EMIT warned(Text::of(*damage));
    std::vector<SavedCamera> exposed = SavedCamera::all();
    std::erase_if(exposed, [](const SavedCamera& camera) { return !camera.exposesSecrets(); });
    const auto told = std::make_shared<QStringList>();
    for (const SavedCamera& old : exposed) {
        old.moveSecrets(this, [=, this, count = std::ssize(exposed)](const SavedCamera& saved, const Error& news) {
            if (Camera* camera = find(old.name); camera && camera->saved.address == old.address)
                camera->saved = saved;
            if ((*told << Text::of(news)).size() == count)
                Q_EMIT warned(told->join("\n\n"));
        });
    }
}

std::vector<std::string> CameraWall::names() const {
    std::vector<std::string> names;
    names.reserve(cameras_.size());
    for (const std::shared_ptr<Camera>& camera : cameras_)
        names.push_back(camera->saved.name);
    return names;
}

std::size_t CameraWall::placeOf(const std::string& name) const {
    return std::ranges::find(cameras_, name, [](const auto& camera) { return camera->saved.name; }) - cameras_.begin();
}

CameraWall::Camera* CameraWall::find(const std::string& name) const {
    const std::size_t place = placeOf(name);
    return place < cameras_.size() ? cameras_[place].get() : nullptr;
}

CameraWall::Camera& CameraWall::add(const SavedCamera& saved, std::size_t place) {
    Camera& camera =
        **cameras_.insert(cameras_.begin() + static_cast<std::ptrdiff_t>(place),
                          std::shared_ptr<Camera>(new Camera{saved, {watch_, analyzer_, settings_, saved.name}}));
    connect(&camera.feed, &Feed::visitsUpdated, this, &CameraWall::visitsUpdated);
    connect(&camera.feed, &Feed::misturned, this,
            [this, &camera](int quarterTurns) { Q_EMIT misturned(camera.saved.name, quarterTurns); });
    connect(&camera.feed, &Feed::failed, this, [this, &camera](const Error& error) {
        camera.failure = error;
        Q_EMIT failed(camera.saved.name, camera.feed.address(), error);
    });
    connect(&camera.feed, &Feed::sourceChanged, this, [this, &camera] {
        const std::string mode = camera.feed.cameraMode().toStdString();
        try {
            if (camera.feed.source() && std::exchange(camera.saved.mode, mode) != mode)
                camera.saved.saveMode();
        } catch (const Error& error) {
            Q_EMIT warned(Text::of(error));
        }
    });
    return camera;
}

void CameraWall::open(Camera& camera, const std::string& address) {
    camera.feed.open(address, QString::fromStdString(camera.saved.mode));
    try {
        camera.feed.setFraming(camera.saved.checkedFraming());
    } catch (const Error& error) {
        camera.feed.refuse(address, error);
    }
}

void CameraWall::open(Camera& camera) {
    camera.failure.reset();
    claim(camera);
    camera.saved.complete(&camera.feed, [this, &camera](const std::optional<std::string>& address) {
        // An attempt without the password would count as a failed login, and cameras allow few.
        if (address)
            open(camera, *address);
        else
            camera.feed.refuse(camera.saved.address, Error("The keyring has no password for %1.", {camera.saved.name},
                                                           Error::Need::Password));
    });
}

void CameraWall::start() {
    if (std::exchange(isStarted_, true))
        return;
    for (const std::shared_ptr<Camera>& camera : cameras_)
        if (camera->feed.address().empty())
            open(*camera);
}

void CameraWall::show(Camera& camera) {
    shown_.follow(camera.feed); // first, since the window may have one of the devices open
    if (camera.failure)
        open(camera);
    start();
}

void CameraWall::remove(std::size_t place) {
    const std::shared_ptr<Camera> camera = cameras_[place];
    if (shown_.leader() == &camera->feed)
        shown_.close();
    cameras_.erase(cameras_.begin() + static_cast<std::ptrdiff_t>(place));
    closing_.insert(camera);
    camera->feed.close([this, gone = std::weak_ptr(camera)] {
        QTimer::singleShot(0, this, [this, gone] { closing_.erase(gone.lock()); });
    });
}

void CameraWall::save(const std::string& name, const std::string& address, const QString& mode,
                      const std::string& former) {
    SavedCamera saved = SavedCamera::checked(name, address, mode.toStdString());
    const Camera* renamed = find(former);
    if (renamed && saved.name == former && (renamed->feed.address() == address || renamed->saved.address == address))
        return;
    if (renamed)
        saved.framing = renamed->saved.framing;
    if (renamed && renamed->saved.hasSecrets && renamed->saved.address == address)
        throw Error("The keyring has no password for %1.", {former});
    saved.saveInPlaceOf(former);
    if (saved.name != former && find(saved.name)) // another process has removed that camera from the file meanwhile
        remove(placeOf(saved.name));
    if (renamed && saved.name != former)
        renamed->saved.forgetSecrets(this, warnIfSecretsRemain());
    openInPlace(saved, address, placeOf(former), true);
}

void CameraWall::reconnect(const std::string& name, const std::string& address) {
    SavedCamera saved = SavedCamera::checked(name, address, {});
    if (const Camera* former = find(name))
        saved.framing = former->saved.framing;
    std::optional<Error> failure;
    try {
        saved.save();
    } catch (const Error& error) { // the camera can still be watched
        failure = error;
    }
    openInPlace(saved, address, placeOf(name), shown() && shown()->saved.name == name);
    if (failure)
        throw Error(*failure);
}

void CameraWall::openInPlace(const SavedCamera& saved, const std::string& address, std::size_t place, bool isShown) {
    const std::shared_ptr<const void> held = find(saved.name) ? find(saved.name)->claim : nullptr;
    if (place < cameras_.size())
        remove(place);
    Camera& camera = add(saved, place);
    camera.claim = held;
    claim(camera);
    if (isShown)
        shown_.follow(camera.feed);
    open(camera, address);
    start();
    saved.saveSecrets(address, this, [this](const std::optional<Error>& failure) {
        if (failure)
            Q_EMIT warned(tr("%1 The password will be asked for at each start.").arg(Text::of(*failure)));
    });
    Q_EMIT changed();
}

void CameraWall::forget(const std::string& name) {
    const std::size_t place = placeOf(name);
    if (place == cameras_.size())
        return;
    cameras_[place]->saved.forget(this, warnIfSecretsRemain());
    remove(place);
    Q_EMIT changed();
}

keyring::Stored CameraWall::warnIfSecretsRemain() {
    return [this](const std::optional<Error>& failure) {
        if (failure)
            Q_EMIT warned(tr("%1 If it holds the camera's password, that is still there.").arg(Text::of(*failure)));
    };
}

} // namespace mien
