#pragma once

#include "vision/gallery/gallery_file.h"
#include "vision/recognition/matcher.h"

#include <set>

namespace mien {

struct Sample {
    Descriptors descriptors;              ///< at least the primary model's
    std::vector<unsigned char> crop = {}; ///< the portrait as JPEG; empty for a sample imported without one
    std::string origin = {};              ///< the file or camera that it came from
    std::int64_t enrolled = 0;            ///< seconds since 1970; 0 for "now"
    std::int64_t id = 0;                  ///< given by the gallery
    std::optional<Landmarks> points = {}; ///< in the crop; one without them is the chip, as format 1 has it
};

struct OwnedSample {
    PersonId person;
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

/// A visit's change of hands, for the programs that hold it in memory.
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

/// The enrolled people, in one SQLite file that several processes may use at once. Each change is one transaction.
/// All members throw Error. One object serves one thread at a time.
class Gallery {
public:
    struct Added {
        int people = 0;
        int samples = 0;
        int repeats = 0; ///< samples that their person had already
    };

    /// A person as they were before a change. It lives only in memory.
    struct Undo {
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

    Gallery(const std::filesystem::path& file, Access access, std::optional<Revision> checked = {})
        : database_(openGalleryFile(file, access, checked)) {}

    /// An empty gallery on the disk beside `file`, of which even a kill leaves nothing. Errors name that file.
    static Gallery scratchFor(const std::filesystem::path& file) { return Gallery(openScratchGallery(file)); }
    /// The bytes of its file.
    void dump(std::ostream& stream) const { database_.dump(stream); }

    const std::filesystem::path& file() const { return database_.file(); }

    /// Lets `work` see one state of the file, as it is on disk now.
    void reading(const std::function<void()>& work) const { database_.reading(work); }

    Revision revision() const;

    /// In the order of their names' bytes.
    std::vector<Person> people() const;
    /// Throws if nobody has the name.
    Person personNamed(const std::string& name) const;
    std::vector<Sample> samplesOf(PersonId person, bool withCrops = true) const;
    /// The person's oldest crop, or nothing.
    std::vector<unsigned char> portraitOf(PersonId person) const;
    std::vector<Enrolment> everyone(bool withCrops) const;
    Roster roster() const;
    /// For each person who was merged, into whom.
    std::map<PersonId, PersonId> merges() const;

    /// Those that have a crop, but not yet every model's descriptor.
    int countSamplesLackingDescriptors() const;
    /// Up to `count` of them with ids above `after`, in that order.
    std::vector<OwnedSample> samplesLackingDescriptors(std::int64_t after, int count) const;

    /// Reads every page, row and crop, and throws at the first fault.
    void check() const;

    Added add(std::span<const Enrolment> enrolments);
    /// Gives samples that are still their person's the descriptors that they lack.
    void addDescriptors(std::span<const OwnedSample> samples);
    Undo rename(PersonId person, const std::string& name);
    /// Gives the samples and visits of `person` to `into`, and removes `person`.
    Undo merge(PersonId person, PersonId into);
    /// Erases the person's name, samples, crops and visits from the file, and their face where it is kept as a
    /// stranger's or as a correction.
    Undo remove(PersonId person);
    /// A person's last sample takes the person with it.
    Undo removeSample(PersonId person, std::int64_t sample);
    /// Corrects the log, and keeps the mistake from being repeated. Someone new needs a face.
    Undo correct(const Correction& correction);
    /// Erases the faces that were said not to be someone's and are nobody's samples. Returns how many.
    int forgetCorrections();
    /// Those of the latest corrections, by visit, each visit's in order.
    std::multimap<std::int64_t, Reassignment> reassignments() const;
    /// Returns false, and changes nothing, if this file never had the change, or if the samples' owner has been removed
    /// since: that must stay erased.
    [[nodiscard]] bool undo(const Undo& change);

    /// The same as `remove`, for one who must be looked for elsewhere too. Their descriptors stay, without a name,
    /// until `endErasure`, and the file is not yet rewritten.
    Undo beginErasure(PersonId person);
    void endErasure(PersonId person);
    /// Those for whom an erasure has begun, and not ended.
    std::vector<PersonId> unfinishedErasures() const;
    /// Adds those to a roster.
    void addUnfinishedErasures(Roster& roster) const;
    /// All who were ever removed. Nothing but these random ids is left of them.
    std::set<PersonId> erased() const;
    /// Those who may be an erased person, back with consent: they themselves, and all who were enrolled after that.
    std::vector<Person> enrolledSinceErasureOf(PersonId person) const;
    /// Whether something was erased, and stale copies of it may be left in the file's unused parts.
    bool owesRewrite() const;
    /// If that is owed.
    void rewrite();

    /// Makes one transaction of all the changes in `work`.
    void writing(const std::function<void()>& work) { database_.writing(work); }

    /// For how many days visits are kept. 0, the default, keeps none.
    int visitDays() const;
    /// Also erases the visits that are now too old.
    void setVisitDays(int days);
    /// Those within the retention period that reach into `period`, in order of arrival. Of more than `most`, the
    /// latest.
    std::vector<StoredVisit> visits(Period period = {}, std::int64_t most = -1) const;
    std::vector<StoredVisit> outages(Period period = {}, std::int64_t most = -1) const;
    /// Whether `storeVisits` would erase something, or hasn't looked at the clock for long.
    bool isLogDueForUpkeep() const;
    /// Inserts or updates visits; deletes those with the ids in `dropped`, and any that have expired by a clock that
    /// can be trusted. Nothing is stored while visits aren't kept, or for a person who isn't enrolled.
    void storeVisits(std::span<const StoredVisit> visits, std::span<const std::int64_t> dropped = {});

    /// For how many days after they were last seen strangers' faces are kept, while visits are. By default 0.
    int strangerDays() const;
    /// Also erases those who are now too old.
    void setStrangerDays(int days);
    /// Each has the stranger's id, and is dated when they were last seen.
    std::vector<Sample> strangers() const;
    /// Nothing is stored unless strangers are kept.
    void storeStranger(const Sample& face);

private:
    explicit Gallery(Database database) : database_(std::move(database)) {}

    Revision changing(const std::function<void()>& work);
    Undo changingPerson(PersonId person, const std::function<void(Undo&)>& work);
    bool isEnrolled(PersonId person) const;
    void requireUnused(const std::string& name, PersonId exceptBy) const;
    std::vector<Sample> samplesWhere(const char* column, std::int64_t value, bool withCrops) const;
    std::vector<Sample> samplesFrom(Database::Statement row) const;
    std::vector<RuledOut> correctionsWhere(const char* condition, std::int64_t value) const;
    void insertDescriptors(std::int64_t sample, const Descriptors& descriptors);
    void insertCorrection(const RuledOut& correction);
    void insertVisit(const StoredVisit& visit);
    void takeBack(const Undo& change, const Undo::Corrected& corrected);
    void restore(const Undo& change);
    void restoreVisit(const StoredVisit& visit);
    Undo erasing(PersonId person, const std::function<void()>& alsoBefore);
    void eraseLookalikes(Undo& before);
    std::vector<Sample> strangersSeenSince(double seconds) const;
    void insertSample(PersonId person, const Sample& sample, std::optional<std::int64_t> id);
    std::vector<StoredVisit> visitsWhere(const char* column, std::int64_t value) const;

    Database database_;
};

} // namespace mien
