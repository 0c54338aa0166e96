#include "vision/study/face_table.h"

#include "vision/base/limits.h"
#include "vision/faces/geometry.h"

namespace mien {
namespace {

constexpr double sameFrameSeconds = 1e-3;

} // namespace

bool FaceTable::add(const std::vector<Face>& faces, std::int64_t frame, double seconds) {
    isFull_ = isFull_ || rows_.size() + faces.size() > limits::timelineRows;
    times_.push_back(std::max(end(), seconds));
    for (const Face& face : faces) {
        tracks_.add(face, seconds);
        if (!isFull_)
            rows_.emplace_back(face, fields_, frame, seconds);
    }
    return !isFull_;
}

bool FaceTable::reaches(double seconds) const {
    return !times_.empty() && seconds <= end() + sameFrameSeconds;
}

double FaceTable::meanFrameSeconds() const {
    const bool isKnown = times_.size() > 1 && end() > times_.front();
    return isKnown ? (end() - times_.front()) / static_cast<double>(times_.size() - 1) : 1.0 / 25;
}

double FaceTable::frameSeconds(double seconds) const {
    if (times_.size() < 2)
        return meanFrameSeconds();
    const auto next = std::upper_bound(times_.begin() + 1, times_.end() - 1, seconds + sameFrameSeconds);
    return *next - *(next - 1);
}

std::int64_t FaceTable::frameAt(double seconds) const {
    const std::int64_t frame = std::ranges::upper_bound(times_, seconds + sameFrameSeconds) - times_.begin() - 1;
    return std::max<std::int64_t>(frame, 0) + std::llround(std::max(seconds - end(), 0.0) / meanFrameSeconds());
}

double FaceTable::timeOf(std::int64_t frame) const {
    const std::int64_t last = std::max<std::int64_t>(std::ssize(times_) - 1, 0);
    return frame < last ? times_[std::max<std::int64_t>(frame, 0)]
                        : end() + static_cast<double>(frame - last) * meanFrameSeconds();
}

std::deque<FaceRow>::const_iterator FaceTable::firstFrom(double seconds) const {
    return std::ranges::lower_bound(rows_, seconds - sameFrameSeconds, {}, &FaceRow::seconds);
}

void FaceTable::dropBefore(double seconds) {
    rows_.erase(rows_.begin(), firstFrom(seconds));
    times_.erase(times_.begin(), std::ranges::lower_bound(times_, seconds - sameFrameSeconds));
    tracks_.dropBefore(seconds);
    isFull_ = false;
}

std::optional<int> FaceTable::trackAt(double seconds, const cv::Rect2f& box, double slack) const {
    std::optional<int> track;
    float most = 0.3F;
    const double until = seconds + slack + sameFrameSeconds;
    for (auto row = firstFrom(seconds - slack); row != rows_.end() && row->seconds <= until; ++row)
        if (const float overlap = intersectionOverUnion(row->box, box); overlap > most)
            std::tie(track, most) = std::tie(row->track, overlap);
    return track;
}

std::vector<const FaceRow*> FaceTable::rowsOf(const std::set<int>& tracks, double from, double to) const {
    std::vector<const FaceRow*> found;
    for (auto row = firstFrom(from); row != rows_.end() && row->seconds <= to + sameFrameSeconds; ++row)
        if (tracks.contains(row->track.value_or(0)) && (found.empty() || found.back()->frame != row->frame))
            found.push_back(&*row);
    return found;
}

} // namespace mien
