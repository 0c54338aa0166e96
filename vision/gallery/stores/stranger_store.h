#pragma once

#include "vision/gallery/gallery_file.h"

namespace mien {

/// The strangers' faces, if the user keeps them. Each has the stranger's id, and is dated when they were last seen.
class StrangerStore {
public:
    explicit StrangerStore(const GalleryFile& file) : file_(file) {}

    /// For how many days after they were last seen they are kept. By default 0, and never longer than visits.
    int days() const;
    /// Those who haven't expired.
    std::vector<Sample> all() const;
    /// Those of them who have a crop, but lack the descriptor of a model in use.
    std::vector<OwnedSample> incomplete() const;
    /// Nothing is stored unless strangers are kept.
    void store(const Sample& face);

private:
    friend class Gallery;

    std::vector<Sample> seenSince(double seconds, const std::string& condition = "1") const;
    void addDescriptors(const Sample& face);
    void remove(std::int64_t stranger);

    const GalleryFile& file_;
};

} // namespace mien
