#pragma once

#include "vision/base/progress.h"

#include <chrono>

namespace mien {

/// Writes a result to standard output at once. Throws OutputClosed if that fails.
void print(const std::string& text);

/// Nobody reads standard output any longer, or its disk is full.
struct OutputClosed {
    int cause;
};

bool isOutputATerminal();

/// Writes a line to standard error.
void tell(const std::string& message);
void tell(const std::vector<Error>& warnings);

/// Such as "1 sample" or "3 samples".
std::string counted(std::int64_t count, const std::string& one, const std::string& many);

/// Makes SIGINT, SIGTERM and SIGHUP stop `interruption()`. Another signal, over a second later, kills the program.
void catchInterrupts();
std::stop_token interruption();

/// Drawn on standard error, if that is a terminal. The destructor erases the bar.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(double fraction, const std::string& note = {});

    /// Reports to this bar, and is cancelled by Ctrl-C.
    Progress progress();

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point started_ = Clock::now();
    Clock::time_point drawn_ = started_;
};

} // namespace mien
