#include "vision/recognition/matcher.h"

#include <numeric>

namespace mien {
namespace {

/// Two people closer than this in margin can't be told apart.
constexpr float leastLead = 0.02F;
constexpr float incumbentAllowance = 0.03F;
/// Two people whose samples match by this much are one person under two names.
constexpr float oneFaceMargin = 0.05F;
constexpr float ruledOutMargin = -1;

} // namespace

float allowance(Strictness strictness) {
    return strictness == Strictness::Strict ? -0.03F : strictness == Strictness::Lenient ? 0.02F : 0;
}

/// A member's sample that is most like the face.
struct Matcher::Match {
    int member = 0;
    float alone = -INFINITY; ///< the margin if nobody else were enrolled
    float shift = 0;         ///< what the rivals add to that
    const Column* column = nullptr;
    std::size_t row = 0;

    float margin() const { return alone + shift; }
    Likeness sample() const { return column->table.row(row); }
};

Matcher::Matcher(Roster roster, std::size_t population) : roster_(std::move(roster)), population_(population) {
    for (Column& column : roster_.columns_)
        column.pack();
    std::ranges::stable_sort(roster_.columns_, std::greater(),
                             [](const Column& column) { return column.model->calibration.weight; });
    // Each further sample is another chance for a stranger to match.
    for (const Roster::Member& member : roster_.members_)
        penalties_.push_back(0.025F * std::log10(static_cast<float>(std::max<std::size_t>(member.samples.size(), 1))));
}

template <typename Counts>
std::vector<Matcher::Match> Matcher::matchesIn(const Column& column, const std::vector<float>& margins,
                                               Counts counts) const {
    std::vector<Match> matches(roster_.members_.size());
    for (std::size_t row = 0; row < margins.size(); ++row) {
        const int member = roster_.owners_[column.samples[row]];
        if (const float alone = margins[row] - penalties_[member];
            alone > matches[member].alone && counts(column.samples[row]))
            matches[member] = {member, alone, 0, &column, row};
    }
    std::erase_if(matches, [](const Match& match) { return !match.column; });
    return matches;
}

/// The more a face resembles people who it isn't, the less its best match means. Whoever matches the `leader` is that
/// person under some name, and no rival. The fewer people there are, the less the rivals are trusted.
float Matcher::rivalsShift(const Column& column, std::vector<Match> others, const Likeness& leader) const {
    constexpr std::size_t mostLookedAt = 64;
    constexpr float othersForHalfTrust = 10;
    std::size_t people = std::max(others.size(), population_);
    const std::size_t wanted = std::clamp<std::size_t>(people / 8, 3, 24);
    const std::span nearest = std::span(others).first(std::min(others.size(), mostLookedAt));
    std::ranges::partial_sort(others, others.begin() + std::ssize(nearest), std::greater(), &Match::alone);
    std::vector<float> rivals;
    for (auto other = nearest.begin(); other != nearest.end() && rivals.size() < wanted; ++other) {
        if (other->sample().marginWith(leader) >= 0)
            --people;
        else
            rivals.push_back(other->alone);
    }
    if (rivals.empty())
        return 0;
    const Calibration& fitted = column.model->calibration;
    const float mean = std::reduce(rivals.begin(), rivals.end()) / static_cast<float>(rivals.size());
    const float rivalsScore = fitted.aloneLimit + mean / fitted.marginScale;
    const float limit = fitted.galleryLimit + fitted.rivalShare * rivalsScore;
    const float trust = static_cast<float>(people) / (static_cast<float>(people) + othersForHalfTrust);
    return std::min(trust * fitted.marginScale * (fitted.aloneLimit - limit), fitted.mostEasing);
}

/// In the order of the members. A worse model is read only if some sample lacks the better ones.
std::vector<Matcher::Match> Matcher::matchEveryone(const Descriptors& face) const {
    std::vector<Match> everyone(roster_.members_.size());
    for (int member = 0; Match & match : everyone)
        match.member = member++;
    std::vector<bool> isJudged(roster_.owners_.size());
    for (const Column& column : roster_.columns_) {
        if (!findDescriptor(face, *column.model))
            continue;
        const std::vector<float> margins = column.table.marginsWith(Likeness::of(face, *column.model));
        const std::vector<Match> all = matchesIn(column, margins, [](int) { return true; });
        const float shift = rivalsShift(column, all, std::ranges::max(all, {}, &Match::alone).sample());
        const auto isUnjudged = [&](int sample) { return !isJudged[sample]; };
        for (Match match : &column == &roster_.columns_.front() ? all : matchesIn(column, margins, isUnjudged)) {
            match.shift = shift;
            if (match.margin() > everyone[match.member].margin())
                everyone[match.member] = match;
        }
        if (column.samples.size() == isJudged.size())
            break;
        for (const int sample : column.samples)
            isJudged[sample] = true;
    }
    return everyone;
}

/// Reads only that member's samples, and uses only the models that `within` has too.
Matcher::Match Matcher::matchAlone(int member, const Descriptors& face, const Descriptors& within) const {
    Match best{member};
    std::vector<int> unjudged = roster_.members_[member].samples;
    for (const Column& column : roster_.columns_) {
        if (unjudged.empty() || !findDescriptor(face, *column.model) || !findDescriptor(within, *column.model))
            continue;
        const Likeness likeness = Likeness::of(face, *column.model);
        for (const int sample : std::exchange(unjudged, {})) {
            const auto [first, last] = std::equal_range(column.samples.begin(), column.samples.end(), sample);
            const std::size_t row = first - column.samples.begin();
            if (first == last)
                unjudged.push_back(sample);
            else if (const float alone = column.table.row(row).marginWith(likeness) - penalties_[member];
                     alone > best.alone)
                best = {member, alone, 0, &column, row};
        }
    }
    return best;
}

/// A correction has no crop, so it can't gain a missing model's descriptor. It competes by the models that it has.
bool Matcher::isRuledOut(int member, const Descriptors& face) const {
    return std::ranges::any_of(roster_.members_[member].corrections, [&](const Descriptors& correction) {
        const Match own = matchAlone(member, face, correction);
        if (!own.column)
            return false;
        const RecognitionModel& model = *own.column->model;
        const Likeness likeness = Likeness::of(face, model);
        const float margin = likeness.marginWith(Likeness::of(correction, model));
        // As against another person, the sample must lead clearly. Or a corrected name could come back by chance.
        // It need not lead by more than it can, if the corrected face is much like it.
        const float lead = std::min(leastLead, (likeness.marginWith(likeness) - margin) / 2);
        return margin >= nearMiss && margin + lead > own.alone + penalties_[member];
    });
}

std::vector<Matcher::Match> Matcher::best(const Descriptors& face, std::size_t count) const {
    std::vector<Match> left = matchEveryone(face);
    std::ranges::make_heap(left, {}, &Match::margin);
    std::vector<Match> found;
    std::vector<Match> ruledOut;
    for (; !left.empty() && found.size() < count; left.pop_back()) {
        std::ranges::pop_heap(left, {}, &Match::margin);
        if (isRuledOut(left.back().member, face))
            ruledOut.push_back({left.back().member, ruledOutMargin});
        else
            found.push_back(left.back());
    }
    found.insert(found.end(), ruledOut.begin(), ruledOut.end());
    found.resize(std::min(count, found.size()));
    return found;
}

bool Matcher::areOneFace(const Match& a, const Match& b) const {
    if (!a.column || !b.column)
        return false;
    // One of the samples may have been imported, and have only the primary model's descriptor.
    const auto sampleOf = [&](const Match& match) {
        return a.column == b.column ? match.sample()
                                    : Likeness::of(roster_.primary_[match.column->samples[match.row]], primaryModel);
    };
    return sampleOf(a).marginWith(sampleOf(b)) >= oneFaceMargin;
}

Identity Matcher::identityOf(const Match& match, const Descriptors& face, Strictness strictness) const {
    const Roster::Member& member = roster_.members_[match.member];
    float distance = INFINITY;
    if (const Descriptor* own = findDescriptor(face, primaryModel))
        for (const int sample : member.samples)
            for (const Descriptor& other : roster_.primary_[sample])
                distance = std::min(distance, distanceBetween(*own, other));
    return {member.id, member.name, distance, match.margin() + allowance(strictness),
            std::min(match.alone, match.margin()) >= certainMargin};
}

std::vector<Identity> Matcher::rank(const Descriptors& face, Strictness strictness, std::size_t count) const {
    std::vector<Identity> ranking;
    for (const Match& match : best(face, count))
        ranking.push_back(identityOf(match, face, strictness));
    return ranking;
}

Naming Matcher::judge(const Descriptors& face, Strictness strictness, std::optional<PersonId> incumbent) const {
    constexpr std::size_t mostNamesOfOneFace = 4;
    const auto isIncumbent = [&](const Match& match) { return roster_.members_[match.member].id == incumbent; };
    const std::vector<Match> matches = best(face, mostNamesOfOneFace);
    if (matches.empty())
        return {};
    Match chosen = matches.front();
    float lead = INFINITY;
    for (const Match& other : std::span(matches).subspan(1)) {
        const float behind = matches.front().margin() - other.margin();
        if (!areOneFace(matches.front(), other))
            lead = std::min(lead, behind);
        else if (isIncumbent(other) && behind < 2 * incumbentAllowance && other.margin() >= 0)
            chosen = other;
    }
    Identity identity = identityOf(chosen, face, strictness);
    // Twins pass for one face too, and only one of them may be meant to stay visible.
    identity.isCertain = identity.isCertain && std::ranges::none_of(matches, [&](const Match& other) {
                             return other.member != chosen.member && other.margin() > chosen.margin() - oneFaceMargin;
                         });
    if (isIncumbent(chosen) ? identity.margin >= -incumbentAllowance && lead >= leastLead / 2
                            : identity.margin >= 0 && lead >= leastLead)
        return {.identity = identity};
    return identity.margin >= nearMiss ? Naming{.suggestion = identity} : Naming();
}

std::optional<Identity> Matcher::compareWith(const std::string& name, const Descriptors& face,
                                             Strictness strictness) const {
    const auto member = std::ranges::find(roster_.members_, name, &Roster::Member::name);
    return member == roster_.members_.end() ? std::nullopt : compareWith(member->id, face, strictness);
}

std::optional<Identity> Matcher::compareWith(PersonId person, const Descriptors& face, Strictness strictness) const {
    if (!roster_.places_.contains(person))
        return std::nullopt;
    const int member = roster_.places_.at(person);
    Match match = matchAlone(member, face, face);
    // Most faces are so unlike the person that no rivals could matter, which saves reading the whole gallery.
    if (match.column && match.alone + match.column->model->calibration.mostEasing + allowance(strictness) >= nearMiss)
        match = isRuledOut(member, face) ? Match{member, ruledOutMargin} : matchEveryone(face)[member];
    return identityOf(match, face, strictness);
}

bool Matcher::hasCloseRivals(const Descriptors& face, const std::string& name) const {
    const auto column =
        std::ranges::find_if(roster_.columns_, [&](const Column& one) { return findDescriptor(face, *one.model); });
    if (column == roster_.columns_.end())
        return false;
    const Likeness likeness = Likeness::of(face, *column->model);
    const auto isAnothers = [&](int sample) { return roster_.members_[roster_.owners_[sample]].name != name; };
    const std::vector<Match> others = matchesIn(*column, column->table.marginsWith(likeness), isAnothers);
    const auto isNearMiss = [](const Match& other) { return other.alone < 0 && other.alone >= nearMiss / 2; };
    return rivalsShift(*column, others, likeness) < 0 || std::ranges::any_of(others, isNearMiss);
}

std::size_t Matcher::countSamplesOf(const std::string& name) const {
    const auto member = std::ranges::find(roster_.members_, name, &Roster::Member::name);
    return member == roster_.members_.end() ? 0 : member->samples.size();
}

} // namespace mien
