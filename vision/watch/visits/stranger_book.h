#pragma once

#include "vision/gallery/gallery.h"

#include <mutex>
#include <set>

namespace mien {

/// The strangers whom this program has seen lately, in memory, to recognise one who returns. Any thread may use it.
class StrangerBook {
public:
    struct Stranger {
        int number = 0;                     ///< shown to the user, from 1
        std::shared_ptr<const Sample> face; ///< `id` is the stranger's, and `enrolled` the last sighting
        int visits = 0;
    };

    /// Counts a visit for the matching stranger, or a new one, and returns the id. Ids in `present` can't match.
    std::int64_t beginVisit(const Sample& face, const std::set<std::int64_t>& present, double seconds);
    /// `face` is the visit's best view.
    void endVisit(std::int64_t id, const Sample& face, double seconds);
    /// Uncounts a visit that turned out to be an enrolled person's. A stranger with no visits left is forgotten.
    void cancelVisit(std::int64_t id);
    void forgetIf(const std::function<bool(const Sample&)>& matches);
    /// Takes in the strangers that a gallery has stored. Each keeps their number, unless another has it here.
    void adopt(const std::vector<Sample>& kept, const std::map<std::int64_t, int>& numbers = {});

    std::optional<Stranger> find(std::int64_t id) const;

private:
    /// A new stranger gets `number`, or with 0 the next.
    Stranger& put(Sample face, int number = 0);

    mutable std::mutex mutex_;
    std::map<std::int64_t, Stranger> strangers_;
    int lastNumber_ = 0;
};

} // namespace mien
