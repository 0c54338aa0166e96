#include "vision/library/groups.h"

#include "vision/base/background_work.h"

namespace mien {
namespace {

/// The margin that a match needs if no other face supports it. Folders hold far more strangers than cameras see.
constexpr float loneMargin = 0.05F;

using MarkKey = std::pair<Mark::Kind, std::int64_t>;

template <typename Counts>
auto mostFrequent(const Counts& counts) {
    return std::ranges::max_element(counts, {}, &Counts::value_type::second);
}

/// Groups faces by mark. An unmarked face takes its cluster's most frequent mark or, without one, stays in its cluster.
std::map<MarkKey, std::vector<std::size_t>> placeFaces(const Album& album, std::span<const Mark> marks) {
    const auto markOf = [&](std::size_t face) {
        const Mark& mark = marks.empty() ? album.faces[face].mark : marks[face];
        return MarkKey(mark.kind, mark.id);
    };
    const auto clusterOf = [&](std::size_t face) {
        return album.faces[face].cluster.value_or(-1 - static_cast<std::int64_t>(face));
    };
    std::map<std::int64_t, std::map<MarkKey, int>> marksInCluster;
    for (std::size_t face = 0; face < album.faces.size(); ++face)
        if (markOf(face).first != Mark::Kind::None)
            ++marksInCluster[clusterOf(face)][markOf(face)];

    std::map<MarkKey, std::vector<std::size_t>> placed;
    for (std::size_t face = 0; face < album.faces.size(); ++face) {
        MarkKey key = markOf(face);
        if (key.first == Mark::Kind::None) {
            const auto others = marksInCluster.find(clusterOf(face));
            key = others == marksInCluster.end() ? MarkKey(key.first, clusterOf(face))
                                                 : mostFrequent(others->second)->first;
        }
        placed[key].push_back(face);
    }
    return placed;
}

class Tally {
public:
    void add(const std::optional<Identity>& vote, float doubt) {
        if (!vote)
            return;
        ++cast_;
        auto& [votes, margins] = support_[{vote->person, vote->name}];
        ++votes;
        margins += vote->margin + doubt;
    }

    /// Who has half of the voters, and two thirds of the votes. The margin is the sum of their votes'.
    std::optional<Identity> winnerAmong(std::size_t voters) const {
        if (support_.empty())
            return std::nullopt;
        const auto& [person, support] = *mostFrequent(support_);
        if (2 * support.first < voters || 3 * support.first <= 2 * cast_)
            return std::nullopt;
        return Identity{.person = person.first, .name = person.second, .margin = support.second};
    }

private:
    std::map<std::pair<PersonId, std::string>, std::pair<std::size_t, float>> support_;
    std::size_t cast_ = 0;
};

void sortByMargin(std::vector<std::size_t>& faces, const std::vector<float>& margins) {
    std::ranges::sort(faces, {}, [&](std::size_t face) { return std::pair(-margins[face], face); });
}

} // namespace

Grouper::Grouper(std::shared_ptr<const Album> album, std::shared_ptr<const GalleryState> gallery, Strictness strictness)
    : album_(std::move(album)), gallery_(std::move(gallery)), strictness_(strictness), votes_(album_->faces.size()) {}

/// By a vote of a few of the faces, from all over the group.
Naming Grouper::recognise(const std::vector<std::size_t>& faces) {
    constexpr std::size_t mostVoters = 9;
    const std::size_t voters = std::min(faces.size(), mostVoters);
    Tally matches;
    Tally atLeastNear;
    for (std::size_t voter = 0; voter < voters; ++voter) {
        const std::size_t index = faces[voter * faces.size() / voters];
        const AlbumFace& face = album_->faces[index];
        std::optional<Naming>& vote = votes_[index];
        if (!vote)
            vote = face.clarity == Clarity::Poor ? Naming() : gallery_->matcher->judge(face.descriptors(), strictness_);
        const float doubt = face.clarity == Clarity::Good ? 0 : allowance(Strictness::Strict);
        matches.add(vote->identity, doubt);
        atLeastNear.add(vote->identity ? vote->identity : vote->suggestion, doubt);
    }
    if (const std::optional<Identity> winner = matches.winnerAmong(voters); winner && winner->margin >= loneMargin)
        return {.identity = winner};
    return {.suggestion = atLeastNear.winnerAmong(voters)};
}

std::vector<FaceGroup> Grouper::groups(std::span<const Mark> marks, const std::stop_token& stop) {
    std::map<MarkKey, std::vector<std::size_t>> byMark = placeFaces(*album_, marks);
    std::vector<std::pair<MarkKey, std::vector<std::size_t>>> placed(std::make_move_iterator(byMark.begin()),
                                                                     std::make_move_iterator(byMark.end()));
    std::vector<const Person*> owners(placed.size());
    std::vector<std::optional<Identity>> suggestions(placed.size());
    forEachInBackground(gallery_->matcher ? placed.size() : 0, stop, [&](std::size_t i) {
        const auto [kind, id] = placed[i].first;
        owners[i] = kind == Mark::Kind::Person ? gallery_->find(id) : nullptr;
        if (owners[i] || kind == Mark::Kind::Apart || kind == Mark::Kind::Ignored)
            return;
        const Naming naming = recognise(placed[i].second);
        owners[i] = naming.identity ? gallery_->find(naming.identity->person) : nullptr;
        suggestions[i] = naming.suggestion;
    });

    std::vector<FaceGroup> groups;
    std::map<const Person*, std::size_t> places;
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const auto& [key, faces] = placed[i];
        const std::size_t place = owners[i] ? places.emplace(owners[i], groups.size()).first->second : groups.size();
        if (place == groups.size())
            groups.push_back(
                {{}, owners[i] ? std::optional(*owners[i]) : std::nullopt, key.first == Mark::Kind::Ignored});
        groups[place].faces.insert(groups[place].faces.end(), faces.begin(), faces.end());
        groups[place].suggestion = suggestions[i];
        groups[place].isMarked = groups[place].isMarked || key.first != Mark::Kind::None;
    }

