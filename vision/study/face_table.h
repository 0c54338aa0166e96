#pragma once

#include "vision/study/face_row.h"
#include "vision/study/track_list.h"

#include <deque>

namespace mien {

/// A row for each face in each frame of one source, in order of time. It is only ever in memory.
class FaceTable {
public:
    explicit FaceTable(Fields fields = {}, std::string origin = {})
        : fields_(std::move(fields)), tracks_(std::move(origin)) {}

    const Fields& fields() const { return fields_; }
    /// Returns false if that would make more than `limits::timelineRows`. The faces then reach only `tracks`.
    bool add(const std::vector<Face>& faces, std::int64_t frame, double seconds);
    void dropBefore(double seconds);

    const std::deque<FaceRow>& rows() const { return rows_; }
    const TrackList& tracks() const { return tracks_; }
    TrackList& tracks() { return tracks_; }

    /// The time of the last frame, with or without faces.
    double end() const { return times_.empty() ? 0 : times_.back(); }
    /// Whether the table has the frame at that time.
    bool reaches(double seconds) const;
    /// How long the frame at that time is shown. The last frame is taken to be as long as the one before.
    double frameSeconds(double seconds) const;
    /// A video's frames count from 0. Beyond the table, these two assume the mean frame rate so far.
    std::int64_t frameAt(double seconds) const;
    double timeOf(std::int64_t frame) const;

    /// The track of the face in that place, at that time or within `slack` seconds of it.
    std::optional<int> trackAt(double seconds, const cv::Rect2f& box, double slack = 0) const;
    /// At most one row a frame from `tracks`, between two times inclusive. Valid until the table changes.
    std::vector<const FaceRow*> rowsOf(const std::set<int>& tracks, double from, double to) const;

private:
    std::deque<FaceRow>::const_iterator firstFrom(double seconds) const;
    double meanFrameSeconds() const;

    Fields fields_;
    std::deque<FaceRow> rows_;
    std::deque<double> times_; ///< of all frames
    TrackList tracks_;
    bool isFull_ = false;
};

} // namespace mien
