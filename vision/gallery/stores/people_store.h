#pragma once

#include "vision/gallery/gallery_file.h"
#include "vision/recognition/matcher.h"

namespace mien {

/// The enrolled people, with their samples and crops.
class PeopleStore {
public:
    explicit PeopleStore(const GalleryFile& file) : file_(file) {}

    /// In the order of their names' bytes.
    std::vector<Person> all() const { return where("1 ORDER BY name"); }
    std::optional<Person> find(PersonId person) const;
    std::optional<Person> findNamed(const std::string& name) const;
    /// Throws if nobody has the name.
    Person named(const std::string& name) const;
    /// The people who may be this erased person, enrolled again: the same id, and everyone enrolled since.
    std::vector<Person> enrolledSinceErasureOf(PersonId person) const;
    /// Maps each merged person to the person they were merged into.
    std::map<PersonId, PersonId> merges() const;

    std::vector<Sample> samplesOf(PersonId person, bool withCrops = true) const {
        return samplesWhere("person", person, withCrops);
    }
    bool hasSample(std::int64_t sample) const {
        return file_.integer("SELECT id FROM samples WHERE id = ?", sample).has_value();
    }
    /// The person's oldest crop, or nothing.
    std::vector<unsigned char> portraitOf(PersonId person) const;
    std::vector<Enrolment> everyone(bool withCrops) const;
    void addTo(Roster& roster) const;

    /// Counts the samples that have a crop, but lack the descriptor of a model in use.
    int countIncomplete() const {
        return static_cast<int>(file_.integer("SELECT count(*)" + incompleteSamples()).value_or(0));
    }
    /// Up to `count` such samples with ids above `after`, in order of id.
    std::vector<OwnedSample> incomplete(std::int64_t after, int count) const;

private:
    friend class Gallery; // whose changes span the stores

    /// Adds or renames a person. Throws if someone else has the name.
    void put(PersonId person, const std::string& name);
    /// Stores the sample under `id`, or else under a new id. Returns the id.
    std::int64_t putSample(PersonId person, const Sample& sample, std::optional<std::int64_t> id = {});
    /// Returns false if the sample is no longer that person's.
    bool addDescriptors(PersonId person, const Sample& sample);
    void removeSample(PersonId person, std::int64_t sample) {
        file_.run("DELETE FROM samples WHERE id = ? AND person = ?", sample, person);
    }
    /// Also removes the person's samples, visits and corrections.
    void remove(PersonId person) { file_.run("DELETE FROM people WHERE id = ?", person); }
    /// Moves the samples that `into` doesn't have yet, and records the merge in the latest revision.
    void merge(PersonId person, PersonId into);
    void forgetMerge(Revision revision) {
        file_.run("UPDATE changes SET merged = NULL, merged_into = NULL WHERE revision = ?", revision);
    }

    std::vector<Person> where(const std::string& condition, const std::string& value = {}) const;
    std::vector<Sample> samplesWhere(const char* column, std::int64_t value, bool withCrops) const;
    std::string incompleteSamples() const;

    const GalleryFile& file_;
};

} // namespace mien
