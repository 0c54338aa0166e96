#include "vision/base/locations.h"

#include "vision/base/error.h"

#include <cstdlib>

namespace mien {
namespace {

namespace fs = std::filesystem;

fs::path fromEnvironment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// The folder is beside the program in a build tree, and one level up in an installation.
fs::path installedFolder(const char* name) {
    const fs::path home = programFolder();
    std::error_code error;
    return (fs::is_directory(home / name, error) ? home : home.parent_path()) / name;
}

} // namespace

fs::path programFolder() {
    std::error_code error;
    return fs::read_symlink("/proc/self/exe", error).parent_path();
}

fs::path dataFolder() {
    if (fs::path chosen = fromEnvironment("MIEN_DATA_DIR"); !chosen.empty())
        return chosen;
    fs::path folder = installedFolder("share/mien");
    if (std::error_code error; !fs::is_directory(folder, error))
        throw Error("Mien's models are not in %1. Reinstall Mien, or set MIEN_DATA_DIR to their folder.", {folder});
    return folder;
}

fs::path pluginFolder() {
    return installedFolder("lib/mien");
}

fs::path defaultGalleryFile() {
    fs::path data = fromEnvironment("XDG_DATA_HOME");
    if (!data.is_absolute())
        data = fromEnvironment("HOME") / ".local/share";
    return data / "mien/gallery.db";
}

} // namespace mien
