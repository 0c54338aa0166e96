#pragma once

#include "vision/gallery/gallery_state.h"
#include "vision/library/album.h"

namespace mien {

/// The faces of one person.
struct FaceGroup {
    std::vector<std::size_t> faces; ///< indices into the album's faces, the most typical first
    std::optional<Person> person = {};
    bool isIgnored = false;                  ///< the group of all ignored faces, whoever they are, or of `isNoFace`
    bool isMarked = false;                   ///< the user has placed some of its faces
    std::optional<Identity> suggestion = {}; ///< whom an unnamed group nearly matches
    bool isNoFace = false;                   ///< the group of all boxes that the user says are no faces
    std::string tagName = {};                ///< what the photos' tags call someone who isn't enrolled by that name

    /// Empty for an unnamed group.
    const std::string& name() const { return person ? person->name : tagName; }
};

/// Builds groups from an album's clusters, the user's corrections, the photos' tags and the gallery's names. It caches
/// recognitions, so that regrouping after a correction is quick. For one thread at a time.
class Grouper {
public:
    Grouper(std::shared_ptr<const Album> album, std::shared_ptr<const GalleryState> gallery, Strictness strictness);

    /// The largest group first. `marks`, unless empty, replace the faces' own. Throws Cancelled.
    std::vector<FaceGroup> groups(std::span<const Mark> marks = {}, const std::stop_token& stop = {});

    /// Takes a changed gallery, but keeps the recognitions that were made with the earlier one. That is far quicker
    /// than a new grouper, and serves until one is ready.
    void setGalleryRoughly(std::shared_ptr<const GalleryState> gallery);

private:
    using MarkKey = std::pair<Mark::Kind, std::int64_t>;
    struct Placed;

    void readTags();
    std::vector<Placed> placeFaces(std::span<const Mark> marks) const;
    void nameByTags(Placed& placed) const;
    void findOwners(std::vector<Placed>& all, const std::stop_token& stop);
    Naming recognise(const std::vector<std::size_t>& faces);

    std::shared_ptr<const Album> album_;
    std::shared_ptr<const GalleryState> gallery_;
    Strictness strictness_;
    std::vector<std::optional<Naming>> votes_;
    /// A name in the tags, with the enrolled person who has it.
    std::vector<std::pair<std::string, const Person*>> tagNames_;
    std::vector<int> tags_; ///< for each face, an index into `tagNames_`, or -1
    std::map<std::int64_t, std::map<int, int>> tagsInCluster_;
    std::map<std::vector<std::size_t>, std::vector<std::size_t>> orders_; ///< the last groups' faces, and those sorted
};

/// The faces of groups that match `face` on average, and any other face that matches it well. The most alike come
/// first, and ignored faces are left out.
std::vector<std::size_t> facesLike(const Descriptors& face, const Album& album, std::span<const FaceGroup> groups,
                                   Strictness strictness);

/// A few clear and varied faces of a group, leaving out its least typical quarter.
std::vector<std::size_t> facesToEnrol(const Album& album, std::span<const std::size_t> typicalFirst);

} // namespace mien
