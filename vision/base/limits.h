#pragma once

#include <cstdint>

// The limits that docs/command-line.md states. Each is checked before the memory is spent.
namespace mien::limits {

constexpr std::int64_t photoPixels = 250'000'000;
constexpr std::int64_t videoPixels = 40'000'000;
constexpr std::uint64_t pipedBytes = std::uint64_t{2} << 30;
constexpr int facesInPicture = 1000;
constexpr int appearances = 10'000; ///< of people, in one video of a folder
constexpr int facesToHide = 10'000; ///< in a picture; the search for them also finds tiny and faint ones
constexpr std::uintmax_t jsonBytes = std::uintmax_t{512} << 20;
constexpr std::uintmax_t planBytes = std::uintmax_t{128} << 20;
constexpr std::uintmax_t drawingBytes = std::uintmax_t{16} << 20; ///< of an SVG file for covers
constexpr std::uintmax_t xmpBytes = std::uintmax_t{16} << 20;     ///< of a sidecar
constexpr int xmpTags = 100'000;
constexpr int jsonDepth = 16;
constexpr std::int64_t jsonValueBytes = 16 << 20;
constexpr int nameCharacters = 200;
constexpr std::size_t timelineRows = 1'000'000;
constexpr std::uintmax_t markerBytes = std::uintmax_t{4} << 20; ///< of one video's marker file
constexpr int cameras = 16;
constexpr int strangers = 500; ///< whose faces are remembered
constexpr int strangerDays = 30;
constexpr int daysAway = 90;        ///< how long the faces of a missing subfolder are kept
constexpr int waitingEvents = 1000; ///< for each program or broker

} // namespace mien::limits
