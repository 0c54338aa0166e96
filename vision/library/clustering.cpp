#include "vision/library/clustering.h"

#include "vision/base/background_work.h"
#include "vision/base/progress.h"
#include "vision/recognition/crowding.h"

#include <numeric>
#include <queue>
#include <set>

namespace mien {
namespace {

struct Link {
    float margin;
    std::uint32_t a;
    std::uint32_t b;

    bool operator<(const Link& other) const {
        return std::tie(margin, a, b) < std::tie(other.margin, other.a, other.b);
    }
};

/// Union-find over the faces; each root stands for a cluster.
class Clusters {
public:
    Clusters(const Album& album, float leastMargin)
        : leastMargin(leastMargin), album_(album), parents_(album.faces.size()), joined_(album.faces.size()) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    std::uint32_t rootOf(std::uint32_t face) {
        while (parents_[face] != face)
            face = parents_[face] = parents_[parents_[face]];
        return face;
    }

    Likeness meanOf(std::uint32_t root) const { return joined_[root] ? joined_[root]->mean : album_.likenessOf(root); }
    float biasOf(std::uint32_t root) const { return joined_[root] ? joined_[root]->mean.bias : album_.biasOf(root); }

    /// Two faces of one photo are two people, but for the odd mirror or collage.
    bool areOftenTogether(std::uint32_t a, std::uint32_t b) const {
        constexpr std::ptrdiff_t photosForEachShared = 5;
        if (sizeOf(a) > sizeOf(b))
            std::swap(a, b);
        const auto isShared = [&](const Shot& shot) {
            return joined_[b] ? joined_[b]->photos.contains(shot) : shotOf(b) == shot;
        };
        return joined_[a] ? photosForEachShared * std::ranges::count_if(joined_[a]->photos, isShared) > sizeOf(a)
                          : isShared(shotOf(a));
    }

    void join(std::uint32_t a, std::uint32_t b) {
        if (sizeOf(a) < sizeOf(b))
            std::swap(a, b);
        for (const std::uint32_t root : {a, b})
            if (!joined_[root])
                joined_[root] = std::make_unique<Joined>(Joined{album_.likenessOf(root), {shotOf(root)}, 1});
        Joined& kept = *joined_[a];
        kept.size += joined_[b]->size;
        kept.mean.approach(joined_[b]->mean, static_cast<float>(joined_[b]->size) / static_cast<float>(kept.size));
        kept.photos.merge(joined_[b]->photos);
        joined_[b].reset();
        parents_[b] = a;
    }

    const float leastMargin; ///< at which two clusters join

private:
    /// A photo, or a moment of a video.
    using Shot = std::pair<std::size_t, double>;
    Shot shotOf(std::uint32_t face) const { return {album_.faces[face].photo, album_.faces[face].seconds}; }

    struct Joined {
        Likeness mean;
        std::set<Shot> photos;
        std::ptrdiff_t size;
    };

    std::ptrdiff_t sizeOf(std::uint32_t root) const { return joined_[root] ? joined_[root]->size : 1; }

