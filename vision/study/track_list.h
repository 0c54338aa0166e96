#pragma once

#include "vision/gallery/records.h"
#include "vision/recognition/matcher.h"

#include <map>
#include <set>

namespace mien {

/// The tracks of one source, and which of them show the same person, as after each cut of an interview.
class TrackList {
public:
    struct Track {
        double first = 0; ///< seconds
        double last = 0;
        int frames = 0;
        std::optional<Identity> identity = {};
        std::optional<bool> blinked = {}; ///< nothing if the eyes were never judged
        cv::Mat thumbnail = {};
        std::shared_ptr<const Sample> face = {}; ///< its best view, if there was a good one
        float worth = 0;                         ///< of that view
        int group = 0;                           ///< shared by the tracks of one person
    };

    /// `origin` is given to the tracks' samples.
    explicit TrackList(std::string origin = {}) : origin_(std::move(origin)) {}

    void add(const Face& face, double seconds);
    void dropBefore(double seconds);
    /// Whose the user has said that some tracks are. Empty stands for a stranger.
    using Decisions = std::map<int, std::optional<PersonId>>;
    /// From now on each other track is named by its best view, and not as its faces were. `matcher` may be null.
    void nameAgain(std::shared_ptr<const Matcher> matcher, Strictness strictness, Decisions decisions = {});

    const std::map<int, Track>& all() const { return tracks_; }
    /// `track`, and the others of that person. Empty if there is no such track.
    std::set<int> like(int track) const;
    /// Each person's tracks. Whoever is in view longest comes first.
    std::vector<std::set<int>> people() const;
    std::optional<PersonId> personIn(const std::set<int>& tracks) const;

private:
    void judge(int number, Track& track);
    void regroup(Track& track);

    std::string origin_;
    std::map<int, Track> tracks_;
    std::optional<Strictness> strictness_; ///< set by `nameAgain`
    std::shared_ptr<const Matcher> matcher_;
    Decisions decisions_;
    int groups_ = 0;
};

} // namespace mien
