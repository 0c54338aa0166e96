#pragma once

#include <filesystem>

namespace mien {

std::filesystem::path programFolder();

/// The folder of the weights, the centres and the demo pictures: $MIEN_DATA_DIR, or `share/mien` beside the program or
/// in the folder above. Throws Error if $MIEN_DATA_DIR is empty and neither folder exists.
std::filesystem::path dataFolder();

/// `lib/mien` beside the program or in the folder above. It may not exist.
std::filesystem::path pluginFolder();

/// `mien/gallery.db` under $XDG_DATA_HOME, which defaults to ~/.local/share.
std::filesystem::path defaultGalleryFile();

} // namespace mien