    const Album& album_;
    std::vector<std::uint32_t> parents_;
    std::vector<std::unique_ptr<Joined>> joined_; ///< null for a lone face
};

/// For each root, its few best matches among the later roots. The convolution kernel scores all pairs, a tile at a
/// time, and only the best are kept.
std::vector<Link> bestLinks(const Clusters& clusters, const std::vector<std::uint32_t>& roots,
                            const std::stop_token& stop) {
    constexpr std::size_t tile = 256;
    constexpr std::size_t linksOfEach = 16;
    const int size = static_cast<int>(clusters.meanOf(roots.front()).values.size());
    const auto rootsIn = [&](std::size_t block) {
        return std::span(roots).subspan(block * tile, std::min(tile, roots.size() - block * tile));
    };
    const auto valuesIn = [&](std::size_t block) {
        std::vector<float> values;
        for (const std::uint32_t root : rootsIn(block))
            std::ranges::copy(clusters.meanOf(root).values, std::back_inserter(values));
        return values;
    };
    const auto blocks = (roots.size() + tile - 1) / tile;
    WorkspacePool workspaces;
    std::vector<std::vector<Link>> found(roots.size()); // each with its best first
    std::vector<Convolution> columns;
    std::size_t firstColumn = 0;
    const auto compare = [&](std::size_t block) {
        const auto workspace = workspaces.lease();
        const std::vector<float> values = valuesIn(block);
        for (std::size_t later = std::max(block, firstColumn); later < firstColumn + columns.size(); ++later) {
            const FeatureMap margins = cosinesOf(values, size, columns[later - firstColumn], *workspace);
            for (int row = 0; row < margins.width; ++row) {
                const std::uint32_t root = rootsIn(block)[row];
                std::vector<Link>& best = found[block * tile + row];
                const float bias = clusters.biasOf(root);
                const auto isBetter = [&](float margin) {
                    return margin > (best.size() < linksOfEach ? clusters.leastMargin : best.back().margin) - bias;
                };
                const std::span<const float> line(margins.at(0, row), margins.channels);
                if (std::ranges::count_if(line, isBetter) == 0) // a count is vectorised, unlike a search
                    continue;
                for (std::size_t column = later == block ? row + 1 : 0; column < line.size(); ++column) {
                    const Link link{line[column] + bias, root, rootsIn(later)[column]};
                    if (!isBetter(line[column]) || clusters.areOftenTogether(link.a, link.b))
                        continue;
                    best.insert(std::ranges::find_if(best, [&](const Link& other) { return other < link; }), link);
                    best.resize(std::min(best.size(), linksOfEach));
                }
            }
        }
    };
    // All columns at once would take as much memory as the album.
    constexpr std::size_t blocksAtOnce = 64;
    for (; firstColumn < blocks; firstColumn += blocksAtOnce) {
        columns.clear();
        for (std::size_t block = firstColumn; block < std::min(firstColumn + blocksAtOnce, blocks); ++block) {
            std::vector<float> biases;
            for (const std::uint32_t root : rootsIn(block))
                biases.push_back(clusters.biasOf(root));
            columns.push_back(cosinesWith(valuesIn(block), size, std::move(biases)));
        }
        forEachInBackground(firstColumn + columns.size(), stop, compare);
    }
    std::vector<Link> links;
    for (const std::vector<Link>& some : found)
        links.insert(links.end(), some.begin(), some.end());
    return links;
}

/// Joins along the best links first. A margin is rechecked only in its turn, since joining can't raise the best one.
bool joinAlong(std::vector<Link> links, Clusters& clusters, const Progress& progress) {
    bool hasJoined = false;
    for (std::priority_queue<Link> queue({}, std::move(links)); !queue.empty(); progress.throwIfCancelled()) {
        Link link{0, clusters.rootOf(queue.top().a), clusters.rootOf(queue.top().b)};
        queue.pop();
        if (link.a == link.b)
            continue;
        link.margin = clusters.meanOf(link.a).marginWith(clusters.meanOf(link.b));
        constexpr float negligible = 0.002F;
        if (link.margin < clusters.leastMargin)
            continue;
        if (!queue.empty() && link.margin < queue.top().margin - negligible) {
            queue.push(link);
        } else if (!clusters.areOftenTogether(link.a, link.b)) {
            clusters.join(link.a, link.b);
            hasJoined = true;
        }
    }
    return hasJoined;
}

} // namespace

void cluster(Album& album, const std::stop_token& stop, Strictness strictness) {
    Clusters clusters(album, -allowance(strictness));
    std::vector<std::uint32_t> roots;
    for (std::uint32_t face = 0; face < album.faces.size(); ++face)
        if (album.faces[face].clarity != Clarity::Poor)
            roots.push_back(face);
    // A burst's shots use up all of each other's links, so the clusters are compared again until none joins. A cluster
    // without links can never join, and drops out.
    while (roots.size() > 1) {
        const std::vector<Link> links = bestLinks(clusters, roots, stop);
        if (!joinAlong(links, clusters, {.stop = stop}))
            break;
        std::set<std::uint32_t> linked;
        for (const Link& link : links)
            linked.insert({clusters.rootOf(link.a), clusters.rootOf(link.b)});
        roots.assign(linked.begin(), linked.end());
    }
    for (std::uint32_t face = 0; face < album.faces.size(); ++face)
        album.faces[face].cluster = clusters.rootOf(face);
}

std::vector<NearPair> nearPairsIn(const Album& album, const std::stop_token& stop) {
    Clusters clusters(album, nearMiss);
    std::map<std::int64_t, std::uint32_t> firsts;
    for (std::uint32_t face = 0; face < album.faces.size(); ++face) {
        if (album.faces[face].clarity == Clarity::Poor)
            continue;
        if (const auto [first, isNew] = firsts.emplace(album.faces[face].cluster.value_or(-1), face); !isNew)
            clusters.join(clusters.rootOf(first->second), face);
    }
    std::vector<std::uint32_t> roots;
    roots.reserve(firsts.size());
    for (const auto& [cluster, face] : firsts)
        roots.push_back(clusters.rootOf(face));
    std::vector<NearPair> pairs;
    for (const Link& link : roots.size() > 1 ? bestLinks(clusters, roots, stop) : std::vector<Link>())
        pairs.push_back({link.margin, link.a, link.b});
    std::ranges::stable_sort(pairs, std::greater(), &NearPair::margin);
    return pairs;
}

void clusterIfNeeded(Album& album, PhotoIndex& index, Strictness strictness, const std::stop_token& stop) {
    if (strictness == Strictness::Balanced && album.isClustered())
        return;
    cluster(album, stop, strictness);
    if (strictness == Strictness::Balanced)
        index.storeClusters(album);
}

} // namespace mien
