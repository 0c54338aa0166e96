#include "vision/media/video/frame_converter.h"

#include "vision/media/photos/photo.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace mien {
namespace {

/// The EXIF orientation that does what a display matrix does.
int orientationOfMatrix(const std::uint8_t* bytes) {
    if (!bytes)
        return 1;
    // A stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    const auto* m = reinterpret_cast<const std::int32_t*>(bytes);
    const bool transposed = std::abs(std::int64_t{m[1]}) > std::abs(std::int64_t{m[0]});
    const bool flipsX = m[transposed ? 3 : 0] < 0;
    const bool flipsY = m[transposed ? 1 : 4] < 0;
    return (transposed ? 5 : 1) + (flipsY ? (flipsX ? 2 : 3) : (flipsX ? 1 : 0));
}

} // namespace

FrameConverter::FrameConverter(AVFormatContext& format, AVStream& track)
    : format_(format), track_(track),
      orientation_(orientationOfMatrix(ffmpeg::sideDataOf(track, AV_PKT_DATA_DISPLAYMATRIX).data())) {}

void FrameConverter::updateOrientation(const AVFrame& frame) {
    if (const AVFrameSideData* matrix = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX))
        orientation_ = orientationOfMatrix(matrix->data);
}

cv::Mat FrameConverter::convert(AVFrame& frame) {
    const AVRational stated = av_guess_sample_aspect_ratio(&format_, &track_, &frame);
    const double aspect = stated.num > 0 && stated.den > 0 ? std::clamp(av_q2d(stated), 0.25, 4.0) : 1;
    const int width = std::max(1, cvRound(frame.width * aspect));
    // A cached context is no use for the JPEG formats, which swscale renames and then never recognises.
    const std::array<int, 8> key{frame.width,      frame.height,      width,           frame.format,
                                 frame.colorspace, frame.color_range, frame.color_trc, frame.color_primaries};
    if (std::exchange(key_, key) != key)
        configure(frame, width);
    if (!scaler_)
        return {};

    // swscale's SIMD code writes whole groups of pixels, so the rows are padded.
    cv::Mat pixels(frame.height, (width + 31) / 16 * 16, hasAlpha_ ? CV_8UC4 : CV_8UC3);
    const std::array<std::uint8_t*, 4> planes{pixels.data};
    const std::array<int, 4> strides{static_cast<int>(pixels.step)};
    sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, planes.data(), strides.data());
    pixels = pixels.colRange(0, width);
    cv::Mat alpha;
    if (hasAlpha_) {
        cv::extractChannel(pixels, alpha, 3);
        cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2BGR);
    }
    colours_.convert(pixels);
    // Screen recorders leave the fourth byte of raw pixels at 0.
    if (hasAlpha_ && (track_.codecpar->codec_id != AV_CODEC_ID_RAWVIDEO || cv::countNonZero(alpha) > 0))
        flatten(pixels, alpha);
    return upright(pixels, orientation_);
}

void FrameConverter::configure(const AVFrame& frame, int width) {
    const auto format = static_cast<AVPixelFormat>(frame.format);
    hasAlpha_ = (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
    colours_ = SignalColours(frame.color_primaries, frame.color_trc);
    scaler_.reset(sws_getContext(frame.width, frame.height, format, width, frame.height,
                                 hasAlpha_ ? AV_PIX_FMT_BGRA : AV_PIX_FMT_BGR24, SWS_BILINEAR, nullptr, nullptr,
                                 nullptr));
    const int* coefficients = sws_getCoefficients(frame.colorspace);
    if (scaler_)
        sws_setColorspaceDetails(scaler_.get(), coefficients, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0,
                                 coefficients, 1, 0, 1 << 16, 1 << 16);
}

} // namespace mien
