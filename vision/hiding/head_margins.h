#pragma once

#include <opencv2/core.hpp>

#include <array>

namespace mien {

/// How far a head reaches beyond its face's box, in percent of that box's width or height. So it moves and grows with
/// the box, and fits in the spare bytes of a path's key.
struct HeadMargins {
    /// Left, top, right and bottom. The default holds most upright heads.
    std::array<std::uint8_t, 4> percents{45, 65, 45, 15};

    static HeadMargins between(const cv::Rect2f& face, const cv::Rect2f& head) {
        const auto percent = [](float margin, float length) { return cv::saturate_cast<uchar>(100 * margin / length); };
        return {{percent(face.x - head.x, face.width), percent(face.y - head.y, face.height),
                 percent(head.br().x - face.br().x, face.width), percent(head.br().y - face.br().y, face.height)}};
    }

    cv::Rect2f around(const cv::Rect2f& face) const {
        const auto reach = [&](int first) {
            return cv::Point2f(face.width * static_cast<float>(percents.at(first)),
                               face.height * static_cast<float>(percents.at(first + 1))) /
                   100;
        };
        return {face.tl() - reach(0), face.br() + reach(2)};
    }

    bool operator==(const HeadMargins&) const = default;
};

} // namespace mien
