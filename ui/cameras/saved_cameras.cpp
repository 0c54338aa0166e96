#include "ui/cameras/saved_cameras.h"

#include "vision/events/event.h"
#include "vision/gallery/names.h"
#include "vision/limits.h"
#include "vision/sources/camera_devices.h"
#include "vision/sources/streams/stream_address.h"
#include "vision/sources/urls.h"

#include <QLockFile>
#include <QSettings>

namespace mien {
namespace {

void writeCameras(const std::vector<SavedCamera>& cameras) {
    QSettings file("mien", "mien");
    file.remove("cameras");
    file.beginWriteArray("cameras");
    for (int index = 0; const SavedCamera& camera : cameras) {
        file.setArrayIndex(index++);
        file.setValue("name", QString::fromStdString(camera.name));
        file.setValue("address", QString::fromStdString(camera.address));
        file.setValue("mode", QString::fromStdString(camera.mode));
        file.setValue("hasSecrets", camera.hasSecrets);
    }
    file.endArray();
    file.sync();
    if (file.status() == QSettings::AccessError)
        throw Error("%1 can't be written.", {file.fileName().toStdString()});
}

std::string keyringKeyOf(const SavedCamera& camera) {
    return "camera " + camera.name;
}

} // namespace

std::shared_ptr<const void> claimSavedCameras() {
    const auto lock = std::make_shared<QLockFile>(QSettings("mien", "mien").fileName() + ".watching");
    lock->setStaleLockTime(0); // it lasts as long as its process
    return lock->tryLock() || lock->error() != QLockFile::LockFailedError ? lock : nullptr;
}

std::string passwordVariableOf(const std::string& camera) {
    return "MIEN_PASSWORD_" + QByteArray::fromStdString(slugOf(camera)).toUpper().toStdString();
}

void requireDistinctCameras(const std::vector<std::string>& names) {
    if (names.size() > limits::cameras)
        throw Error("Mien watches at most %1 cameras.", {std::to_string(limits::cameras)});
    std::map<std::string, std::string> bySlug;
    for (const std::string& name : names)
        if (const auto [other, isNew] = bySlug.emplace(slugOf(name), name); !isNew)
            throw Error("The camera names \"%1\" and \"%2\" must differ in more than case and punctuation.",
                        {other->second, name});
}

SavedCamera SavedCamera::checked(const std::string& name, const std::string& address, const std::string& mode,
                                 const std::vector<SavedCamera>& others) {
    if (!isUrl(address) && !isCameraAddress(address))
        throw Error("%1 is not a camera or a stream.", {withoutPassword(address)});
    if (isUrl(address) && StreamAddress(address).location.find('@') != std::string::npos)
        throw Error(
            "It isn't clear where the password in %1 ends. Leave it out and let Mien ask, or percent-encode its "
            "@, / and #, and any @ in the path.",
            {withoutPassword(address)});
    SavedCamera camera{normalisedName(name), keyring::withoutSecrets(address), mode, keyring::hasSecrets(address)};
    std::vector<std::string> names{camera.name};
    for (const SavedCamera& other : others)
        if (other.name != camera.name)
            names.push_back(other.name);
    requireDistinctCameras(names);
    return camera;
}

std::vector<SavedCamera> SavedCamera::all() {
    QSettings file("mien", "mien");
    // A value with a comma that someone typed into the file is read as a list.
    const auto text = [&](const char* key) { return file.value(key).toStringList().join(',').toStdString(); };
    std::vector<SavedCamera> cameras;
    // More than the limit are read, so that it is said and none is lost. This only bounds a count that is damaged.
    const int count = std::min(file.beginReadArray("cameras"), 10'000);
    for (int index = 0; index < count; ++index) {
        file.setArrayIndex(index);
        if (!text("address").empty())
            cameras.push_back({text("name"), text("address"), text("mode"), file.value("hasSecrets").toBool()});
    }
    return cameras;
}

void SavedCamera::save() const {
    std::vector<SavedCamera> cameras = all();
    if (const auto own = std::ranges::find(cameras, name, &SavedCamera::name); own != cameras.end())
        *own = *this;
    else
        cameras.push_back(*this);
    writeCameras(cameras);
}

void SavedCamera::saveSecrets(const std::string& wholeAddress, QObject* context, const keyring::Stored& done) const {
    if (hasSecrets)
        keyring::store(keyringKeyOf(*this), wholeAddress, context, done);
    else // those of a camera that it replaces
        keyring::erase(keyringKeyOf(*this), context, [done](const std::optional<Error>&) { done(std::nullopt); });
}

void SavedCamera::forget(QObject* context, const keyring::Stored& done) const {
    std::vector<SavedCamera> cameras = all();
    std::erase_if(cameras, [this](const SavedCamera& camera) { return camera.name == name; });
    writeCameras(cameras);
    if (hasSecrets)
        keyring::erase(keyringKeyOf(*this), context, done);
    else
        done(std::nullopt);
}

void SavedCamera::complete(QObject* context, const std::function<void(const std::optional<std::string>&)>& done) const {
    if (hasSecrets)
        keyring::complete(address, keyringKeyOf(*this), passwordVariableOf(name), context, done);
    else
        done(keyring::withPasswordFrom(passwordVariableOf(name), address).value_or(address));
}

} // namespace mien
