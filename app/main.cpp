#include "app/command_line.h"
#include "app/console.h"

#include <opencv2/core/utils/logger.hpp>

#include <sys/stat.h>

#include <cstdio>

namespace {

int run(int count, const char* const* arguments) {
    using namespace mien;
    try {
        const Invocation invocation = parseCommandLine(count, arguments);
        return invocation.command ? invocation.command(invocation.options) : invocation.status;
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
    mien::catchInterrupts();
    // Frames and faces already fill the cores, and Mien words its own errors.
    cv::setNumThreads(0);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);

    const int status = run(count, arguments);
    // A thread may still be stuck in a camera's driver, so libraries' statics must not be destroyed under it.
    std::fflush(nullptr);
    std::_Exit(status);
}
