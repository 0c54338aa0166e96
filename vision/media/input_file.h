#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <span>
#include <stop_token>

// A photo's or video's address is a file's name, or "-" for standard input.
namespace mien {

constexpr std::string_view standardInput = "-";

/// Throws Error, naming the file and the cause, unless it is a regular file with something in it to read.
void requireReadableFile(const std::filesystem::path& file);

/// A file that can be read again and again. For a pipe, that is a copy in memory, made by reading it to its end.
/// Throws Error.
std::filesystem::path wholeFileOf(const std::string& address);

/// Reads from the start, and takes nothing away from a later reader. It fails at once if there is no such file.
std::unique_ptr<std::istream> peekAt(const std::string& address);

/// Whether the address is a pipe that has not been read to its end.
bool isOpenPipe(const std::string& address);

/// Takes the bytes at `offset` from the pipe, for good. Returns how many, or 0 at its end. Throws Error.
std::size_t takeFromPipe(std::uint64_t offset, std::span<char> bytes);

/// Makes all waiting for standard input throw Cancelled from `stop` on.
void stopWaitingForInputOn(std::stop_token stop);

} // namespace mien
