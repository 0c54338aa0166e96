#include "vision/media/input_file.h"

#include "vision/base/limits.h"
#include "vision/base/locked_files.h"
#include "vision/base/progress.h"
#include "vision/media/streams/urls.h"

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <mutex>

namespace mien {
namespace {

namespace fs = std::filesystem;

const char* const inputAsFile = "/dev/stdin";
std::stop_token inputStop;

/// Standard input. The bytes that were peeked at are kept in a memory file.
class InputPipe {
public:
    std::size_t read(std::uint64_t offset, std::span<char> bytes, bool keeps) {
        const std::lock_guard lock(mutex_);
        if (offset < kept_)
            return checked(pread(copy_, bytes.data(), bytes.size(), static_cast<off_t>(offset)));
        if (offset != received_)
            throw Error("Standard input can be read only once.");
        const std::size_t count = receive(bytes);
        if (keeps && kept_ + count > limits::pipedBytes)
            throw Error("Standard input must be held in memory for this, and is over the limit of %1 MiB. Save it as a "
                        "file first.",
                        {std::to_string(limits::pipedBytes >> 20)});
        received_ += count;
        if (keeps)
            kept_ += checked(write(copy_, bytes.data(), count));
        isWhole_ = count == 0 && kept_ == received_;
        return count;
    }

    bool isWhole() const { return isWhole_; }

    fs::path whole() {
        std::vector<char> bytes(1 << 16);
        while (!isWhole_)
            read(kept_, bytes, true);
        return "/proc/self/fd/" + std::to_string(copy_);
    }

private:
    static std::size_t checked(ssize_t count) {
        if (count < 0)
            throw Error("Standard input can't be read: %1.", {lastSystemError()});
        return count;
    }

    std::size_t receive(std::span<char> bytes) const {
        if (isatty(STDIN_FILENO) != 0)
            throw Error("Nothing is piped into standard input.");
        for (pollfd input{STDIN_FILENO, POLLIN, 0}; !inputStop.stop_requested();) {
            if (poll(&input, 1, 100) <= 0)
                continue;
            const std::size_t count = checked(::read(STDIN_FILENO, bytes.data(), bytes.size()));
            if (count == 0 && received_ == 0)
                throw Error("Standard input is empty.");
            return count;
        }
        throw Cancelled();
    }

    std::mutex mutex_;
    int copy_ = memfd_create("input", MFD_CLOEXEC);
    std::atomic<std::uint64_t> kept_ = 0;
    std::uint64_t received_ = 0;
    std::atomic<bool> isWhole_ = false;
};

InputPipe& inputPipe() {
    static InputPipe pipe;
    return pipe;
}

class PipePeeker : private std::streambuf, public std::istream {
public:
    PipePeeker() : std::istream(this) {}

private:
    std::streambuf::int_type underflow() override {
        const std::size_t count = inputPipe().read(offset_, bytes_, true);
        offset_ += count;
        setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
        return count > 0 ? static_cast<unsigned char>(bytes_[0]) : EOF;
    }

    std::array<char, 4096> bytes_{};
    std::uint64_t offset_ = 0;
};

bool isPipe(const std::string& address) {
    std::error_code error;
    return address == standardInput && !fs::is_regular_file(inputAsFile, error);
}

} // namespace

void requireReadableFile(const fs::path& file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (status.type() == fs::file_type::not_found)
        throw Error("%1 doesn't exist.", {withoutCredentials(file)});
    if (isLocked(file))
        throw Error("%1 is the gallery that is in use.", {file});
    if (fs::is_fifo(status))
        throw Error("%1 is a pipe. Send it to standard input, and give \"-\" as the input.", {file});
    if (!error && !fs::is_regular_file(status) && !(fs::is_directory(status) && !std::ifstream(file)))
        throw Error("%1 is not a file.", {file});
    if (!std::ifstream(file))
        throw Error("%1 can't be read: %2.", {file, lastSystemError()});
    if (fs::file_size(file) == 0)
        throw Error("%1 is empty.", {file});
}

fs::path wholeFileOf(const std::string& address) {
    if (isPipe(address))
        return inputPipe().whole();
    fs::path file = address == standardInput ? inputAsFile : address;
    requireReadableFile(file);
    return file;
}

std::unique_ptr<std::istream> peekAt(const std::string& address) {
    if (isPipe(address))
        return std::make_unique<PipePeeker>();
    const fs::path file = address == standardInput ? inputAsFile : address;
    std::error_code error;
    const bool mayOpen = fs::is_regular_file(file, error) && !isLocked(file);
    return std::make_unique<std::ifstream>(mayOpen ? file : "", std::ios::binary);
}

bool isOpenPipe(const std::string& address) {
    return isPipe(address) && !inputPipe().isWhole();
}

std::size_t takeFromPipe(std::uint64_t offset, std::span<char> bytes) {
    return inputPipe().read(offset, bytes, false);
}

void stopWaitingForInputOn(std::stop_token stop) {
    inputStop = std::move(stop);
}

} // namespace mien
