#pragma once

#include "vision/tracking/follower.h"

#include <list>

namespace mien {

/// What a video has shown so far of each person in view: steady estimates, and a name decided from good frames.
///
/// A tracklet follows a place, and a track a person. If another face takes over a box, through a cut or by walking in
/// front, it gets another track id; a face that returns within a few seconds gets its own back. Descriptors stay in
/// memory for those seconds only.
class TrackMemory {
public:
    /// `sightings` have had their due work done. Frames must come in order. `matcher` may be null.
    std::vector<Face> update(std::vector<Sighting> sightings, double seconds, Analyses analyses,
                             const std::shared_ptr<const Matcher>& matcher, Strictness strictness);

    /// Announces a seek to `seconds`. People who were just in view keep their tracks if the next frame shows them.
    void skipTo(double seconds);
    /// Drops the estimates so far of one analysis.
    void forget(Analysis analysis);

private:
    using Estimates = std::map<Analysis, std::unique_ptr<Smoother>>;

    struct Track {
        int id = 0;
        int tracklet = 0; ///< the tracklet that shows the person, or 0
        double lastSeen = 0;

        Face described; ///< the latest face that had descriptors
        Descriptors mean;
        int goodFrames = 0;
        bool unverified = false; ///< the face may be someone else's, so the name is withheld
        std::optional<Identity> identity;
        std::optional<Identity> suggestion;
        bool identityIsStale = true;

        int blinks = 0;
        Estimates estimates;
        /// Shown instead of `estimates` after an abrupt change, until a descriptor confirms who the face is.
        std::optional<Estimates> provisional;
    };

    Track* trackOf(int tracklet);
    void verifyIdentity(const Sighting& sighting);
    Track& assignTrack(const Sighting& sighting);
    void recognise(Track& track, Face& face) const;
    static void smooth(Track& track, Face& face, double seconds, Analyses analyses);

    std::list<Track> tracks_;
    std::shared_ptr<const Matcher> matcher_;
    Strictness strictness_ = Strictness::Balanced;
    double lastFrame_ = 0;
    int nextId_ = 1;
};

} // namespace mien
