#include "app/commands.h"
#include "app/console.h"
#include "app/memory.h"
#include "vision/media/input_file.h"
#include "vision/media/library_reports.h"
#include "vision/media/photos/photo.h"

#include <sys/stat.h>

#include <cstdio>

namespace {

int run(int count, const char* const* arguments) {
    using namespace mien;
    try {
        return runCommandLine(count, arguments);
    } catch (const OutputClosed& closed) {
        if (closed.cause != EPIPE)
            tell("The output can't be written: " + std::generic_category().message(closed.cause) + '.');
    } catch (const std::exception& exception) {
        tell(Error::from(exception).what());
    }
    return 1;
}

} // namespace

int main(int count, char** arguments) {
    umask(0077);
    mien::reuseFrameMemory();
    mien::preferBundledPhotoDecoders();
    mien::catchInterrupts();
    mien::stopWaitingForInputOn(mien::interruption());
    // Frames and faces already fill the cores.
    cv::setNumThreads(0);
    mien::captureLibraryMessages();

    const int status = run(count, arguments);
    // A thread may still be stuck in a camera's driver, so libraries' statics must not be destroyed under it.
    std::fflush(nullptr);
    std::_Exit(status);
}
