#pragma once

#include "vision/hiding/cover_plan.h"
#include "vision/hiding/trails.h"

#include <set>

namespace mien {

/// Divides one trail into stretches in each of which it surely shows one person, and decides for each whether that
/// person is kept. A head may be another's after a cut or a crossing, so one decision for the trail wouldn't do.
class Ownership {
public:
    /// A stretch as a track of its own.
    struct Part {
        CoverTrack cover;
        std::optional<int> track; ///< which the parts of one person share, if the face could be known
        float portraitQuality;
        bool isAnother; ///< by both its track and its looks, than the part before
    };

    explicit Ownership(const std::set<PersonId>& keptPeople) : keptPeople_(&keptPeople) {}

    /// `looksTheSame` tells whether the face looks as it did when last seen. It is asked only when that matters.
    void add(const Trails::Step& sighting, double seconds, const std::function<bool()>& looksTheSame);

    std::vector<Part> divide(const CoverPath& path) const;

private:
    struct Votes {
        std::string name;
        int named = 0;
        int certain = 0;
    };
    struct Stretch {
        double firstSeen = 0;
        double lastSeen = 0;
        bool isUnverified = false;
        bool isAnother = false;
        int goodViews = 0;
        std::optional<int> track = {};
        std::map<PersonId, Votes> votes = {};
        double portraitSeconds = 0;
        float portraitQuality = 0;
    };

    bool isKept(const Face& face) const { return face.identity && keptPeople_->contains(face.identity->person); }
    static Part judge(const Stretch& stretch);

    const std::set<PersonId>* keptPeople_;
    std::vector<Stretch> stretches_;
    Descriptors firstView_; ///< the first good one of the latest stretch that had any
};

} // namespace mien
