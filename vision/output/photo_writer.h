#pragma once

#include "vision/output/private_file.h"

#include <opencv2/core.hpp>

namespace mien {

/// Writes one picture, without any metadata, in the format that the file's name asks for.
class PhotoWriter {
public:
    /// Throws Error at once if the name or the place won't do.
    explicit PhotoWriter(const std::filesystem::path& file, const std::vector<std::filesystem::path>& inputs = {});

    void write(const cv::Mat& pixels);

private:
    PendingFile file_;
};

} // namespace mien
