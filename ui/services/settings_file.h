#pragma once

#include "vision/base/error.h"

#include <functional>
#include <optional>

class QSettings;

// mien/mien.conf under $XDG_CONFIG_HOME, which several programs may change at once, and people may edit.
namespace mien::settingsFile {

std::string path();

/// Names the first line that can't be read, and so would be lost if the file were written.
std::optional<Error> damage();

/// Lets `edit` read and change it while no other Mien can, and writes it whole or not at all. Throws Error, also for
/// damage, and whatever `edit` throws.
void change(const std::function<void(QSettings&)>& edit);

} // namespace mien::settingsFile
