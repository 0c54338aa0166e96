#pragma once

#include "vision/study/face_row.h"

#include <deque>
#include <map>
#include <set>

namespace mien {

/// A row for each face in each frame of one source, in order of time. It is only ever in memory.
class FaceTable {
public:
    explicit FaceTable(Fields fields = {}) : fields_(std::move(fields)) {}

    const Fields& fields() const { return fields_; }
    /// Returns false, and adds nothing, if that would make more than `limits::timelineRows`.
    bool add(const std::vector<Face>& faces, std::int64_t frame, double seconds);
    void dropBefore(double seconds);

    const std::deque<FaceRow>& rows() const { return rows_; }
    /// The time of the last frame, with or without faces.
    double end() const { return end_; }

    /// The track of the face in that place at that time.
    std::optional<int> trackAt(double seconds, const cv::Rect2f& box) const;
    /// `track` and the other tracks that show the same person, as after each cut of an interview.
    std::set<int> tracksLike(int track) const;
    /// At most one row a frame from `tracks`, between two times inclusive. Valid until the table changes.
    std::vector<const FaceRow*> rowsOf(const std::set<int>& tracks, double from, double to) const;

private:
    struct Track {
        double first = 0;
        double last = 0;
        std::optional<PersonId> person = {};
        Descriptors descriptors = {}; ///< of its sharpest view
        float sharpness = 0;
    };

    std::deque<FaceRow>::const_iterator firstFrom(double seconds) const;

    Fields fields_;
    std::deque<FaceRow> rows_;
    std::map<int, Track> tracks_;
    double end_ = 0;
};

} // namespace mien
