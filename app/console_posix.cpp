#include "app/console.h"

#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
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

void eraseBar() {
    if (std::exchange(barIsShown, false))
        std::fputs("\r\033[K", stderr);
}

} // namespace

void print(const std::string& text) {
    static const bool sharesTerminal = isatty(STDOUT_FILENO) != 0;
    const std::lock_guard lock(terminal);
    if (sharesTerminal)
        eraseBar();
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw OutputClosed{errno};
}

void tell(const std::string& message) {
    const std::lock_guard lock(terminal);
    eraseBar();
    std::fprintf(stderr, "mien: %s\n", message.c_str());
}

std::string counted(std::int64_t count, const std::string& one, const std::string& many) {
    return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

void catchInterrupts() {
    // A handler may do next to nothing, so a thread requests the stop.
    sem_init(&signalled, 0, 0);
    std::thread([] {
        while (sem_wait(&signalled) != 0) {
        }
        interrupts.request_stop();
    }).detach();

    struct sigaction action {};
    action.sa_handler = [](int) { sem_post(&signalled); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) // unless under nohup
        sigaction(SIGHUP, &action, nullptr);
    // As errors instead, these let unfinished files be removed.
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
