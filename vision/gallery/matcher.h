#pragma once

#include "vision/gallery/crowding.h"

namespace mien {

enum class Strictness { Strict, Balanced, Lenient };

/// Decides who a descriptor is. Immutable, so any number of threads may use it.
///
/// A sample's score is its distance at unit length, less the mean of its own and the face's crowding.
/// Lower is more alike. docs/accuracy.md has the method and its measured rates.
class Matcher {
public:
    struct Member {
        std::int64_t id;
        std::string name;
        std::size_t first; ///< of the person's run of descriptors
        std::size_t count;
    };

    Matcher(std::vector<Member> members, std::vector<Descriptor> descriptors);

    bool empty() const { return members_.empty(); }

    /// Nothing for a stranger, or if two people match about equally. The `incumbent`, who bears a track's name now,
    /// keeps it on slightly weaker evidence, so that names don't flicker.
    std::optional<Identity> identify(const Descriptor& descriptor, Strictness strictness,
                                     std::optional<std::int64_t> incumbent = {}) const;

    /// Up to `count` people, most alike first. A margin below 0 is no match.
    std::vector<Identity> rank(const Descriptor& descriptor, Strictness strictness, std::size_t count) const;

    /// How well the descriptor matches one person, if someone has that name.
    std::optional<Identity> compareWith(const std::string& name, const Descriptor& descriptor,
                                        Strictness strictness) const;

private:
    float limit(Strictness strictness) const;
    Identity judge(const Member& member, const Descriptor& descriptor, float crowding, Strictness strictness) const;

    std::vector<Member> members_;
    std::vector<Descriptor> descriptors_;
    std::vector<float> crowding_;
    std::vector<Convolution> cosines_; ///< with a block of the descriptors each
    mutable WorkspacePool workspaces_;
};

/// Names the faces of a still picture that can be seen well enough.
void nameFaces(std::vector<Face>& faces, const Matcher& matcher, Strictness strictness);

/// Where faces of one picture bear the same name, leaves it to the best match.
void keepNamesUnique(std::vector<Face>& faces);

struct Comparison {
    bool samePerson;
    float distance; ///< Euclidean
    float margin;
};

/// Decides one pair of faces. With only one chance of a false match, the limit is looser than a gallery's.
Comparison compareFaces(const Descriptor& a, const Descriptor& b, Strictness strictness);

} // namespace mien
