#include "vision/gallery/gallery_state.h"

#include "vision/base/csv.h"

namespace mien {

GalleryState::GalleryState(const Gallery& gallery, bool knowsErasing) {
    Roster roster;
    gallery.reading([&] {
        revision = gallery.revision();
        for (const Person& person : gallery.people())
            people.emplace(person.id, person);
        merges = gallery.merges();
        erased = gallery.erased();
        reassignments = gallery.reassignments();
        visitDays = gallery.visitDays();
        strangerDays = gallery.strangerDays();
        roster = gallery.roster();
        samplesToUpgrade = roster.isComplete() ? 0 : gallery.countSamplesLackingDescriptors();
        if (knowsErasing) {
            gallery.addUnfinishedErasures(roster);
            for (const PersonId person : gallery.unfinishedErasures())
                people.emplace(person, Person{person, {}});
        }
    });
    if (!people.empty())
        matcher = std::make_shared<const Matcher>(std::move(roster));
}

const Person* GalleryState::find(PersonId id) const {
    // Counted, since a damaged file's merges could form a ring.
    for (std::size_t step = 0; step < merges.size() && !people.contains(id) && merges.contains(id); ++step)
        id = merges.at(id);
    return people.contains(id) ? &people.at(id) : nullptr;
}

bool GalleryState::hasOnlyAsciiNames() const {
    return std::ranges::all_of(people, [](const auto& entry) { return isAscii(entry.second.name); });
}

void GalleryState::correctNames(std::vector<Face>& faces) const {
    for (Face& face : faces) {
        if (const Person* person = face.identity ? find(face.identity->person) : nullptr)
            std::tie(face.identity->person, face.identity->name) = std::tie(person->id, person->name);
        else
            face.identity.reset();
    }
}

bool ErasedPerson::resembles(const Descriptors& face) const {
    if (known->matcher->compareWith(id, face, Strictness::Lenient).value().margin < 0)
        return false;
    const std::optional<Identity> best = known->matcher->identify(face, Strictness::Lenient);
    return !best || best->person == id;
}

std::vector<ErasedPerson> erasedBetween(const std::shared_ptr<const GalleryState>& before, const GalleryState& after) {
    std::vector<ErasedPerson> people;
    for (const PersonId person : after.erased)
        if (before->people.contains(person))
            people.push_back({person, before});
    return people;
}

GalleryState GalleryState::ofErased(const Gallery& gallery) {
    GalleryState removed;
    gallery.reading([&] {
        removed.merges = gallery.merges();
        for (const PersonId id : gallery.erased())
            removed.people.emplace(id, Person{id, {}});
    });
    return removed;
}

} // namespace mien
