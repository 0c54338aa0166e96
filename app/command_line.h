#pragma once

namespace mien {

/// Parses the command line, runs the command, and returns the exit status. The command's Errors pass through.
int runCommandLine(int count, const char* const* arguments);

} // namespace mien
