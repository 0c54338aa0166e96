#pragma once

#include "vision/gallery/gallery_file.h"

#include <map>

namespace mien {

/// Strangers' faces, if the user keeps them. In each `Sample`, `id` is the stranger's and `enrolled` the last sighting.
class StrangerStore {
public:
    explicit StrangerStore(const GalleryFile& file) : file_(file) {}

    /// For how many days after the last sighting a face is kept. By default 0, and never longer than visits.
    int days() const;
    /// Leaves out expired faces.
    std::vector<Sample> all() const;
    /// The unexpired faces that have a crop, but lack the descriptor of a model in use.
    std::vector<OwnedSample> incomplete() const;
    /// Nothing is stored unless strangers are kept.
    void store(const Sample& face, int number = 0);
    /// The numbers under which the user knows them, by id.
    std::map<std::int64_t, int> numbers() const;

private:
    friend class Gallery;

    std::vector<Sample> seenSince(double seconds, const std::string& condition = "1") const;
    void addDescriptors(const Sample& face);
    void remove(std::int64_t stranger) { file_.run("DELETE FROM strangers WHERE id = ?", stranger); }

    const GalleryFile& file_;
};

} // namespace mien
