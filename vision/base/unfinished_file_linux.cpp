#include "vision/base/unfinished_file.h"

#include "vision/base/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <random>
#include <regex>

namespace mien {
namespace {

namespace fs = std::filesystem;

const std::string unfinishedPrefix = "mien-unfinished-";

fs::path folderOfTarget(const fs::path& target) {
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(target, error), error).parent_path();
}

/// An OFD lock also holds against this process's other descriptors, and ends when the process dies. It covers a byte
/// beyond the end of any file, since a Windows share forbids writing to locked bytes.
bool lockAsInUse(int handle, int command) {
    struct flock range {};
    range.l_type = F_WRLCK;
    range.l_whence = SEEK_SET;
    range.l_start = off_t{1} << 62;
    range.l_len = 1;
    return fcntl(handle, command, &range) == 0;
}

void removeIfAbandoned(const fs::path& file) {
    struct stat status {};
    if (lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return;
    const int handle = open(file.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (handle < 0)
        return;
    if (lockAsInUse(handle, F_OFD_SETLK))
        unlink(file.c_str());
    close(handle);
}

bool isDueForClearing(const fs::path& folder) {
    static std::mutex mutex;
    static std::map<fs::path, std::chrono::steady_clock::time_point> cleared;
    const std::lock_guard lock(mutex);
    const auto now = std::chrono::steady_clock::now();
    std::erase_if(cleared, [&](const auto& entry) { return now - entry.second > std::chrono::minutes(1); });
    return cleared.emplace(folder, now).second;
}

bool renameWithoutReplacing(const fs::path& from, const fs::path& to) {
    if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP)
        return false;
    // NFS and many FUSE file systems can't do that, but all can reserve a name with an empty file.
    const int reserved = open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (reserved < 0)
        return false;
    close(reserved);
    if (rename(from.c_str(), to.c_str()) == 0)
        return true;
    const int cause = errno;
    unlink(to.c_str());
    errno = cause;
    return false;
}

} // namespace

UnfinishedFile::UnfinishedFile(const fs::path& target) {
    for (;;) {
        std::string name = folderOfTarget(target) / (unfinishedPrefix + "XXXXXX");
        handle_ = mkostemp(name.data(), O_CLOEXEC);
        if (handle_ < 0)
            throw Error("%1 can't be written: %2.", {target, lastSystemError()});
        path_ = name;
        // Failure is harmless: on a file system without locks, `removeIfAbandoned` removes nothing.
        lockAsInUse(handle_, F_OFD_SETLKW);
        if (access(name.c_str(), F_OK) == 0 || errno != ENOENT)
            return;
        close(handle_); // another process removed the file before it was locked
    }
}

UnfinishedFile::UnfinishedFile(const fs::path& target, int nameless)
    : path_(folderOfTarget(target) / (unfinishedPrefix + std::to_string(std::random_device()()))) {
    lockAsInUse(nameless, F_OFD_SETLK);
    const std::string opened = "/proc/self/fd/" + std::to_string(nameless);
    if (linkat(AT_FDCWD, opened.c_str(), AT_FDCWD, path_.c_str(), AT_SYMLINK_FOLLOW) != 0)
        throw Error("%1 can't be written: %2.", {target, lastSystemError()});
    handle_ = fcntl(nameless, F_DUPFD_CLOEXEC, 0);
}

UnfinishedFile::~UnfinishedFile() {
    if (!isMoved_)
        unlink(path_.c_str());
    close(handle_);
}

bool UnfinishedFile::moveTo(const fs::path& target, bool mayReplace) {
    isMoved_ = mayReplace ? rename(path_.c_str(), target.c_str()) == 0 : renameWithoutReplacing(path_, target);
    return isMoved_;
}

bool UnfinishedFile::hasUnfinishedName(const fs::path& file) {
    static const std::regex form(unfinishedPrefix + "([A-Za-z0-9]{6}|[0-9]{1,10})");
    const std::string name = file.filename();
    return name.starts_with(unfinishedPrefix) && std::regex_match(name, form);
}

void UnfinishedFile::clearLeftovers(const fs::path& folder) {
    if (!isDueForClearing(folder))
        return;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        if (hasUnfinishedName(entry->path()))
            removeIfAbandoned(entry->path());
}

} // namespace mien
