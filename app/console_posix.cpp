#include "app/console.h"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

namespace mien {
namespace {

std::mutex terminal;
bool barIsShown = false;
sem_t signalled;
std::stop_source interrupts;

/// A pipe that nobody reads must not keep an interrupted program alive. Returns 0 or an errno.
int writeAll(int handle, std::string_view text) {
    static std::array<int, 3> waitsSinceInterrupt{};
    while (!text.empty()) {
        if (waitsSinceInterrupt.at(handle) >= 10)
            return EPIPE;
        if (pollfd output{handle, POLLOUT, 0}; poll(&output, 1, 100) <= 0) {
            waitsSinceInterrupt.at(handle) += interrupts.stop_requested() ? 1 : 0;
            continue;
        }
        // Only a write of up to PIPE_BUF bytes is sure not to block.
        const ssize_t count = write(handle, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return errno;
        text.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return 0;
}

void eraseBar() {
    if (std::exchange(barIsShown, false))
        writeAll(STDERR_FILENO, "\r\033[K");
}

void onSignal(int signal) {
    // `timeout` sends its signal twice in a moment, so only a later one means that the user has lost patience.
    static std::atomic<std::int64_t> first = 0;
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    const std::int64_t milliseconds = std::int64_t{1000} * time.tv_sec + time.tv_nsec / 1'000'000;
    if (std::int64_t earlier = 0; first.compare_exchange_strong(earlier, milliseconds)) {
        sem_post(&signalled);
    } else if (milliseconds - earlier > 1000) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

} // namespace

void print(const std::string& text) {
    static const bool sharesTerminal = isatty(STDOUT_FILENO) != 0;
    // A full output pipe must not block threads that only write to standard error.
    static std::mutex pipe;
    const std::lock_guard lock(sharesTerminal ? terminal : pipe);
    if (sharesTerminal)
        eraseBar();
    if (const int cause = writeAll(STDOUT_FILENO, text); cause != 0)
        throw OutputClosed{cause};
}

void tell(const std::string& message) {
    const std::lock_guard lock(terminal);
    eraseBar();
    writeAll(STDERR_FILENO, "mien: " + message + '\n');
}

void tell(const std::vector<Error>& warnings) {
    for (const Error& warning : warnings)
        tell(warning.what());
}

bool isOutputATerminal() {
    return isatty(STDOUT_FILENO) == 1;
}

std::string counted(std::int64_t count, const std::string& one, const std::string& many) {
    return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

void catchInterrupts() {
    // A signal handler may call very little, so a thread requests the stop.
    sem_init(&signalled, 0, 0);
    std::thread([] {
        while (sem_wait(&signalled) != 0) {
        }
        interrupts.request_stop();
    }).detach();

    struct sigaction action {};
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) // unless under nohup
        sigaction(SIGHUP, &action, nullptr);
    // With these ignored, the write fails instead, and unfinished files can be removed.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

std::stop_token interruption() {
    return interrupts.get_token();
}

ProgressBar::~ProgressBar() {
    const std::lock_guard lock(terminal);
    eraseBar();
}

void ProgressBar::show(double fraction, const std::string& note) {
    using namespace std::chrono_literals;
    static const bool isTerminal = isatty(STDERR_FILENO) != 0;
    const Clock::time_point now = Clock::now();
    if (!isTerminal || now - drawn_ < 100ms)
        return;
    drawn_ = now;

    constexpr int width = 24;
    fraction = std::clamp(fraction, 0.0, 1.0);
    std::string text = note;
    if (note.empty() && fraction > 0.01)
        text = std::to_string(1 + static_cast<int>((now - started_) / 1.0s * (1 - fraction) / fraction)) + " s left";
    const std::lock_guard lock(terminal);
    std::fprintf(stderr, "\r[%-*s] %3d%%  %s\033[K", width,
                 std::string(static_cast<int>(fraction * width), '#').c_str(), static_cast<int>(fraction * 100),
                 text.c_str());
    barIsShown = true;
}

Progress ProgressBar::progress() {
    return {[this](double fraction) { show(fraction); }, interruption()};
}

} // namespace mien
