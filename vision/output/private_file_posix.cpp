#include "vision/output/private_file.h"

#include "vision/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <mutex>
#include <random>
#include <utility>

namespace mien {
namespace {

namespace fs = std::filesystem;

bool flushToDisk(const fs::path& path) {
    const int handle = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (handle < 0)
        return false;
    const bool flushed = fsync(handle) == 0;
    return close(handle) == 0 && flushed;
}

} // namespace

void createPrivateFolder(const fs::path& folder) {
    if (std::error_code error; folder.empty() || fs::exists(folder, error) || error)
        return;
    createPrivateFolder(folder.parent_path());
    mkdir(folder.c_str(), 0700);
}

void createPrivateFile(const fs::path& file) {
    createPrivateFolder(file.parent_path());
    // One that exists is not opened, since closing it would drop the locks that SQLite may have on it.
    static std::mutex creating;
    const std::lock_guard lock(creating);
    if (chmod(file.c_str(), 0600) == 0 || errno == EPERM)
        return;
    const int handle = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (handle < 0)
        throw Error("%1 can't be written: %2.", {file, lastSystemError()});
    close(handle);
}

fs::path createUnfinishedFileBeside(const fs::path& target) {
    std::error_code error;
    std::string name =
        fs::weakly_canonical(fs::absolute(target, error), error).parent_path() / "mien-unfinished-XXXXXX";
    const int handle = mkostemp(name.data(), O_CLOEXEC);
    if (handle < 0)
        throw Error("%1 can't be written: %2.", {target, lastSystemError()});
    close(handle);
    return name;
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

PendingFile::PendingFile(const fs::path& target, const std::vector<fs::path>& inputs) : name_(target) {
    std::error_code error;
    resolved_ = fs::weakly_canonical(fs::absolute(target, error), error);
    if (error)
        fail(error.message());
    for (const fs::path& input : inputs)
        if (fs::equivalent(target, input, error) ||
            resolved_ == fs::weakly_canonical(fs::absolute(input, error), error))
            throw Error("%1 is also the input, and won't be overwritten. Choose another name.", {target});
    if (fs::exists(target, error) && !fs::is_regular_file(target, error))
        throw Error("%1 is not a file.", {target});

    handle_ = open(resolved_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    temporary_ = "/proc/self/fd/" + std::to_string(handle_);
    if (handle_ < 0) { // as on FAT and on network shares
        temporary_ = visibleName_ = createUnfinishedFileBeside(target);
        handle_ = open(temporary_.c_str(), O_RDWR | O_CLOEXEC);
    }
}

PendingFile::~PendingFile() {
    if (!visibleName_.empty())
        unlink(visibleName_.c_str());
    close(handle_);
}

void PendingFile::write(const std::function<void(std::ostream&)>& writer) const {
    std::ofstream stream(temporary_, std::ios::binary);
    writer(stream);
    stream.close();
    if (!stream)
        fail(lastSystemError());
}

void PendingFile::commit() {
    if (fsync(handle_) != 0)
        fail(lastSystemError());
    if (std::exchange(isCommitted_, true))
        return;
    const auto linkTo = [this](const fs::path& name) {
        return linkat(AT_FDCWD, temporary_.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    // A link can't replace a file.
    if (visibleName_.empty() && !linkTo(resolved_)) {
        const fs::path name = resolved_.parent_path() / ("mien-unfinished-" + std::to_string(std::random_device()()));
        if (errno != EEXIST || !linkTo(name))
            fail(lastSystemError());
        visibleName_ = name;
    }
    if (!visibleName_.empty() && rename(visibleName_.c_str(), resolved_.c_str()) != 0)
        fail(lastSystemError());
    visibleName_.clear();
    flushToDisk(resolved_.parent_path());
}

void PendingFile::fail(const std::string& cause) const {
    throw Error("%1 can't be written: %2.", {name_, cause});
}

} // namespace mien