    std::vector<float> margins(album_->faces.size());
    for (FaceGroup& group : groups) {
        if (group.faces.size() == 1)
            continue;
        Likeness mean;
        for (float count = 0; const std::size_t face : group.faces)
            mean.approach(album_->likenesses[face], 1 / ++count);
        for (const std::size_t face : group.faces)
            margins[face] = mean.marginWith(album_->likenesses[face]);
        sortByMargin(group.faces, margins);
    }
    std::ranges::sort(groups, {},
                      [](const FaceGroup& group) { return std::pair(-std::ssize(group.faces), group.faces[0]); });
    return groups;
}

std::vector<std::size_t> facesLike(const Descriptors& face, const Album& album, std::span<const FaceGroup> groups,
                                   Strictness strictness) {
    if (album.faces.empty())
        return {};
    const Likeness sought = Likeness::of(face, bestOf(album.models), &Calibration::groupLimit);
    std::vector<float> margins(album.faces.size());
    for (std::size_t i = 0; i < margins.size(); ++i)
        margins[i] = sought.marginWith(album.likenesses[i]) + allowance(strictness);

    // A face that is alone must match as any pair must.
    const Calibration& fitted = bestOf(album.models).calibration;
    const float aloneMargin = std::max(fitted.marginScale * (fitted.aloneLimit - fitted.groupLimit), 0.0F);
    std::vector<std::size_t> found;
    for (const FaceGroup& group : groups) {
        float sum = -aloneMargin;
        bool hasClearFace = false;
        for (const std::size_t member : group.faces) {
            sum += margins[member];
            hasClearFace = hasClearFace || album.faces[member].clarity != Clarity::Poor;
        }
        if (hasClearFace && !group.isIgnored)
            std::ranges::copy_if(group.faces, std::back_inserter(found),
                                 [&](std::size_t member) { return sum >= 0 || margins[member] >= loneMargin; });
    }
    sortByMargin(found, margins);
    return found;
}

std::vector<std::size_t> facesToEnrol(const Album& album, std::span<const std::size_t> typicalFirst) {
    constexpr std::size_t most = 5;
    std::vector<std::size_t> left(typicalFirst.begin(), typicalFirst.end() - std::ssize(typicalFirst) / 4);
    Clarity best = Clarity::Poor;
    for (const std::size_t face : left)
        best = std::max(best, album.faces[face].clarity);
    std::erase_if(left, [&](std::size_t face) { return best == Clarity::Poor || album.faces[face].clarity != best; });

    // Each pick is the face least like the earlier picks.
    std::vector<std::size_t> chosen;
    std::vector<float> covered(left.size(), -INFINITY);
    while (chosen.size() < std::min(most, left.size())) {
        const auto next = std::ranges::min_element(covered);
        *next = INFINITY;
        chosen.push_back(left[next - covered.begin()]);
        for (std::size_t i = 0; i < left.size(); ++i)
            covered[i] = std::max(covered[i], album.likenesses[chosen.back()].marginWith(album.likenesses[left[i]]));
    }
    return chosen;
}

} // namespace mien
