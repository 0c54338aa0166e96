#include "vision/study/face_table.h"

#include "vision/base/limits.h"
#include "vision/faces/geometry.h"
#include "vision/faces/quality.h"

namespace mien {
namespace {

constexpr double sameFrameSeconds = 1e-3;

} // namespace

bool FaceTable::add(const std::vector<Face>& faces, std::int64_t frame, double seconds) {
    if (rows_.size() + faces.size() > limits::timelineRows)
        return false;
    end_ = std::max(end_, seconds);
    for (const Face& face : faces) {
        rows_.emplace_back(face, fields_, frame, seconds);
        Track& track = tracks_.try_emplace(face.track.value_or(0), Track{seconds}).first->second;
        track.last = seconds;
        if (face.identity)
            track.person = face.identity->person;
        if (isFitForNaming(face) && !face.isUnverified && face.quality.sharpness > track.sharpness)
            std::tie(track.descriptors, track.sharpness) = std::tie(face.descriptors, face.quality.sharpness);
    }
    return true;
}

std::deque<FaceRow>::const_iterator FaceTable::firstFrom(double seconds) const {
    return std::ranges::lower_bound(rows_, seconds - sameFrameSeconds, {}, &FaceRow::seconds);
}

void FaceTable::dropBefore(double seconds) {
    rows_.erase(rows_.begin(), firstFrom(seconds));
    std::erase_if(tracks_, [&](const auto& entry) { return entry.second.last < seconds; });
}

std::optional<int> FaceTable::trackAt(double seconds, const cv::Rect2f& box) const {
    std::optional<int> track;
    float most = 0.3F;
    for (auto row = firstFrom(seconds); row != rows_.end() && row->seconds <= seconds + sameFrameSeconds; ++row)
        if (const float overlap = intersectionOverUnion(row->box, box); overlap > most)
            std::tie(track, most) = std::tie(row->track, overlap);
    return track;
}

std::set<int> FaceTable::tracksLike(int track) const {
    std::set<int> alike{track};
    const auto own = tracks_.find(track);
    if (own == tracks_.end())
        return alike;
    const Track& one = own->second;
    for (const auto& [id, other] : tracks_) {
        const bool areApart = other.last < one.first || other.first > one.last;
        if (one.person && other.person ? one.person == other.person
                                       : areApart && separation(one.descriptors, other.descriptors) < 1)
            alike.insert(id);
    }
    return alike;
}

std::vector<const FaceRow*> FaceTable::rowsOf(const std::set<int>& tracks, double from, double to) const {
    std::vector<const FaceRow*> found;
    for (auto row = firstFrom(from); row != rows_.end() && row->seconds <= to + sameFrameSeconds; ++row)
        if (tracks.contains(row->track.value_or(0)) && (found.empty() || found.back()->frame != row->frame))
            found.push_back(&*row);
    return found;
}

} // namespace mien
