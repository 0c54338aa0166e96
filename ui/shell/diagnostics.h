#pragma once

#include <QString>

namespace mien {

/// Versions, CPU kernels, camera modes and recent log messages, in English and without names or passwords. It queries
/// camera drivers and may block, so the window calls it in the background.
QString diagnosticsReport();

} // namespace mien
