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

/// Calls `edit` under a lock that excludes other Mien processes, then writes the file atomically. Throws Error if the
/// file is damaged or can't be written, and passes on what `edit` throws.
void change(const std::function<void(QSettings&)>& edit);

} // namespace mien::settingsFile
