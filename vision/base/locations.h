#pragma once

#include <filesystem>

namespace mien {

std::filesystem::path programFolder();

/// The folder of the weights, the centres and the demo pictures: $MIEN_DATA_DIR, or `share/mien` beside the
/// program or in a folder above it. Throws Error if there is none.
std::filesystem::path dataFolder();

/// `lib/mien` beside the program or in a folder above it, whether or not it is there.
std::filesystem::path pluginFolder();

/// `mien/gallery.db` under $XDG_DATA_HOME, which defaults to ~/.local/share.
std::filesystem::path defaultGalleryFile();

} // namespace mien
