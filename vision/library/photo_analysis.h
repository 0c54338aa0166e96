#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/library/photo_index.h"
#include "vision/media/photos/photo.h"

namespace mien {

/// A photo as a scan sees it: decoded no larger than its smallest faces need. All members throw Error or Cancelled.
class ScannedPhoto {
public:
    ScannedPhoto(const std::filesystem::path& file, const Analyzer& analyzer, AnalysisSettings settings);

    /// The same for all files that show this picture, whatever their metadata.
    std::string pixelDigest() const;
    /// Fills in the entry's faces and thumbnails.
    void analyseInto(PhotoIndex::Entry& entry, const std::stop_token& stop) const;
    /// The face in a box that a user has drawn, in fractions of the picture. It is poor if even a closer search fails.
    PhotoIndex::DrawnFace faceAt(const cv::Rect2f& fractions) const;
    /// Describes faces that an earlier scan has found, by the analyzer's models.
    std::vector<AlbumFace> redescribed(std::vector<AlbumFace> faces) const;

private:
    const Analyzer& analyzer_;
    AnalysisSettings settings_;
    Photo photo_;
};

/// Fills in the entry with one clear face for each appearance of a person. Throws Error or Cancelled.
void analyseVideoInto(PhotoIndex::Entry& entry, const std::filesystem::path& file, const Analyzer& analyzer,
                      const AnalysisSettings& settings, const std::stop_token& stop);

/// Describes a stored face afresh from a picture that is smaller than its file's by `reduction`.
Face describedAgain(const AlbumFace& stored, const Picture& picture, int reduction, const Analyzer& analyzer);

/// Like `ScannedPhoto::redescribed`.
std::vector<AlbumFace> redescribedInVideo(std::vector<AlbumFace> faces, const std::filesystem::path& file,
                                          const Analyzer& analyzer);

} // namespace mien
