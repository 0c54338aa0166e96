#pragma once

#include "vision/faces/face.h"

namespace mien {

/// The numbers of one face in one frame, without its pictures, points and descriptors.
struct FaceRow {
    FaceRow(const Face& face, std::int64_t frame, double seconds);

    std::int64_t frame;
    double seconds;
    std::optional<int> track;
    std::optional<PersonId> person;
    float distance = 0; ///< to that person
    cv::Rect2f box;
    float score;
    std::optional<Pose> pose;
    std::optional<AgeGender> ageGender;
    std::vector<float> expressions;
    std::optional<EyeState> eyes;
};

/// Rows as CSV. docs/command-line.md describes the columns.
class FaceCsv {
public:
    explicit FaceCsv(std::vector<std::string> expressionLabels) : labels_(std::move(expressionLabels)) {}

    /// `hasNonAsciiText` is said of the sources and the names.
    std::string header(bool hasNonAsciiText) const;
    /// An empty name is a stranger's.
    std::string line(const std::string& source, const FaceRow& row, const std::string& name) const;
    std::string lines(const std::string& source, const std::vector<Face>& faces, std::int64_t frame,
                      double seconds) const;

private:
    std::vector<std::string> labels_;
};

} // namespace mien
