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
    /// Describes faces that an earlier scan has found, by the analyzer's models.
    std::vector<AlbumFace> redescribed(std::vector<AlbumFace> faces) const;

private:
    const Analyzer& analyzer_;
    AnalysisSettings settings_;
    Photo photo_;
};

} // namespace mien
