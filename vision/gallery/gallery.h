#pragma once

#include "vision/gallery/gallery_file.h"
#include "vision/recognition/matcher.h"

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
    /// For each person who was merged lately, into whom.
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
    /// Erases the person's name, samples, crops and visits from the file.
    Undo remove(PersonId person);
    /// A person's last sample takes the person with it.
    Undo removeSample(PersonId person, std::int64_t sample);
    /// Returns false, and changes nothing, if this file never had the change, or if the samples' owner has been removed
    /// since: that must stay erased.
    [[nodiscard]] bool undo(const Undo& change);

    /// For how many days visits are kept. 0, the default, keeps none.
    int visitDays() const;
    /// Also erases the visits that are now too old.
    void setVisitDays(int days);
    /// Those within the retention period, in order of arrival.
    std::vector<StoredVisit> visits() const;
    bool hasExpiredVisits() const;
    /// Inserts or updates visits; deletes those with the ids in `dropped`, and any that have expired. Nothing is
    /// stored while visits aren't kept, or for a person who isn't enrolled.
    void storeVisits(std::span<const StoredVisit> visits, std::span<const std::int64_t> dropped = {});

private:
    explicit Gallery(Database database) : database_(std::move(database)) {}

    Revision changing(const std::function<void()>& work);
    Undo changingPerson(PersonId person, const std::function<void()>& work);
    bool isEnrolled(PersonId person) const;
    void requireUnused(const std::string& name, PersonId exceptBy) const;
    std::vector<Sample> samplesWhere(const char* column, std::int64_t value, bool withCrops) const;
    void insertDescriptors(std::int64_t sample, const Descriptors& descriptors);
    void insertSample(PersonId person, const Sample& sample, std::optional<std::int64_t> id);
    std::vector<StoredVisit> visitsOf(PersonId person) const;
    void compact();

    Database database_;
};

} // namespace mien
