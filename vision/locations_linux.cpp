#include "vision/locations.h"

#include "vision/error.h"

#include <cstdlib>

namespace mien {
namespace {

namespace fs = std::filesystem;

fs::path fromEnvironment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

} // namespace

fs::path programFolder() {
    std::error_code error;
    return fs::read_symlink("/proc/self/exe", error).parent_path();
}

fs::path dataFolder() {
    if (fs::path chosen = fromEnvironment("MIEN_DATA_DIR"); !chosen.empty())
        return chosen;
    const fs::path home = programFolder();
    for (const fs::path& prefix : {home, home.parent_path()})
        if (std::error_code error; fs::is_directory(prefix / "share/mien", error))
            return prefix / "share/mien";
    throw Error("Mien's models are not in %1. Reinstall Mien, or set MIEN_DATA_DIR to their folder.",
                {home.parent_path() / "share/mien"});
}

fs::path defaultGalleryFile() {
    fs::path data = fromEnvironment("XDG_DATA_HOME");
    if (!data.is_absolute())
        data = fromEnvironment("HOME") / ".local/share";
    return data / "mien/gallery.db";
}

} // namespace mien
