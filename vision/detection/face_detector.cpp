#include "vision/detection/face_detector.h"

#include "vision/error.h"
#include "vision/limits.h"

namespace mien {

void suppressNonMaxima(std::vector<Detection>& found, float (*overlap)(const cv::Rect2f&, const cv::Rect2f&),
                       float limit) {
    std::ranges::stable_sort(found, std::greater(), &Detection::score);
    auto kept = found.begin();
    for (const Detection& candidate : found)
        if (std::none_of(found.begin(), kept,
                         [&](const Detection& better) { return overlap(better.box, candidate.box) > limit; }))
            *kept++ = candidate;
    found.erase(kept, found.end());
}

void requireFewEnough(const std::vector<Detection>& faces) {
    if (std::ssize(faces) > limits::facesInPicture)
        throw Error("The picture has more than the limit of %1 faces.", {std::to_string(limits::facesInPicture)});
}

} // namespace mien
