#include "vision/session/gallery_state.h"

#include "vision/csv.h"

namespace mien {

GalleryState::GalleryState(const Gallery& gallery) {
    Roster roster;
    gallery.reading([&] {
        for (const Person& person : gallery.people())
            people.emplace(person.id, person);
        merges = gallery.merges();
        reassignments = gallery.reassignments();
        visitDays = gallery.visitDays();
        strangerDays = gallery.strangerDays();
        roster = gallery.roster();
        samplesToUpgrade = roster.isComplete() ? 0 : gallery.countSamplesLackingDescriptors();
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

} // namespace mien
