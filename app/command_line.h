#pragma once

#include "app/commands.h"

namespace mien {

struct Invocation {
    Options options;
    int (*command)(const Options&) = nullptr; ///< null after help, the version or a usage error has been printed
    int status = 0;                           ///< then, the exit status
};

Invocation parseCommandLine(int count, const char* const* arguments);

} // namespace mien
