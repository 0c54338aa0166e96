#pragma once

#include "vision/hiding/cover_plan.h"
#include "vision/hiding/trails.h"

#include <set>

namespace mien {

/// Divides one trail into stretches that each show one person, and decides for each whether that person is kept. One
/// decision for the whole trail wouldn't do, since a trail can pass to another head at a cut or a crossing.
class Ownership {
public:
    /// A stretch as a track of its own.
    struct Part {
        CoverTrack cover;
        std::optional<int> track; ///< shared by one person's parts; empty if the face wasn't seen well
        float portraitQuality;
        bool isAnother;        ///< differs from the previous part in both track and appearance
        Descriptors face = {}; ///< its best view, if it had a good one
        double firstSeen = 0;
        double lastSeen = 0;
        bool beginsAbruptly = false; ///< as at a cut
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
        bool beginsAbruptly = false;
        Descriptors face = {};
        float faceQuality = 0;
    };

    bool isKept(const Face& face) const { return face.identity && keptPeople_->contains(face.identity->person); }
    static Part judge(const Stretch& stretch);
    static void shareTracks(std::vector<Part>& parts);

    const std::set<PersonId>* keptPeople_;
    std::vector<Stretch> stretches_;
    Descriptors firstView_; ///< the first good view of the latest stretch that had one
};

} // namespace mien
