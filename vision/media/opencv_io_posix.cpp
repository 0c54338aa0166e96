#include "vision/media/opencv_io.h"

#include "vision/base/error.h"
#include "vision/base/locations.h"

#include <dlfcn.h>

namespace mien {

const OpenCvIo& openCvIo() {
    static const OpenCvIo* const table = [] {
        void* const plugin = dlopen((pluginFolder() / "opencv-io.so").c_str(), RTLD_LAZY);
        const void* const symbol = plugin ? dlsym(plugin, "mienOpenCvIo") : nullptr;
        if (!symbol)
            throw Error("A part of Mien can't be loaded: %1. Reinstall Mien.", {dlerror()});
        return static_cast<const OpenCvIo*>(symbol);
    }();
    return *table;
}

} // namespace mien
