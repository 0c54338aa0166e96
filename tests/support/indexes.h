#pragma once

#include "tests/support/albums.h"
#include "tests/support/testing.h"
#include "vision/library/clustering.h"
#include "vision/library/folder_scan.h"
#include "vision/library/groups.h"

#include <opencv2/imgproc.hpp>

namespace mien::test {

/// The folder of `writeAlbum`, and where its index would be.
struct Home {
    PhotoIndex open() const { return {folder, file}; }
    /// As the commands do it.
    ScanReport scan(PhotoIndex& index, const ScanProgress& onProgress = {}) const {
        return scanFolder(index, analyzer(), {}, {}, onProgress, gallery);
    }

    Scratch scratch;
    std::filesystem::path folder = writeAlbum(scratch / "photos");
    std::filesystem::path gallery = scratch / "data/g.db";
    std::filesystem::path file = indexFileOf(folder, gallery);
};

inline std::shared_ptr<Album> albumIn(PhotoIndex& index) {
    auto album = std::make_shared<Album>(index.photos());
    cluster(*album);
    index.storeClusters(*album);
    return album;
}

inline std::vector<FaceGroup> groupsIn(const std::shared_ptr<Album>& album, const GalleryState& gallery = {}) {
    return Grouper(album, std::make_shared<GalleryState>(gallery), Strictness::Balanced).groups();
}

/// Such as "4 3".
inline std::string sizesIn(PhotoIndex& index) {
    std::string sizes;
    for (const FaceGroup& group : groupsIn(albumIn(index)))
        sizes.append(sizes.empty() ? "" : " ").append(std::to_string(group.faces.size()));
    return sizes;
}

inline cv::Mat resized(const cv::Mat& pixels, double factor) {
    cv::Mat result;
    cv::resize(pixels, result, {}, factor, factor, factor < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
    return result;
}

} // namespace mien::test
