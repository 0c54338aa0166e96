#include "ui/services/saved_cameras.h"

#include "ui/services/settings_file.h"
#include "vision/gallery/names.h"
#include "vision/media/cameras/camera_devices.h"
#include "vision/media/streams/address_secrets.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"
#include "vision/watch/watch.h"

#include <QLockFile>
#include <QSettings>

namespace mien {
namespace {

using SavedCameras = std::vector<SavedCamera>;

/// Ignores the array's "size", which people forget to update when they add an entry.
SavedCameras readCameras(QSettings& file) {
    file.beginGroup("cameras");
    std::multimap<int, SavedCamera> numbered;
    for (const QString& group : file.childGroups()) {
        // A value with a comma that someone typed into the file is read as a list.
        const auto text = [&](const char* key) {
            return file.value(group + key).toStringList().join(',').toStdString();
        };
        const SavedCamera camera{text("/name"),
                                 text("/address"),
                                 text("/mode"),
                                 file.value(group + "/hasSecrets").toBool(),
                                 {text("/rotation"), text("/aspect"), text("/zones")},
                                 text("/edition")};
        // An unclosed quote pulls the following lines into the value, with any secrets in them.
        const bool isWhole = !camera.name.empty() && !camera.address.empty() &&
                             (camera.name + camera.address).find('\n') == std::string::npos;
        if (isWhole && group.front().isDigit())
            numbered.emplace(group.toInt(), camera);
    }
    file.endGroup();
    SavedCameras cameras;
    for (const auto& [number, camera] : numbered)
        cameras.push_back(camera);
    return cameras;
}

void changeCameras(const std::function<void(SavedCameras&)>& edit) {
    settingsFile::change([&](QSettings& file) {
        SavedCameras cameras = readCameras(file);
        edit(cameras);
        file.remove("cameras");
        file.beginWriteArray("cameras");
        for (int index = 0; const SavedCamera& camera : cameras) {
            file.setArrayIndex(index++);
            file.setValue("name", QString::fromStdString(camera.name));
            file.setValue("address", QString::fromStdString(camera.address));
            file.setValue("mode", QString::fromStdString(camera.mode));
            file.setValue("hasSecrets", camera.hasSecrets);
            for (const auto& [key, value] : {std::pair("rotation", camera.framing.rotation),
                                             {"aspect", camera.framing.aspect},
                                             {"zones", camera.framing.zones},
                                             {"edition", camera.edition}})
                if (!value.empty())
                    file.setValue(key, QString::fromStdString(value));
        }
        file.endArray();
    });
}

/// Edits the camera only if it is still saved under the same name and address.
void changeCamera(const SavedCamera& known, const std::function<void(SavedCamera&)>& edit) {
    changeCameras([&](SavedCameras& cameras) {
        for (SavedCamera& camera : cameras)
            if (camera.name == known.name && camera.address == known.address)
                edit(camera);
    });
}

std::string keyringKeyOf(const SavedCamera& camera) {
    return "camera " + camera.name;
}

std::string variableFor(const char* prefix, const std::string& camera) {
    return prefix + QByteArray::fromStdString(slugOf(camera)).toUpper().toStdString();
}

std::string addressVariableOf(const std::string& camera) {
    return variableFor("MIEN_ADDRESS_", camera);
}

} // namespace

std::shared_ptr<const void> claimCamera(const std::string& name) {
    // Hashed, since a name may be longer than a file's.
    const std::string file = settingsFile::path() + ".watching-" + std::to_string(std::hash<std::string>()(name));
    const auto lock = std::make_shared<QLockFile>(QString::fromStdString(file));
    lock->setStaleLockTime(0); // valid while its process lives
    return lock->tryLock() || lock->error() != QLockFile::LockFailedError ? lock : nullptr;
}

std::string passwordVariableOf(const std::string& camera) {
    return variableFor("MIEN_PASSWORD_", camera);
}

SavedCamera SavedCamera::checked(const std::string& name, const std::string& address, const std::string& mode) {
    if (isUrl(address))
        StreamAddress(address).requireUnambiguous();
    else if (!isCameraAddress(address))
        throw Error("%1 is not a camera or a stream.", {withoutCredentials(address)});
    if (hasMaskedPath(address))
        throw Error("%1 has *** where a part is left out. Give the whole address.", {withoutCredentials(address)});
    const std::string normalised = normalisedName(name);
    return {normalised, withoutSecrets(address, normalised),   mode, mien::hasSecrets(address, normalised),
            {},         std::to_string(randomId() % 1'000'000)};
}

Framing SavedCamera::checkedFraming() const {
    try {
        return Framing::from(framing);
    } catch (const Error& error) {
        throw Error("The camera \"%1\" can't be watched. %2", {name, error.what()});
    }
}

std::vector<SavedCamera> SavedCamera::all() {
    QSettings file("mien", "mien");
    return readCameras(file);
}

void SavedCamera::saveInPlaceOf(const std::string& former) const {
    changeCameras([&](SavedCameras& cameras) {
        if (const auto place = std::ranges::find(cameras, former, &SavedCamera::name); place != cameras.end())
            *place = *this;
        else
            cameras.push_back(*this);
        std::vector<std::string> names(cameras.size());
        std::ranges::transform(cameras, names.begin(), &SavedCamera::name);
        if (std::ranges::count(names, name) > 1)
            throw Error("A camera is already called \"%1\".", {name});
        requireDistinctCameras(names);
    });
}

void SavedCamera::saveMode() const {
    changeCamera(*this, [this](SavedCamera& camera) { camera.mode = mode; });
}

void SavedCamera::saveFraming() const {
    changeCamera(*this, [this](SavedCamera& camera) { camera.framing = framing; });
}

void SavedCamera::saveSecrets(const std::string& wholeAddress, QObject* context, const keyring::Stored& done) const {
    if (hasSecrets)
        keyring::store(keyringKeyOf(*this), wholeAddress, context, done);
    else // erases any secrets of the camera that this one replaces
        keyring::erase(keyringKeyOf(*this), context, [done](const std::optional<Error>&) { done(std::nullopt); });
}

void SavedCamera::forget(QObject* context, const keyring::Stored& done) const {
    changeCameras([this](SavedCameras& cameras) {
        std::erase_if(cameras, [this](const SavedCamera& camera) { return camera.name == name; });
    });
    forgetSecrets(context, done);
}

void SavedCamera::forgetSecrets(QObject* context, const keyring::Stored& done) const {
    if (hasSecrets)
        keyring::erase(keyringKeyOf(*this), context, done);
    else
        done(std::nullopt);
}

void SavedCamera::complete(QObject* context, const keyring::Completed& done) const {
    const std::string given = qgetenv(addressVariableOf(name).c_str()).trimmed().toStdString();
    const std::string whole = isUrl(given) ? given : address;
    if (hasSecrets && !isUrl(given))
        keyring::complete(address, keyringKeyOf(*this), passwordVariableOf(name), context, done);
    else
        done(keyring::withPasswordFrom(passwordVariableOf(name), whole).value_or(whole));
}

std::string SavedCamera::variable() const {
    return hasMaskedPath(address) ? addressVariableOf(name) : passwordVariableOf(name);
}

Error SavedCamera::adviceWithoutKeyring() const {
    if (hasMaskedPath(address))
        return Error("The keyring has no address for %1. Give the whole of it in the environment, as %2.",
                     {name, variable()});
    return Error("The keyring has no password for %1. Give it in the environment, as %2.", {name, variable()});
}

bool SavedCamera::exposesSecrets() const {
    return StreamAddress(address).isUnambiguous() && mien::hasSecrets(address, name);
}

void SavedCamera::moveSecrets(QObject* context,
                              const std::function<void(const SavedCamera&, const Error& news)>& done) const {
    const auto leave = [done, camera = *this](const Error& cause) {
        done(camera, Error("The address of \"%1\" may hold a secret, which is still in %2. %3",
                           {camera.name, settingsFile::path(), cause.what()}));
    };
    const auto move = [=, camera = *this](const std::optional<std::string>& entry, const std::optional<Error>& unread) {
        if (unread) // the entry may hold a password, which must not be overwritten
            return leave(*unread);
        const std::string whole = camera.hasSecrets ? entry.value_or(camera.address) : camera.address;
        const SavedCamera moved{camera.name,   withoutSecrets(whole, camera.name), camera.mode, true, camera.framing,
                                camera.edition};
        moved.saveSecrets(whole, context, [=](const std::optional<Error>& failure) {
            if (failure)
                return leave(*failure);
            try {
                changeCamera(camera, [&](SavedCamera& saved) {
                    saved.address = moved.address;
                    saved.hasSecrets = true;
                });
            } catch (const Error& error) {
                return leave(error);
            }
            done(moved, Error("The address of \"%1\" may hold a secret, so Mien has moved it to the keyring. A service "
                              "that has no keyring now needs %2.",
                              {moved.name, moved.variable()}));
        });
    };
    keyring::read(address, keyringKeyOf(*this), context, move);
}

} // namespace mien
