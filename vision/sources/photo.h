#pragma once

#include <opencv2/core.hpp>

#include <filesystem>

namespace mien {

/// Whether the file's content is JPEG, PNG, TIFF, BMP, WebP, HEIC or AVIF, whatever its name.
bool isPhoto(const std::filesystem::path& file);

/// The upright picture as 8-bit BGR. Throws Error, naming the file.
cv::Mat readPhoto(const std::filesystem::path& file);

/// Throws Error, naming the file and the cause, unless it is a regular file with something in it to read.
void requireReadableFile(const std::filesystem::path& file);

/// Turns stored pixels upright by their EXIF orientation, 1 to 8.
cv::Mat upright(cv::Mat pixels, int orientation);

} // namespace mien
