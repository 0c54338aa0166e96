#pragma once

#include <string>
#include <vector>

namespace mien {

/// Runs a program from the PATH, without a shell. False if it is missing or fails.
bool runProgram(std::vector<std::string> words);

} // namespace mien
