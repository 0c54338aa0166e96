#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

namespace mien {

/// A moment of a video or, if it ends later than it starts, a range. A range doesn't include its end.
struct Marker {
    double from = 0; ///< seconds
    double to = 0;
    std::string note = {};

    bool isRange() const { return to > from; }
    bool operator==(const Marker&) const = default;
    bool operator<(const Marker& other) const {
        return std::tie(from, to, note) < std::tie(other.from, other.to, other.note);
    }
};

using Markers = std::vector<Marker>;

/// Where one video's markers are kept: beside it, or in the user's data folder if the video's folder is read-only.
/// docs/studying.md describes the format.
class MarkerFile {
public:
    /// A file that was made for a video of another duration is refused.
    MarkerFile(const std::filesystem::path& video, double duration);

    const std::filesystem::path& path() const { return path_; }

    /// In order of time; none if there is no file. Throws Error if the file is damaged or is anything else.
    Markers read() const;
    /// Applies `edit` to what the file holds now, since another window may have changed it, and returns the result.
    /// Throws Error, and then leaves the file as it is. Without markers there is no file.
    Markers change(const std::function<void(Markers&)>& edit) const;

private:
    std::filesystem::path path_;
    double duration_;
    std::uintmax_t bytes_ = 0; ///< of the video, by which it finds this file after it has been renamed
};

} // namespace mien
