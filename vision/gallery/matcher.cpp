#include "vision/gallery/matcher.h"

#include "vision/faces/quality.h"

#include <map>
#include <numeric>

namespace mien {
namespace {

constexpr std::size_t blockSize = 1000;

/// Two people closer than this in score can't be told apart.
constexpr float leastLead = 0.02F;
constexpr float incumbentAllowance = 0.03F;
constexpr float pairLimit = 0.06F;

float allowance(Strictness strictness) {
    return strictness == Strictness::Strict ? -0.03F : strictness == Strictness::Lenient ? 0.02F : 0;
}

float score(const Descriptor& unit, float crowding, const Descriptor& other, float otherCrowding) {
    return distanceBetween(unit, unitLength(other)) - (crowding + otherCrowding) / 2;
}

/// Each further sample is another chance for a stranger to come close to one.
float handicap(std::size_t samples) {
    return samples > 1 ? 0.025F * std::log10(static_cast<float>(samples)) : 0;
}

} // namespace

Matcher::Matcher(std::vector<Member> members, std::vector<Descriptor> descriptors)
    : members_(std::move(members)), descriptors_(std::move(descriptors)) {
    for (std::size_t first = 0; first < descriptors_.size(); first += blockSize) {
        const auto block = std::span(descriptors_).subspan(first, std::min(blockSize, descriptors_.size() - first));
        cosines_.push_back(cosinesWith(block));
        const std::vector<float> crowding = crowdingOf(block, *workspaces_.lease());
        crowding_.insert(crowding_.end(), crowding.begin(), crowding.end());
    }
}

float Matcher::limit(Strictness strictness) const {
    // Fitted so that about one stranger in a hundred is named, whatever the gallery's size.
    const auto people = static_cast<float>(std::max<std::size_t>(members_.size(), 10));
    return 0.061F - 0.031F * std::log10(people) + allowance(strictness);
}

Identity Matcher::judge(const Member& member, const Descriptor& descriptor, float crowding,
                        Strictness strictness) const {
    const Descriptor unit = unitLength(descriptor);
    float best = INFINITY;
    float distance = INFINITY;
    for (std::size_t i = member.first; i < member.first + member.count; ++i) {
        best = std::min(best, score(unit, crowding, descriptors_[i], crowding_[i]));
        distance = std::min(distance, distanceBetween(descriptor, descriptors_[i]));
    }
    return {member.id, member.name, distance, limit(strictness) - best - handicap(member.count)};
}

std::vector<Identity> Matcher::rank(const Descriptor& descriptor, Strictness strictness, std::size_t count) const {
    if (empty())
        return {};
    // The convolution core finds the candidates; only they are scored at full precision.
    const auto workspace = workspaces_.lease();
    Descriptor unit = unitLength(descriptor);
    std::vector<float> scores(descriptors_.size());
    for (std::size_t block = 0; block < cosines_.size(); ++block) {
        const FeatureMap cosines =
            run({&cosines_[block]}, Tensor::packed(unit.data(), {1, 1, std::tuple_size_v<Descriptor>}), *workspace);
        std::transform(cosines.data, cosines.data + cosines.channels, &crowding_[block * blockSize],
                       &scores[block * blockSize],
                       [](float cosine, float crowding) { return distanceFromCosine(cosine) - crowding / 2; });
    }
    std::vector<std::pair<float, const Member*>> candidates;
    candidates.reserve(members_.size());
    for (const Member& member : members_) {
        const float* first = &scores[member.first];
        candidates.emplace_back(*std::min_element(first, first + member.count) + handicap(member.count), &member);
    }
    count = std::min(count, candidates.size());
    std::partial_sort(candidates.data(), candidates.data() + count, candidates.data() + candidates.size());

    const float crowding = crowdingOf({&descriptor, 1}, *workspace).front();
    std::vector<Identity> ranking;
    for (std::size_t i = 0; i < count; ++i)
        ranking.push_back(judge(*candidates[i].second, descriptor, crowding, strictness));
    std::stable_sort(ranking.begin(), ranking.end(), [](const auto& a, const auto& b) { return a.margin > b.margin; });
    return ranking;
}

std::optional<Identity> Matcher::identify(const Descriptor& descriptor, Strictness strictness,
                                          std::optional<std::int64_t> incumbent) const {
    const std::vector<Identity> best = rank(descriptor, strictness, 2);
    if (best.empty() || best[0].margin < (best[0].person == incumbent ? -incumbentAllowance : 0))
        return std::nullopt;
    if (best.size() > 1 && best[0].margin - best[1].margin < leastLead / (best[0].person == incumbent ? 2 : 1))
        return std::nullopt;
    return best[0];
}

std::optional<Identity> Matcher::compareWith(const std::string& name, const Descriptor& descriptor,
                                             Strictness strictness) const {
    const auto member =
        std::find_if(members_.begin(), members_.end(), [&](const Member& one) { return one.name == name; });
    if (member == members_.end())
        return std::nullopt;
    return judge(*member, descriptor, crowdingOf({&descriptor, 1}, *workspaces_.lease()).front(), strictness);
}

void nameFaces(std::vector<Face>& faces, const Matcher& matcher, Strictness strictness) {
    for (Face& face : faces)
        face.identity = face.descriptor && flawForNaming(face) == Flaw::None
                            ? matcher.identify(*face.descriptor, strictness)
                            : std::nullopt;
    keepNamesUnique(faces);
}

void keepNamesUnique(std::vector<Face>& faces) {
    std::map<std::int64_t, std::optional<Identity>*> holders;
    for (Face& face : faces) {
        if (!face.identity)
            continue;
        std::optional<Identity>*& holder = holders[face.identity->person];
        std::optional<Identity>* loser = &face.identity;
        if (!holder || (*holder)->margin < face.identity->margin)
            std::swap(holder, loser);
        if (loser)
            loser->reset();
    }
}

Comparison compareFaces(const Descriptor& a, const Descriptor& b, Strictness strictness) {
    Workspace workspace;
    const std::vector<float> crowding = crowdingOf(std::array{a, b}, workspace);
    const float margin = pairLimit + allowance(strictness) - score(unitLength(a), crowding[0], b, crowding[1]);
    return {margin >= 0, distanceBetween(a, b), margin};
}

} // namespace mien
