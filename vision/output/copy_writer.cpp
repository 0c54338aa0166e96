#include "vision/output/copy_writer.h"

namespace mien {

CopyWriter::CopyWriter(const std::filesystem::path& file, const SourceInfo& input) {
    if (input.kind == SourceKind::Photo) {
        photo_.emplace(file, std::vector<std::filesystem::path>{input.name});
    } else if (input.isLive()) {
        video_.emplace(file, "", VideoWriter::Effort::RealTime);
    } else {
        origin_ = 0;
        if (video_.emplace(file, input.name).dropsSound())
            warnings_.push_back(Error(
                "The sound was dropped, since %1 can't hold its format. Install ffmpeg, or write to a .mkv.", {file}));
    }
}

void CopyWriter::write(const cv::Mat& pixels, double seconds) {
    origin_ = origin_.value_or(seconds);
    if (photo_)
        photo_->write(pixels);
    else
        video_.value().write(pixels, seconds - *origin_);
}

void CopyWriter::finish() {
    if (video_)
        video_->finish();
}

} // namespace mien
