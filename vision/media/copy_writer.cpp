#include "vision/media/copy_writer.h"

#include "vision/media/input_file.h"

#include <opencv2/imgproc.hpp>

#include <thread>

namespace mien {
namespace {

/// Makes drawn pixels opaque, or a face would show through its cover as a pattern of transparency.
cv::Mat alphaAfterDrawing(const Frame& frame, const cv::Mat& pixels) {
    cv::Mat untouched;
    cv::inRange(pixels, frame.pixels, frame.pixels, untouched);
    // A cover's pixel may have the colour beneath it by chance.
    const int reach = std::max(pixels.rows, pixels.cols) / 50 * 2 + 5;
    cv::Mat drawn;
    cv::morphologyEx(~untouched, drawn, cv::MORPH_CLOSE, cv::Mat::ones(reach, reach, CV_8U));
    return frame.traits.alpha | drawn;
}

} // namespace

CopyWriter::CopyWriter(const Destination& file, const SourceInfo& input, Subtitles subtitles)
    : file_(file.path), isLive_(input.isLive()) {
    if (input.kind == SourceKind::Photo && isStream(file_))
        throw Error("%1 is a photo, and only a video can go to a virtual camera or to standard output.", {input.name});
    if (VirtualCamera::isAddress(file_)) {
        camera_.emplace(file_);
    } else if (input.kind == SourceKind::Photo) {
        photo_.emplace(file, std::vector{wholeFileOf(input.name)});
    } else if (input.isLive()) {
        video_.emplace(file, "", VideoWriter::Purpose::Recording);
    } else {
        origin_ = 0;
        video_.emplace(file, input.name, VideoWriter::Purpose::Copy, subtitles);
    }
}

void CopyWriter::write(const Frame& frame, const cv::Mat& pixels) {
    origin_ = origin_.value_or(frame.seconds);
    if (camera_) {
        started_ = started_.value_or(Clock::now());
        if (!isLive_)
            std::this_thread::sleep_until(*started_ + std::chrono::duration<double>(frame.seconds - *origin_));
        return camera_->write(pixels);
    }
    if (!photo_)
        return video_.value().write(pixels, frame.seconds - *origin_);
    PhotoTraits traits = frame.traits;
    if (!traits.alpha.empty() && photo_->keepsAlpha())
        traits.alpha = alphaAfterDrawing(frame, pixels);
    else if (!traits.alpha.empty())
        warnings_.push_back(Error("What was transparent is white in %1. A .png or .webp would keep it.", {file_}));
    std::ranges::copy(photo_->write(pixels, traits), std::back_inserter(warnings_));
}

} // namespace mien
