#pragma once

#include "vision/faces/face.h"

// The values that a gallery stores.

namespace mien {

/// Stands for one change to the people or settings, and for the state that it left. No two files have the same one,
/// unless one is a copy of the other.
using Revision = std::int64_t;

/// A positive id that no gallery has yet, with room to count on from it.
std::int64_t randomId();

struct Sample {
    Descriptors descriptors;              ///< at least the primary model's
    std::vector<unsigned char> crop = {}; ///< the portrait as JPEG; empty for a sample imported without one
    std::string origin = {};              ///< the file or camera that it came from
    std::int64_t enrolled = 0;            ///< seconds since 1970; 0 for "now"
    std::int64_t id = 0;                  ///< given by the gallery
    std::optional<Landmarks> points = {}; ///< in the crop; one without them is the chip, as format 1 has it
};

struct OwnedSample {
    std::optional<PersonId> person; ///< nothing for a kept stranger
    Sample sample;
};

/// Samples under a name.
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
    std::optional<std::int64_t> stranger = {}; ///< the same for all the visits of one who isn't enrolled
    bool isOutage = false;                     ///< no visit, but a time in which the camera gave no picture
    std::optional<bool> blinked = {};          ///< nothing if the eyes were never judged

    /// Adds what was seen of the eyes at another time.
    void noteBlink(std::optional<bool> seen) { blinked = std::max(blinked, seen); }
};

/// Seconds since 1970.
struct Period {
    double from = -INFINITY;
    double to = INFINITY;
};

/// What the user says of some visits, or of a face.
struct Correction {
    std::optional<PersonId> wrong;             ///< whom Mien took it for, unless for a stranger
    std::string name;                          ///< whose it is, enrolled or not; empty for nobody's
    std::vector<Sample> faces = {};            ///< which become that person's samples, and rule out the wrong one
    std::vector<std::int64_t> visits = {};     ///< stored or not
    std::optional<std::int64_t> stranger = {}; ///< all of whose stored visits are meant too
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
    std::optional<std::int64_t> sample = {}; ///< someone else's sample of it, with which it comes and goes
};

/// What it takes to undo a change: the person as they were before it. It lives only in memory.
struct GalleryChange {
    PersonId person = 0;
    Enrolment enrolment;
    std::vector<StoredVisit> visits;
    std::optional<PersonId> samplesOwner = {}; ///< who had their samples after the change, if anyone
    Revision revision = 0;                     ///< the change
    bool isRenaming = false;
    std::vector<RuledOut> corrections = {}; ///< theirs, and those of others that have their face
    /// A stranger who was kept, and erased for being this person.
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
        std::optional<Sample> stranger = {}; ///< as they were kept, with their visits
        std::vector<std::int64_t> strangersVisits = {};
    };
    std::optional<Corrected> corrected = {};
};

} // namespace mien
