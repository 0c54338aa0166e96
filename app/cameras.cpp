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

/// Applies the options to a camera's framing. Throws UsageError.
Framing::Text reframed(const Framing::Text& former, const CamerasOptions& options) {
    Framing::Text text = former;
    if (options.aspect)
        text.aspect = *options.aspect == "none" ? "" : *options.aspect;
    if (!options.zones.empty())
        text.zones.clear();
    for (const std::string& zone : options.zones)
        if (zone != "none")
            text.zones.append(zone.empty() ? "-" : zone).append("|");
    text.rotation = options.rotation.value_or(text.rotation);
    try {
        Framing framing = Framing::from(text);
        // Zones that aren't given anew stay on the same part of the scene.
        if (options.zones.empty() && !framing.zones.empty())
            framing.turn(framing.quarterTurns - Framing::from({former.rotation}).quarterTurns);
        text.zones = Framing::textOf(framing.zones);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    return text;
}

SavedCamera savedCameraNamed(const std::string& name) {
    const std::vector<SavedCamera> cameras = SavedCamera::all();
    const auto camera = std::ranges::find(cameras, name, &SavedCamera::name);
    if (camera == cameras.end())
        throw settingsFile::damage().value_or(Error("No saved camera is called \"%1\".", {name}));
    return *camera;
}

int setFraming(const CamerasOptions& options) {
    if (const std::optional<Error> damage = settingsFile::damage())
        throw Error(*damage);
    SavedCamera camera = savedCameraNamed(options.toSet);
    if (options.rotation || options.aspect || !options.zones.empty()) {
        camera.framing = reframed(camera.framing, options);
        camera.saveFraming();
    }
    const auto& [rotation, aspect, zones] = camera.framing;
    print("rotation\t" + (rotation.empty() ? "0" : rotation) + "\naspect\t" + (aspect.empty() ? "none" : aspect) +
          "\nzones\t" + (zones.empty() ? "none" : zones) + '\n');
    return 0;
}

int saveCamera(const CamerasOptions& options, const std::string& mode) {
    const NamedSource source(options.toSave);
    if (source.name.empty())
        throw UsageError("--save needs NAME=SOURCE");
    // A device's number may change, unlike its id.
    const std::string given = isCameraAddress(source.address) ? findCamera(source.address).id : source.address;
    const std::string address = keyring::withPasswordFrom(passwordVariableOf(source.name), given).value_or(given);
    SavedCamera camera = SavedCamera::checked(source.name, address, mode);
    for (const SavedCamera& former : SavedCamera::all())
        if (former.name == camera.name)
            camera.framing = former.framing;
    camera.framing = reframed(camera.framing, options);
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
    const SavedCamera camera = savedCameraNamed(name);
    changeKeyring([&](QObject* context, const keyring::Stored& done) { camera.forget(context, done); },
                  " If it holds the camera's password, that is still there.");
    print("Forgot " + name + ".\n");
    loadSavedCameras();
    return 0;
}

} // namespace

int runCameras(const SharedOptions& shared, const CamerasOptions& options) {
    if (std::ranges::count(std::array{options.asJson, options.saved, !options.toSave.empty(), !options.toForget.empty(),
                                      !options.toSet.empty()},
                           true) > 1)
        throw UsageError("cameras takes only one of --json, --saved, --save, --set and --forget");
    if (!options.toSet.empty())
        return setFraming(options);
    if (options.toSave.empty() && (options.rotation || options.aspect || !options.zones.empty()))
        throw UsageError("--rotate, --aspect and --zone need --set or --save");
    if (!options.toSave.empty())
        return saveCamera(options, shared.cameraMode);
    if (!options.toForget.empty())
        return forgetCamera(options.toForget);
    return options.saved ? printSavedCameras() : printCameras(options.asJson);
}

} // namespace mien
