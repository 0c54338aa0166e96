#pragma once

#include "vision/recognition/recognition_models.h"
#include "vision/recognition/roster.h"

namespace mien {

enum class Strictness { Strict, Balanced, Lenient };

/// What the strictness adds to a margin.
float allowance(Strictness strictness);

/// From this margin up to 0, a face is a near miss: no match, but worth asking the user about.
constexpr float nearMiss = -0.08F;

/// What it takes to leave a face visible. A wrong name can be corrected, but a published face can't be hidden again.
constexpr float certainMargin = 0.1F;

/// At most one of the two is set.
struct Naming {
    std::optional<Identity> identity = {};
    std::optional<Identity> suggestion = {};
};

/// Decides who a face is. Each sample is judged by the best model that it shares with the face, and against the face's
/// rivals: the other people whom it resembles most. Immutable, so any number of threads may use it.
class Matcher {
public:
    /// If the roster holds only the people who are nearest to the face, `population` is the number of all.
    explicit Matcher(Roster roster, std::size_t population = 0);

    bool empty() const { return roster_.members_.empty(); }

    /// Two people who match about equally give only a suggestion, unless they are one face under two names. The
    /// `incumbent`, whose name a track has now, needs slightly weaker evidence, so that names don't flicker.
    Naming judge(const Descriptors& face, Strictness strictness, std::optional<PersonId> incumbent = {}) const;
    std::optional<Identity> identify(const Descriptors& face, Strictness strictness) const {
        return judge(face, strictness).identity;
    }

    /// Up to `count` people, most alike first. A margin below 0 is no match.
    std::vector<Identity> rank(const Descriptors& face, Strictness strictness, std::size_t count) const;

    /// How well the face matches one person. Empty if the roster doesn't have that person.
    std::optional<Identity> compareWith(const std::string& name, const Descriptors& face, Strictness strictness) const;
    std::optional<Identity> compareWith(PersonId person, const Descriptors& face, Strictness strictness) const;

    /// Whether others than `name` resemble this face enough to make it harder to name than it would be alone.
    bool hasCloseRivals(const Descriptors& face, const std::string& name) const;
    std::size_t countSamplesOf(const std::string& name) const;

private:
    using Column = Roster::Column;
    struct Match;

    /// Each member's best row of the column, among the samples that `counts` accepts.
    template <typename Counts>
    std::vector<Match> matchesIn(const Column& column, const std::vector<float>& margins, Counts counts) const;
    float rivalsShift(const Column& column, std::vector<Match> others, const Likeness& leader) const;
    std::vector<Match> matchEveryone(const Descriptors& face) const;
    Match matchAlone(int member, const Descriptors& face, const Descriptors& within) const;
    bool isRuledOut(int member, const Descriptors& face) const;
    std::vector<Match> best(const Descriptors& face, std::size_t count) const;
    bool areOneFace(const Match& a, const Match& b) const;
    Identity identityOf(const Match& match, const Descriptors& face, Strictness strictness) const;

    Roster roster_;
    std::size_t population_;
    std::vector<float> penalties_; ///< for each member
};

} // namespace mien
