#pragma once

#include "ui/services/saved_cameras.h"

namespace mien {

/// The saved cameras, once any secrets in the settings file have gone to the keyring. Tells of those, and of damage.
std::vector<SavedCamera> tendedCameras();

} // namespace mien
