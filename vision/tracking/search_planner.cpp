#include "vision/tracking/search_planner.h"

#include <opencv2/imgproc.hpp>

namespace mien {

bool SearchPlanner::isCut(const cv::Mat& pixels) {
    cv::Mat thumbnail;
    cv::resize(pixels, thumbnail, {32, 18}, 0, 0, cv::INTER_NEAREST);
    const bool cut =
        thumbnail.type() != thumbnail_.type() || cv::norm(thumbnail, thumbnail_, cv::NORM_L1) > 25.0 * 32 * 18 * 3;
    thumbnail_ = thumbnail;
    return cut;
}

std::vector<SearchTile> SearchPlanner::plan(const cv::Mat& pixels, double seconds, int minFace, bool whole) {
    const double elapsed = seconds - std::exchange(lastSeconds_, seconds);
    if (pixels.size() != size_ || minFace != minFace_) {
        size_ = pixels.size();
        minFace_ = minFace;
        tiles_ = searchTiles(size_, minFace);
        next_ = 0;
        whole = true;
    }
    if (isCut(pixels) || whole || elapsed <= 0 || elapsed >= sweepSeconds) {
        credit_ = 0;
        return tiles_;
    }

    for (const SearchTile& tile : tiles_)
        credit_ += tile.part.area() * elapsed / sweepSeconds;
    std::vector<SearchTile> due;
    for (; credit_ > 0 && due.size() < tiles_.size(); next_ = (next_ + 1) % tiles_.size()) {
        due.push_back(tiles_[next_]);
        credit_ -= tiles_[next_].part.area();
    }
    return due;
}

} // namespace mien
