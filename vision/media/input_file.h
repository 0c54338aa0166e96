#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <span>
#include <stop_token>

// A photo's or video's address is a file's name, or "-" for standard input.
namespace mien {

constexpr std::string_view standardInput = "-";

/// Throws Error, naming the file and the cause, unless the file is regular, readable, not empty and not a gallery in
/// use.
void requireReadableFile(const std::filesystem::path& file);

/// A path that can be read repeatedly. A pipe is first read to its end, into a file in memory. Throws Error.
std::filesystem::path wholeFileOf(const std::string& address);

/// Reads from the start without consuming a pipe's bytes. The stream is in a failed state if there is no such file.
std::unique_ptr<std::istream> peekAt(const std::string& address);

/// Whether the address is a pipe that has not been read to its end.
bool isOpenPipe(const std::string& address);

/// Reads the pipe at `offset` without keeping the bytes for later. Returns the count, or 0 at the end. Throws Error.
std::size_t takeFromPipe(std::uint64_t offset, std::span<char> bytes);

/// Once `stop` is requested, every wait for standard input throws Cancelled.
void stopWaitingForInputOn(std::stop_token stop);

} // namespace mien
