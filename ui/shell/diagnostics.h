#pragma once

#include <QString>

namespace mien {

/// Versions, the CPU's kernels, the cameras' modes and the latest messages, in English and without names or passwords.
/// It asks the cameras' drivers, so the window calls it in the background.
QString diagnosticsReport();

} // namespace mien
