#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"

namespace mien {
namespace {

int printCameras(const SharedOptions& /*shared*/, const bool& asJson) {
    const std::vector<CameraDevice> cameras = listCameras();
    if (const std::optional<Error> reason = whyCamerasArePassedOver())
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

} // namespace

void addCameras(Syntax program) {
    const auto [command, asJson] = program.command("cameras", "List the cameras and their modes", printCameras);
    command.add("--json", asJson, "Print JSON");
}

} // namespace mien
