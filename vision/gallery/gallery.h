#pragma once

#include "vision/gallery/gallery_file.h"
#include "vision/gallery/matcher.h"

namespace mien {

struct Sample {
    Descriptor descriptor{};
    std::vector<unsigned char> crop = {}; ///< the aligned chip as JPEG; empty for a sample imported without one
    std::string origin = {};              ///< the file or camera that it came from
    std::int64_t enrolled = 0;            ///< seconds since 1970; 0 for "now"
    std::int64_t id = 0;                  ///< given by the gallery
};

/// Samples under a name.
struct Enrolment {
    std::string name;
    std::vector<Sample> samples;
};

struct Person {
    std::int64_t id = 0;
    std::string name;
    int samples = 0;

    bool operator==(const Person&) const = default;
};

struct StoredVisit {
    std::int64_t id = 0; ///< 0 until it is stored
    std::optional<std::int64_t> person;
    std::string name;
    double arrived = 0; ///< seconds since 1970
    double left = 0;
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
        std::int64_t person = 0;
        Enrolment enrolment;
        std::vector<StoredVisit> visits;
        std::optional<std::int64_t> heir = {}; ///< who had their samples after the change, if anyone
    };

    Gallery(const std::filesystem::path& file, Access access) : database_(openGalleryFile(file, access)) {}

    const std::filesystem::path& file() const { return database_.file(); }

    /// Changes whenever any process changes a person or a sample.
    std::int64_t revision() const;

    /// In the order of their names' bytes.
    std::vector<Person> people() const;
    /// Throws if nobody has the name.
    Person personNamed(const std::string& name) const;
    std::vector<Sample> samplesOf(std::int64_t person, bool withCrops = true) const;
    /// The person's oldest crop, or nothing.
    std::vector<unsigned char> portraitOf(std::int64_t person) const;
    std::vector<Enrolment> everyone(bool withCrops) const;

    /// An immutable snapshot to match against.
    std::shared_ptr<const Matcher> matcher() const;

    /// Reads every page, row and crop, and throws at the first fault.
    void check() const;

    Added add(std::span<const Enrolment> enrolments);
    Undo rename(std::int64_t person, const std::string& name);
    /// Gives the samples and visits of `person` to `into`, and removes `person`.
    Undo merge(std::int64_t person, std::int64_t into);
    /// Erases the person's name, samples, crops and visits from the file.
    Undo remove(std::int64_t person);
    /// A person's last sample takes the person with it.
    Undo removeSample(std::int64_t sample);
    /// Returns false, and changes nothing, if the heir has been removed since: that must stay erased.
    [[nodiscard]] bool undo(const Undo& change);

    /// For how many days visits are kept. 0, the default, keeps none.
    int visitDays() const;
    /// Also erases the visits that are now too old.
    void setVisitDays(int days);
    /// Those within the retention period, in order of arrival.
    std::vector<StoredVisit> visits() const;
    /// Inserts visits, giving them ids, or updates them; deletes those with the ids in `dropped`, and any that have
    /// expired. Nothing is stored while visits aren't kept, or for a person who has been removed.
    void storeVisits(std::span<StoredVisit> visits, std::span<const std::int64_t> dropped = {});

private:
    void changing(const std::function<void()>& work);
    Undo changingPerson(std::int64_t person, const std::function<void()>& work);
    bool isEnrolled(std::int64_t person) const;
    void requireUnused(const std::string& name, std::int64_t exceptBy) const;
    void insertSample(std::int64_t person, const Sample& sample, std::optional<std::int64_t> id);
    std::vector<StoredVisit> visitsOf(std::int64_t person) const;
    void compact();

    Database database_;
};

} // namespace mien
