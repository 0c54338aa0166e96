#pragma once

#include "vision/analysis/field.h"

namespace mien {

/// The numbers of one face in one frame, without its pictures, points and descriptors.
struct FaceRow {
    FaceRow(const Face& face, const Fields& fields, std::int64_t frame, double seconds);

    /// The values of one of the `fields` that the row was made with. Empty if the face lacked them.
    std::span<const float> valuesOf(const Fields& fields, std::size_t field) const;

    std::int64_t frame;
    double seconds;
    std::optional<int> track;
    std::optional<PersonId> person;
    float distance = 0; ///< to that person
    cv::Rect2f box;
    float score;
    std::optional<Pose> pose;
    std::vector<float> values; ///< each field's in turn; NaN where it is unknown
    std::optional<EyeState> eyes;
};

/// Rows as CSV. docs/command-line.md describes the columns.
class FaceCsv {
public:
    explicit FaceCsv(Fields fields) : fields_(std::move(fields)) {}

    /// `hasNonAsciiText` tells whether any source or name isn't ASCII.
    std::string header(bool hasNonAsciiText) const;
    /// An empty name is a stranger's.
    std::string line(const std::string& source, const FaceRow& row, const std::string& name) const;
    std::string lines(const std::string& source, const std::vector<Face>& faces, std::int64_t frame,
                      double seconds) const;

private:
    Fields fields_;
};

} // namespace mien
