#include "vision/base/log.h"

#include <opencv2/core.hpp>

#include <chrono>
#include <deque>
#include <mutex>
#include <regex>

namespace mien {
namespace {

/// Never destroyed, since a thread that is stuck in a driver may still log while the program ends.
struct DiagnosticsLog {
    std::mutex mutex;
    std::deque<std::string> lines;
    std::function<void(const std::string&)> echo;
    std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();

    static DiagnosticsLog& get() {
        static auto* log = new DiagnosticsLog;
        return *log;
    }
};

} // namespace

void echoLog(std::function<void(const std::string&)> echo) {
    const std::lock_guard lock(DiagnosticsLog::get().mutex);
    DiagnosticsLog::get().echo = std::move(echo);
}

void logEvent(const char* subject, const std::string& text) {
    constexpr std::size_t mostLines = 200;
    DiagnosticsLog& log = DiagnosticsLog::get();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - log.started;
    const std::lock_guard lock(log.mutex);
    log.lines.push_back(cv::format("%.3f %s: ", time.count(), subject) + text);
    if (log.echo)
        log.echo(log.lines.back());
    if (log.lines.size() > mostLines)
        log.lines.pop_front();
}

void logLibraryMessage(const char* library, const std::string& text) {
    if (const std::string message = withoutUserText(text); !message.empty())
        logEvent(library, message);
}

std::string withoutUserText(std::string message) {
    // Names and passwords may hold spaces and quotes, so each rule is as greedy as possible.
    static const auto* rules = new std::vector<std::pair<std::regex, const char*>>{
        {std::regex(R"((\w+)://(.*@)?\S*)"), "$1:…"}, {std::regex(R"(hostname \S*:)"), "hostname …:"},
        {std::regex(R"((^|[^\w])['"].*)"), "$1…"},    {std::regex(R"(/dev/(video\d+))"), "$1"},
        {std::regex(R"(\S*(/|@|file:).*)"), "…"},     {std::regex(R"(\s+$)"), ""}};
    constexpr std::size_t longest = 1000; // std::regex recurses for each letter
    if (message.size() > longest)
        return "a message of " + std::to_string(message.size()) + " bytes";
    std::ranges::replace_if(
        message, [](unsigned char letter) { return letter < ' '; }, ' ');
    for (const auto& [pattern, replacement] : *rules)
        message = std::regex_replace(message, pattern, replacement);
    return message;
}

std::vector<std::string> recentLog() {
    DiagnosticsLog& log = DiagnosticsLog::get();
    const std::lock_guard lock(log.mutex);
    return {log.lines.begin(), log.lines.end()};
}

} // namespace mien
