#include "vision/library/groups.h"

#include "vision/base/background_work.h"

#include <unordered_map>

namespace mien {
namespace {

/// The margin that a match needs if no other face supports it. Folders hold far more strangers than cameras see.
constexpr float loneMargin = 0.05F;

template <typename Counts>
auto mostFrequent(const Counts& counts) {
    return std::ranges::max_element(counts, {}, &Counts::value_type::second);
}

std::int64_t clusterOf(const Album& album, std::size_t face) {
    return album.faces[face].cluster.value_or(-1 - static_cast<std::int64_t>(face));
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
    : album_(std::move(album)), gallery_(std::move(gallery)), strictness_(strictness), votes_(album_->faces.size()) {
    readTags();
}

void Grouper::setGalleryRoughly(std::shared_ptr<const GalleryState> gallery) {
    gallery_ = std::move(gallery);
    tagNames_.clear();
    tagsInCluster_.clear();
    readTags();
}

/// Faces that belong together, by a mark, a tag or their cluster.
struct Grouper::Placed {
    Mark mark = {};
    int tag = -1;
    bool isByTag = false;
    std::vector<std::size_t> faces = {};
    const Person* owner = nullptr;
    Naming naming = {};
};

void Grouper::readTags() {
    std::map<std::string_view, const Person*> enrolled;
    for (const auto& [id, person] : gallery_->people)
        enrolled.emplace(person.name, &person);
    std::map<std::string_view, int> places;
    tags_.assign(album_->faces.size(), -1);
    for (std::size_t face = 0; face < tags_.size(); ++face) {
        const NameTag& tag = album_->faces[face].tag;
        if (tag.name.empty())
            continue;
        // A tag that Mien wrote follows its person's renaming and removal. Its own matches it makes afresh.
        const Person* person = gallery_->find(tag.person);
        if (person ? tag.isMatch && !album_->faces[face].isDrawn
                   : gallery_->erased.contains(tag.person) || gallery_->merges.contains(tag.person))
            continue;
        if (const auto namesake = enrolled.find(tag.name); !person && namesake != enrolled.end())
            person = namesake->second;
        const auto [place, isNew] = places.emplace(person ? person->name : tag.name, tagNames_.size());
        if (isNew)
            tagNames_.emplace_back(place->first, person);
        tags_[face] = place->second;
        ++tagsInCluster_[clusterOf(*album_, face)][place->second];
    }
}

/// A face goes by its mark, or else by its tag, or else by its cluster's most frequent mark, or stays in its cluster.
std::vector<Grouper::Placed> Grouper::placeFaces(std::span<const Mark> marks) const {
    using enum Mark::Kind;
    const auto markOf = [&](std::size_t face) {
        const Mark& mark = marks.empty() ? album_->faces[face].mark : marks[face];
        return MarkKey(mark.kind, mark.id);
    };
    std::unordered_map<std::int64_t, std::map<MarkKey, int>> marksInCluster;
    for (std::size_t face = 0; face < tags_.size(); ++face)
        if (markOf(face).first != None && markOf(face).first != NotAFace)
            ++marksInCluster[clusterOf(*album_, face)][markOf(face)];

    const auto hash = [](const MarkKey& key) { return std::hash<std::int64_t>()(key.second); };
    std::unordered_map<MarkKey, std::size_t, decltype(hash)> places(tags_.size(), hash);
    std::vector<Placed> all(tagNames_.size());
    std::map<std::int64_t, int> tagsByMark;
    for (int tag = 0; tag < std::ssize(tagNames_); ++tag)
        tagsByMark.emplace(Mark::ofTag(tagNames_[tag].first).id, tag);
    for (std::size_t face = 0; face < tags_.size(); ++face) {
        MarkKey key = markOf(face);
        int tag = key.first == None ? tags_[face] : -1;
        if (key.first == None && tag < 0) {
            if (album_->faces[face].isDrawn)
                continue;
            const auto others = marksInCluster.find(clusterOf(*album_, face));
            key = others == marksInCluster.end() ? MarkKey(None, clusterOf(*album_, face))
                                                 : mostFrequent(others->second)->first;
        }
        if (key.first == Tagged && tagsByMark.contains(key.second))
            tag = tagsByMark.at(key.second);
        if (tag >= 0) {
            all[tag].faces.push_back(face);
            all[tag].tag = tag;
            all[tag].isByTag = true;
            continue;
        }
        const auto [place, isNew] = places.emplace(key, all.size());
        if (isNew)
            all.push_back({{key.first, key.second}});
        all[place->second].faces.push_back(face);
    }
    std::erase_if(all, [](const Placed& placed) { return placed.faces.empty(); });
    return all;
}

/// Gives untagged faces the name on which the tags in their clusters agree.
void Grouper::nameByTags(Placed& placed) const {
    std::set<std::int64_t> clusters;
    std::map<int, int> counts;
    int all = 0;
    for (const std::size_t face : placed.faces) {
        const auto tagged = tagsInCluster_.find(clusterOf(*album_, face));
        if (tagged == tagsInCluster_.end() || !clusters.insert(tagged->first).second)
            continue;
        for (const auto& [tag, count] : tagged->second) {
            counts[tag] += count;
            all += count;
        }
    }
    if (all > 0 && 3 * mostFrequent(counts)->second > 2 * all)
        placed.tag = mostFrequent(counts)->first;
}

void Grouper::findOwners(std::vector<Placed>& all, const std::stop_token& stop) {
    using enum Mark::Kind;
    forEachInBackground(all.size(), stop, [&](std::size_t i) {
        Placed& placed = all[i];
        const Mark::Kind kind = placed.mark.kind;
        placed.owner = placed.isByTag             ? tagNames_[placed.tag].second
                       : placed.mark.isOfPerson() ? gallery_->find(placed.mark.id)
                                                  : nullptr;
        if (placed.owner || kind == Apart || kind == Ignored || kind == NotAFace)
            return;
        if (gallery_->matcher)
            placed.naming = recognise(placed.faces);
        if (!placed.isByTag && kind != Held && !tagNames_.empty())
            nameByTags(placed);
    });

    // A tag's name may be another name of someone enrolled, but not of one who has tags of their own.
    std::map<PersonId, const Placed*> claims;
    for (const Placed& placed : all)
        if (placed.isByTag && placed.owner)
            claims[placed.owner->id] = nullptr;
    for (const Placed& placed : all) {
        const std::optional<Identity>& match = placed.naming.identity;
        if (!placed.isByTag || !match || match->margin < certainMargin)
            continue;
        const Placed*& best = claims.emplace(match->person, &placed).first->second;
        if (best && best->naming.identity && best->naming.identity->margin < match->margin)
            best = &placed;
    }
    std::vector<const mien::Person*> ownersOfTags;
    std::ranges::transform(tagNames_, std::back_inserter(ownersOfTags), [](const auto& tag) { return tag.second; });
    for (const auto& [person, placed] : claims)
        if (placed)
            ownersOfTags[placed->tag] = gallery_->find(person);

    for (Placed& placed : all) {
        const std::optional<Identity>& match = placed.naming.identity;
        if (placed.owner)
            continue;
        if (placed.tag >= 0 && (placed.isByTag || !match))
            placed.owner = ownersOfTags[placed.tag];
        else if (match && placed.mark.kind != Held)
            std::tie(placed.owner, placed.tag) = std::pair(gallery_->find(match->person), -1);
    }
}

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
    std::optional<Identity> near = atLeastNear.winnerAmong(voters);
    if (near) // as for one face, so that questions can be ordered
        near->margin /= static_cast<float>(voters);
    return {.suggestion = near};
}

std::vector<FaceGroup> Grouper::groups(std::span<const Mark> marks, const std::stop_token& stop) {
    std::vector<Placed> all = placeFaces(marks);
    findOwners(all, stop);

    std::vector<FaceGroup> groups;
    std::map<std::pair<const Person*, int>, std::size_t> places;
    for (const Placed& placed : all) {
        const bool hasName = placed.owner || placed.tag >= 0;
        const std::size_t place =
            hasName
                ? places.emplace(std::pair(placed.owner, placed.owner ? -1 : placed.tag), groups.size()).first->second
                : groups.size();
        FaceGroup& group = place == groups.size() ? groups.emplace_back() : groups[place];
        if (placed.owner)
            group.person = *placed.owner;
        else if (group.faces.empty())
            group.suggestion = placed.naming.identity ? placed.naming.identity : placed.naming.suggestion;
        if (placed.tag >= 0 && !tagNames_[placed.tag].second)
            group.tagName = tagNames_[placed.tag].first;
        group.faces.insert(group.faces.end(), placed.faces.begin(), placed.faces.end());
        group.isNoFace = placed.mark.kind == Mark::Kind::NotAFace;
        group.isIgnored = group.isNoFace || placed.mark.kind == Mark::Kind::Ignored;
        group.isMarked = group.isMarked || placed.mark.kind != Mark::Kind::None;
    }

    std::map<std::vector<std::size_t>, std::vector<std::size_t>> orders;
    std::vector<float> margins(album_->faces.size());
    for (FaceGroup& group : groups) {
        if (group.faces.size() == 1)
            continue;
        if (auto known = orders_.extract(group.faces)) {
            group.faces = orders.insert(std::move(known)).position->second;
            continue;
        }
        std::vector<std::size_t>& order = orders[group.faces];
        Likeness mean;
        for (float count = 0; const std::size_t face : group.faces)
            mean.approach(album_->likenessOf(face), 1 / ++count);
        for (const std::size_t face : group.faces)
            margins[face] = mean.marginWith(album_->likenessOf(face));
        sortByMargin(group.faces, margins);
        order = group.faces;
    }
    orders_ = std::move(orders);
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
        margins[i] = sought.marginWith(album.likenessOf(i)) + allowance(strictness);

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
        const Likeness picked = album.likenessOf(chosen.back());
        for (std::size_t i = 0; i < left.size(); ++i)
            covered[i] = std::max(covered[i], picked.marginWith(album.likenessOf(left[i])));
    }
    return chosen;
}

} // namespace mien
