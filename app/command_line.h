#pragma once

namespace mien {

/// Parses the command line, runs the command that it names, and returns the exit status. Throws what that throws.
int runCommandLine(int count, const char* const* arguments);

} // namespace mien
