#pragma once

#include "vision/recognition/descriptor_rows.h"
#include "vision/recognition/recognition_models.h"

#include <map>

namespace mien {

class NeighbourIndex;

enum class Strictness { Strict, Balanced, Lenient };

/// What the strictness adds to a margin.
float allowance(Strictness strictness);

/// The enrolled people's descriptors, packed for a `Matcher`.
class Roster {
public:
    void addPerson(PersonId person, std::string name);
    /// The person must have been added.
    void addSample(PersonId person, const Descriptors& descriptors) {
        members_[places_.at(person)].samples.push_back(addRows(descriptors));
    }

    /// Adds a face that is not this person. A face that is closer to it than to the person's samples isn't given the
    /// name.
    void addCorrection(PersonId person, const Descriptors& descriptors) {
        members_[places_.at(person)].corrections.push_back(addRows(descriptors));
    }

    /// Whether every sample has the descriptor of each of these models.
    bool isComplete(RecognitionModels models) const;

private:
    friend class Matcher;
    struct Member {
        PersonId id;
        std::string name;
        std::vector<int> samples = {};
        std::vector<int> corrections = {};
    };
    struct Column {
        DescriptorRows values;
        std::vector<int> samples; ///< the sample index of each row, ascending
    };

    int addRows(const Descriptors& descriptors);

    std::vector<Member> members_;
    std::map<PersonId, std::size_t> places_;
    std::map<const RecognitionModel*, Column> columns_;
    int samples_ = 0;
};

/// Decides who a face is, by all the models that it shares with each sample. Immutable, so any number of threads may
/// use it.
class Matcher {
public:
    /// If the roster is a shortlist from a larger gallery, `population` is that gallery's size, which sets the limit.
    explicit Matcher(Roster roster, std::size_t population = 0);
    ~Matcher();

    bool empty() const { return members_.empty(); }

    /// Nothing for a stranger, or if two people match about equally. The `incumbent`, the person whose name a track has
    /// now, needs slightly weaker evidence, so that names don't flicker.
    std::optional<Identity> identify(const Descriptors& face, Strictness strictness,
                                     std::optional<PersonId> incumbent = {}) const;

    /// Up to `count` people, most alike first. A margin below 0 is no match.
    std::vector<Identity> rank(const Descriptors& face, Strictness strictness, std::size_t count) const;

    /// How well the face matches one person. Empty if the roster doesn't have that person.
    std::optional<Identity> compareWith(const std::string& name, const Descriptors& face, Strictness strictness) const;
    std::optional<Identity> compareWith(PersonId person, const Descriptors& face, Strictness strictness) const;

private:
    struct Column;
    struct Query;

    bool sufficesForShortlist(const Column& column) const;
    std::vector<Query> queriesFor(const Descriptors& face) const;
    /// The best margin among the samples, and the least distance by the primary model.
    static std::pair<float, float> nearestOf(const std::vector<int>& samples, const std::vector<Query>& queries);
    static Identity match(const Roster::Member& member, const std::vector<Query>& queries, Strictness strictness);

    std::vector<Roster::Member> members_;
    std::vector<Column> columns_;
    int samples_;
};

/// Names the faces of a still picture that can be seen well enough. A person may be in it twice, as in a mirror,
/// if both faces match strictly.
void nameFaces(std::vector<Face>& faces, const Matcher& matcher, Strictness strictness);

/// Where several faces of one picture have the same name, only the best match keeps it.
void keepNamesUnique(std::vector<Face>& faces);

struct Comparison {
    bool samePerson;
    float distance; ///< Euclidean, by the primary model
    float margin;
};

/// Decides one pair of faces. With only one chance of a false match, the limit is looser than a gallery's.
Comparison compareFaces(const Descriptors& a, const Descriptors& b, Strictness strictness);

} // namespace mien
