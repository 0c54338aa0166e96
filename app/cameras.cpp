#include "app/camera_setup.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "ui/services/settings_file.h"
#include "vision/media/streams/address_secrets.h"
#include "vision/media/streams/urls.h"

namespace mien {
namespace {

int printCameras(bool asJson) {
    const std::vector<CameraDevice> cameras = listCameras();
    if (const std::optional<Error> reason = unlistedCameraError())
        tell(reason->what());
    if (asJson) {
        print(camerasJson(cameras));
        return 0;
    }
    if (cameras.empty())
        tell("No camera was found.");
    for (const CameraDevice& camera : cameras) {
        try {
            findCamera(camera.path);
            print(camera.path + "  " + camera.name + "\n  id: " + camera.id + '\n');
            for (const CameraMode& mode : camera.modes)
                print("  " + mode.text() + (&mode == camera.modes.data() ? "  (default)\n" : "\n"));
        } catch (const Error& error) {
            tell(error.what());
        }
    }
    return 0;
}

int printSavedCameras() {
    const std::vector<SavedCamera> cameras = loadSavedCameras();
    for (const SavedCamera& camera : cameras)
        print(camera.name + '\t' +
              (isUrl(camera.address) ? shownAddress(camera.address, camera.name) : withoutCredentials(camera.address)) +
              '\n');
    if (cameras.empty())
        tell("No camera is saved. Add one with \"mien cameras --save NAME=SOURCE\".");
    return 0;
}

/// Runs `change` and waits for the keyring. A failure is printed, followed by `remedy`.
void changeKeyring(const std::function<void(QObject*, const keyring::Stored&)>& change, const std::string& remedy) {
    waitForKeyring([&](QObject* context, const std::function<void()>& done) {
        change(context, [&, done](const std::optional<Error>& failure) {
            if (failure)
                tell(failure->what() + remedy);
            done();
        });
    });
}

int saveCamera(const NamedSource& source, const std::string& mode) {
    if (source.name.empty())
        throw UsageError("--save needs NAME=SOURCE");
    // A device's number may change, unlike its id.
    const std::string given = isCameraAddress(source.address) ? findCamera(source.address).id : source.address;
    const std::string address = keyring::withPasswordFrom(passwordVariableOf(source.name), given).value_or(given);
    const SavedCamera camera = SavedCamera::checked(source.name, address, mode);
    camera.save();
    changeKeyring([&](QObject* context, const keyring::Stored& done) { camera.saveSecrets(address, context, done); },
                  (hasMaskedPath(camera.address)
                       ? " So the part of the address that may be a secret is not saved: give the whole address"
                       : " So the password is not saved: give it") +
                      (" to \"mien watch\" as " + camera.variable() + '.'));
    print("Saved " + camera.name + ".\n");
    loadSavedCameras();
    return 0;
}

int forgetCamera(const std::string& name) {
    const std::vector<SavedCamera> cameras = SavedCamera::all();
    const auto camera = std::ranges::find(cameras, name, &SavedCamera::name);
    if (camera == cameras.end())
        throw settingsFile::damage().value_or(Error("No saved camera is called \"%1\".", {name}));
    changeKeyring([&](QObject* context, const keyring::Stored& done) { camera->forget(context, done); },
                  " If it holds the camera's password, that is still there.");
    print("Forgot " + name + ".\n");
    loadSavedCameras();
    return 0;
}

} // namespace

int runCameras(const SharedOptions& shared, const CamerasOptions& options) {
    if (std::ranges::count(
            std::array{options.asJson, options.saved, !options.toSave.empty(), !options.toForget.empty()}, true) > 1)
        throw UsageError("cameras takes only one of --json, --saved, --save and --forget");
    if (!options.toSave.empty())
        return saveCamera(NamedSource(options.toSave), shared.cameraMode);
    if (!options.toForget.empty())
        return forgetCamera(options.toForget);
    return options.saved ? printSavedCameras() : printCameras(options.asJson);
}

} // namespace mien
