#include "vision/base/private_file.h"

#include "vision/base/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <mutex>

namespace mien {

namespace fs = std::filesystem;

void createPrivateFolder(const fs::path& folder) {
    if (std::error_code error; folder.empty() || fs::exists(folder, error) || error)
        return;
    createPrivateFolder(folder.parent_path());
    mkdir(folder.c_str(), 0700);
}

void createPrivateFile(const fs::path& file) {
    createPrivateFolder(file.parent_path());
    // An existing file is not opened, since closing it would drop any locks that SQLite has on it.
    static std::mutex creating;
    const std::lock_guard lock(creating);
    if (chmod(file.c_str(), 0600) == 0 || errno == EPERM)
        return;
    const int handle = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (handle < 0)
        throw Error("%1 can't be written: %2.", {file, lastSystemError()});
    close(handle);
}

FileStamp stampOf(const fs::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0)
        return {errno, 0};
    std::string facts;
    const auto hashWith = [&](auto... more) {
        ((facts += std::to_string(more) + ' '), ...);
        return static_cast<std::int64_t>(std::hash<std::string>()(facts));
    };
    return {hashWith(status.st_dev, status.st_ino),
            hashWith(status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec)};
}

PendingFile::PendingFile(const Destination& target, const std::vector<fs::path>& inputs)
    : name_(target.path), mayReplace_(target.mayReplace) {
    std::error_code error;
    resolved_ = fs::weakly_canonical(fs::absolute(name_, error), error);
    if (error)
        fail(error.message());
    for (const fs::path& input : inputs)
        if (fs::equivalent(name_, input, error) || resolved_ == fs::weakly_canonical(fs::absolute(input, error), error))
            throw Error("%1 is also the input, and won't be overwritten. Choose another name.", {name_});
    if (fs::exists(name_, error) && !fs::is_regular_file(name_, error))
        throw Error("%1 is not a file.", {name_});
    if (!mayReplace_ && fs::exists(fs::symlink_status(name_, error)))
        failAsTaken();

    UnfinishedFile::clearLeftovers(resolved_.parent_path());
    nameless_ = open(resolved_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (nameless_ >= 0)
        temporary_ = "/proc/self/fd/" + std::to_string(nameless_);
    else // as on FAT and on network shares
        temporary_ = named_.emplace(name_).path();
}

PendingFile::~PendingFile() {
    if (nameless_ >= 0)
        close(nameless_);
}

void PendingFile::write(const std::function<void(std::ostream&)>& writer) const {
    std::ofstream stream(temporary_, std::ios::binary);
    writer(stream);
    stream.close();
    if (!stream)
        fail(lastSystemError());
}

void PendingFile::commit() {
    if (fsync(named_ ? named_->handle() : nameless_) != 0)
        fail(lastSystemError());
    if (isCommitted_)
        return;
    isCommitted_ = named_ ? named_->moveTo(resolved_, mayReplace_)
                          : linkat(AT_FDCWD, temporary_.c_str(), AT_FDCWD, resolved_.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (!isCommitted_ && errno == EEXIST) {
        if (!mayReplace_)
            failAsTaken();
        if (!named_) // a link can't replace a file
            isCommitted_ = named_.emplace(name_, nameless_).moveTo(resolved_, true);
    }
    if (!isCommitted_)
        fail(lastSystemError());
    // The new name is durable only once its folder is synced.
    if (const int folder = open(resolved_.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

void PendingFile::failAsTaken() const {
    throw Error("%1 exists already, and was left as it is. Choose another name, or on the command line add --force.",
                {name_});
}

void PendingFile::fail(const std::string& cause) const {
    throw Error("%1 can't be written: %2.", {name_, cause});
}

} // namespace mien
