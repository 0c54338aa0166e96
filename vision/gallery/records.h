#pragma once

#include "vision/faces/face.h"

// The values that a gallery stores.

namespace mien {

/// Identifies one change to the people or settings, and the state after it. Random, so only copies of a file share one.
using Revision = std::int64_t;

/// A random positive id, unique across galleries, with room to count upwards from it.
std::int64_t randomId();

struct Sample {
    Descriptors descriptors;              ///< at least the primary model's
    std::vector<unsigned char> crop = {}; ///< the portrait as JPEG; empty for a sample imported without one
    std::string origin = {};              ///< the file or camera that it came from
    std::int64_t enrolled = 0;            ///< seconds since 1970; 0 for "now"
    std::int64_t id = 0;                  ///< given by the gallery
    std::optional<Landmarks> points = {}; ///< in the crop's pixels; without them, the crop is format 1's chip
};

struct OwnedSample {
    std::optional<PersonId> person; ///< nothing for a kept stranger
    Sample sample;
};

struct Enrolment {
    std::string name;
    std::vector<Sample> samples;
};

struct Person {
    PersonId id = 0;
    std::string name;
    int samples = 0;

    bool operator==(const Person&) const = default;
};

struct StoredVisit {
    std::int64_t id = 0;            ///< from `randomId`, so that it can't stand for another visit in another file
    std::optional<PersonId> person; ///< nothing for a stranger
    std::string name;
    double arrived = 0; ///< seconds since 1970
    double left = 0;    ///< when last seen
    std::string camera = {};
    std::optional<std::int64_t> stranger = {}; ///< shared by all the visits of one stranger
    bool isOutage = false;                     ///< not a visit, but a time in which the camera gave no picture
    std::optional<bool> blinked = {};          ///< nothing if the eyes were never judged
    std::optional<bool> isLive = {};           ///< false for a print or a screen; nothing if that isn't known
    std::optional<int> strangerNumber = {};

    bool isPrint() const { return isLive == false; }
    /// Merges in another observation: a blink outranks none, which outranks unknown.
    void noteBlink(std::optional<bool> seen) { blinked = std::max(blinked, seen); }
};

/// Seconds since 1970.
struct Period {
    double from = -INFINITY;
    double to = INFINITY;
};

/// A time in which Mien was watching a camera, whether or not that gave a picture.
struct Uptime : Period {
    std::int64_t id = 0;
    std::string camera = {};
};

struct VisitPicture {
    std::int64_t visit = 0;
    std::vector<unsigned char> jpeg;
};

/// The user's correction of who some visits or faces belong to.
struct Correction {
    std::optional<PersonId> wrong;             ///< whom Mien named; empty if it saw a stranger
    std::string name;                          ///< the right name, enrolled or not; empty for nobody
    std::vector<Sample> faces = {};            ///< become samples of `name`, and are ruled out for `wrong`
    std::vector<std::int64_t> visits = {};     ///< stored or not
    std::optional<std::int64_t> stranger = {}; ///< this stranger's stored visits are corrected too
};

/// A visit that a correction gave to someone else, for the programs that hold the visit in memory.
struct Reassignment {
    static constexpr std::int64_t everyVisit = 0; ///< in place of a visit's id

    std::optional<PersonId> from;
    std::optional<PersonId> to;
};

/// A face that is known not to be someone's.
struct RuledOut {
    PersonId person = 0;
    Sample face;                             ///< with the correction's id
    std::optional<std::int64_t> sample = {}; ///< another person's sample of this face; removed along with it
};

/// What it takes to undo a change: the person as they were before it. It lives only in memory.
struct GalleryChange {
    PersonId person = 0;
    Enrolment enrolment;
    std::vector<StoredVisit> visits;
    std::optional<PersonId> samplesOwner = {}; ///< who had their samples after the change, if anyone
    Revision revision = 0;                     ///< the change
    bool isRenaming = false;
    std::vector<RuledOut> corrections = {}; ///< their own, and other people's that show their face
    /// A stored stranger who was erased for matching this person.
    struct Stranger {
        Sample face;
        std::vector<StoredVisit> visits;
    };
    std::vector<Stranger> strangers = {};
    /// If the change was a `Correction`, what it added. The person is then the one who was named, or 0.
    struct Corrected {
        std::optional<PersonId> wrong;
        std::vector<std::int64_t> samples;
        std::vector<std::int64_t> corrections;
        std::optional<Sample> stranger = {}; ///< the stored stranger whom it removed
        std::vector<std::int64_t> strangersVisits = {};
        int strangerNumber = 0;
    };
    std::optional<Corrected> corrected = {};
    /// If the change was an overruling, the visit with the verdict that it had.
    std::optional<std::pair<std::int64_t, std::optional<bool>>> overruled = {};
    std::vector<VisitPicture> pictures = {}; ///< of the visits that the change touched
    bool wasPublished = false;
};

} // namespace mien
