#include "app/saved_camera_upkeep.h"

#include "app/console.h"
#include "app/keyring_wait.h"
#include "ui/services/settings_file.h"
#include "vision/base/progress.h"

namespace mien {

std::vector<SavedCamera> tendedCameras() {
    std::vector<SavedCamera> cameras = SavedCamera::all();
    if (const std::optional<Error> damage = settingsFile::damage()) {
        tell(damage->what());
        return cameras;
    }
    try {
        for (SavedCamera& camera : cameras) {
            if (!camera.exposesSecrets())
                continue;
            waitForKeyring([&](QObject* context, const std::function<void()>& done) {
                camera.moveSecrets(context, [&, done](const SavedCamera& saved, const Error& news) {
                    camera = saved;
                    tell(news.what());
                    done();
                });
            });
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& silence) { // of a locked keyring, without which these cameras still work
        tell(silence.what());
    }
    return cameras;
}

} // namespace mien
