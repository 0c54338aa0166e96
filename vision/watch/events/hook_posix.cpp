#include "vision/watch/events/hook.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

namespace mien {
namespace {

std::vector<char*> environmentWithoutPasswords() {
    std::vector<char*> kept;
    for (char** entry = environ; *entry; ++entry)
        if (const std::string_view text = *entry; !text.starts_with("MIEN_PASSWORD_") &&
                                                  !text.starts_with("MIEN_ADDRESS_") &&
                                                  !text.starts_with("MIEN_MQTT_PASSWORD="))
            kept.push_back(*entry);
    kept.push_back(nullptr);
    return kept;
}

/// Returns 0 or an errno.
int spawnReading(int input, std::string program, pid_t& child) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
#if __GLIBC_PREREQ(2, 34)
    // Otherwise a process that the hook leaves running would keep the cameras open.
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    // In its own process group, the hook is spared by Ctrl-C, and can be killed with its children.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    const std::array<char*, 2> arguments{program.data(), nullptr};
    const int cause = posix_spawn(&child, program.c_str(), &files, &attributes, arguments.data(),
                                  environmentWithoutPasswords().data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

pid_t startHook(const std::filesystem::path& program, const std::string& line) {
    pid_t child = 0;
    std::array<int, 2> ends{-1, -1};
    // The line fits into the pipe, so it can't matter whether the program ever reads.
    const bool isWritten =
        pipe2(ends.data(), O_CLOEXEC) == 0 && write(ends[1], line.data(), line.size()) == std::ssize(line);
    const int cause = isWritten ? spawnReading(ends[0], program, child) : errno;
    close(ends[0]);
    close(ends[1]);
    if (child == 0 || cause != 0)
        throw Error("%1 can't be run: %2.", {program, std::generic_category().message(cause)});
    return child;
}

} // namespace

Recipient hookRecipient(const std::filesystem::path& program, std::chrono::seconds patience) {
    return recipientOf(program, [=](const WatchEvent& event, const std::stop_token& stop) {
        const pid_t child = startHook(program, event.json() + '\n');
        const auto deadline = std::chrono::steady_clock::now() + patience;
        int status = 0;
        while (waitpid(child, &status, WNOHANG) == 0) {
            if (stop.stop_requested() || std::chrono::steady_clock::now() > deadline) {
                kill(-child, SIGKILL);
                waitpid(child, &status, 0);
                if (stop.stop_requested())
                    return;
                throw Error("%1 took over %2 seconds, and was stopped.", {program, std::to_string(patience.count())});
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        if (WIFSIGNALED(status))
            throw Error("%1 was ended by signal %2.", {program, std::to_string(WTERMSIG(status))});
        if (WEXITSTATUS(status) != 0)
            throw Error("%1 failed with status %2.", {program, std::to_string(WEXITSTATUS(status))});
    });
}

} // namespace mien
