#pragma once

#include "vision/gallery/matcher.h"
#include "vision/tracking/follower.h"

#include <list>

namespace mien {

/// What a video has shown so far of each person in view: steady estimates, and a name decided from good frames.
///
/// The numbers that users see as tracks belong to people, not to places. If another face takes over a box, through a
/// cut or by walking in front, it gets another number; a face that returns within a few seconds gets its own back.
/// Descriptors stay in memory for those seconds only.
class TrackMemory {
public:
    static constexpr double recallSeconds = 5;

    /// `sightings` have had their due work done. Frames must come in order. `matcher` may be null.
    std::vector<Face> update(std::vector<Sighting> sightings, double seconds, Analyses analyses,
                             const std::shared_ptr<const Matcher>& matcher, Strictness strictness);

private:
    struct Subject {
        int number = 0;
        int key = 0; ///< of the track that shows them, or 0
        double lastSeen = 0;

        Face latest; ///< the latest result of each analysis
        Descriptor mean{};
        int goodFrames = 0;
        bool unverified = false; ///< the face may be someone else's, so the name is withheld
        std::optional<Identity> identity;
        bool identityIsStale = true;

        AgeGender meanAgeGender;
        int ageEstimates = 0;
        std::optional<AgeGender> shownAgeGender;
        std::vector<float> shownExpressions;
    };

    Subject* subjectOf(int key);
    void verify(const Sighting& sighting);
    Subject& adopt(const Sighting& sighting);
    static void learn(Subject& subject, const Face& face);
    void decideName(Subject& subject) const;
    static void show(Subject& subject, Face& face, double seconds, Analyses analyses);

    std::list<Subject> subjects_;
    std::shared_ptr<const Matcher> matcher_;
    Strictness strictness_ = Strictness::Balanced;
    double lastFrame_ = 0;
    int nextNumber_ = 1;
};

} // namespace mien
