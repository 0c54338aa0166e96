#include "vision/faces/resampling.h"

#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

#include <climits>
#include <cstring>

namespace mien {
namespace {

constexpr int positionBits = 24;
constexpr int shareBits = 7;
constexpr int wholeShare = 1 << shareBits;

struct GridPoint {
    std::int64_t x;
    std::int64_t y;

    static GridPoint of(cv::Point2d point) {
        return {std::llround(point.x * (1 << positionBits)), std::llround(point.y * (1 << positionBits))};
    }
    std::int64_t column() const { return x >> positionBits; }
    std::int64_t row() const { return y >> positionBits; }
    int rightShare() const { return static_cast<int>(x >> (positionBits - shareBits)) & (wholeShare - 1); }
    int lowerShare() const { return static_cast<int>(y >> (positionBits - shareBits)) & (wholeShare - 1); }
};

void sampleAnywhere(const cv::Mat& pixels, GridPoint at, Border border, uchar* to) {
    const int channels = pixels.channels();
    if (border == Border::Black &&
        (at.column() < -1 || at.row() < -1 || at.column() >= pixels.cols || at.row() >= pixels.rows)) {
        for (int channel = 0; channel < channels; ++channel)
            to[channel] = 0;
        return;
    }
    std::array<int, 3> sums{};
    for (int corner = 0; corner < 4; ++corner) {
        const std::int64_t x = at.column() + corner % 2;
        const std::int64_t y = at.row() + corner / 2;
        const auto column = static_cast<int>(std::clamp<std::int64_t>(x, 0, pixels.cols - 1));
        const auto row = static_cast<int>(std::clamp<std::int64_t>(y, 0, pixels.rows - 1));
        if (border == Border::Black && (column != x || row != y))
            continue;
        const int share = (corner % 2 == 1 ? at.rightShare() : wholeShare - at.rightShare()) *
                          (corner / 2 == 1 ? at.lowerShare() : wholeShare - at.lowerShare());
        for (int channel = 0; channel < channels; ++channel)
            sums[channel] += share * pixels.ptr(row, column)[channel];
    }
    for (int channel = 0; channel < channels; ++channel)
        to[channel] = (sums[channel] + wholeShare * wholeShare / 2) >> (2 * shareBits);
}

/// For each weight w, the vectors (w, w, …) and (1 - w, w, …). Loading them is quicker than building them.
struct ShareVectors {
    constexpr ShareVectors() {
        for (short share = 0; share <= wholeShare; ++share) {
            for (int lane = 0; lane < 8; ++lane) {
                plain[share][lane] = share;
                paired[share][lane] = static_cast<short>(lane % 2 == 1 ? share : wholeShare - share);
            }
        }
    }

    alignas(16) std::array<std::array<short, 8>, wholeShare + 1> plain{};
    alignas(16) std::array<std::array<short, 8>, wholeShare + 1> paired{};
};
constexpr ShareVectors shareVectors;

/// Samples a three-channel pixel away from the edges. Reads eight bytes of each of two rows, and writes four bytes.
[[gnu::always_inline]] inline void sampleInside(const uchar* origin, std::size_t rowStep, GridPoint at, uchar* to) {
    using namespace cv;
    const uchar* upper = origin + at.row() * rowStep + at.column() * 3;
    // The rows of the next line of samples are seldom in the cache. A prefetch beyond the picture never faults.
    for (const std::size_t rows : {3, 4})
        __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(upper) + rows * rowStep));
    const v_int16x8 above = v_reinterpret_as_s16(v_load_expand(upper));
    const v_int16x8 below = v_reinterpret_as_s16(v_load_expand(upper + rowStep));
    const v_int16x8 both =
        v_add_wrap(v_shl<shareBits>(above),
                   v_mul_wrap(v_sub_wrap(below, above), v_load_aligned(shareVectors.plain[at.lowerShare()].data())));
    v_int16x8 pairs;
    v_int16x8 unused;
    v_zip(both, v_rotate_right<3>(both), pairs, unused);
    const v_int32x4 sums = v_dotprod(pairs, v_load_aligned(shareVectors.paired[at.rightShare()].data()));
    const v_int16x8 values = v_rshr_pack<2 * shareBits>(sums, sums);
    const unsigned bytes = v_reinterpret_as_u32(v_pack_u(values, values)).get0();
    std::memcpy(to, &bytes, sizeof bytes);
}

} // namespace

cv::Mat resample(const cv::Mat& pixels, cv::Point2f first, cv::Point2f step, cv::Size size, Border border) {
    cv::Mat result(size, pixels.type());
    if (pixels.channels() == 1 &&
        std::max(pixels.cols, pixels.rows) < SHRT_MAX) { // which OpenCV addresses with 16 bits
        cv::warpAffine(pixels, result, cv::Matx23f(step.x, -step.y, first.x, step.y, step.x, first.y), size,
                       cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                       border == Border::Black ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE);
        return result;
    }
    const std::ptrdiff_t channels = pixels.channels();
    const uchar* const origin = pixels.data;
    const std::size_t rowStep = pixels.step;
    const std::uint64_t innerColumns = channels == 3 ? std::max(pixels.cols - 2, 0) : 0;
    const std::uint64_t innerRows = pixels.rows - 1;
    const auto isInside = [=](GridPoint at) {
        return static_cast<std::uint64_t>(at.column()) < innerColumns &&
               static_cast<std::uint64_t>(at.row()) < innerRows;
    };
    const GridPoint across = GridPoint::of(step);
    const cv::Point2d rounding(0.5 / wholeShare, 0.5 / wholeShare);
    for (int y = 0; y < size.height; ++y) {
        GridPoint at = GridPoint::of(cv::Point2d(first) + cv::Point2d(-step.y, step.x) * y + rounding);
        uchar* to = result.ptr(y);
        for (int left = size.width; left > 0;) {
            // If both ends of a run are inside the picture, all of it is. A row's last pixel has no room for a fourth
            // byte.
            int run = left - 1;
            while (run > 0 && !(isInside(at) && isInside({at.x + across.x * (run - 1), at.y + across.y * (run - 1)})))
                run = isInside(at) ? run / 2 : 0;
            for (left -= run + 1; run > 0; --run, at.x += across.x, at.y += across.y, to += 3)
                sampleInside(origin, rowStep, at, to);
            sampleAnywhere(pixels, at, border, to);
            at = {at.x + across.x, at.y + across.y};
            to += channels;
        }
    }
    return result;
}

} // namespace mien
