#pragma once

#include "vision/gallery/gallery.h"

#include <mutex>
#include <set>

namespace mien {

/// The strangers whom one program has seen lately, so that one who returns is known for the same. It lives in memory,
/// and any thread may use it.
class StrangerBook {
public:
    struct Stranger {
        int number = 0;                     ///< by which the user knows them, from 1
        std::shared_ptr<const Sample> face; ///< with their id, and dated when they were last seen
        int visits = 0;
    };

    /// Counts a visit for whoever has this face, and returns their id. Those in `present` are someone else.
    std::int64_t beginVisit(const Sample& face, const std::set<std::int64_t>& present, double seconds);
    /// At a visit's end, with its best view.
    void endVisit(std::int64_t id, const Sample& face, double seconds);
    /// One of their visits has turned out to be an enrolled person's. With their last, they are forgotten.
    void cancelVisit(std::int64_t id);
    void forgetIf(const std::function<bool(const Sample&)>& matches);
    /// Takes in those whom a gallery has kept.
    void adopt(const std::vector<Sample>& kept);

    std::optional<Stranger> find(std::int64_t id) const;

private:
    Stranger& put(Sample face);

    mutable std::mutex mutex_;
    std::map<std::int64_t, Stranger> strangers_;
    int lastNumber_ = 0;
};

} // namespace mien
