#include "vision/gallery/gallery_state.h"

#include "vision/base/csv.h"

namespace mien {

GalleryState::GalleryState(const Gallery& gallery, bool knowsErasing) {
    Roster roster;
    gallery.connection().reading([&] {
        revision = gallery.connection().revision();
        for (const Person& person : gallery.people.all())
            people.emplace(person.id, person);
        merges = gallery.people.merges();
        erased = gallery.erasures.all();
        reassignments = gallery.corrections.reassignments();
        overrulings = gallery.visits.overrulings();
        published = gallery.published();
        keepsPictures = gallery.pictures.areKept();
        visitDays = gallery.visits.days();
        strangerDays = gallery.strangers.days();
        roster = gallery.roster();
        samplesToUpgrade = (roster.isComplete(gallery.connection().models()) ? 0 : gallery.people.countIncomplete()) +
                           static_cast<int>(gallery.strangers.incomplete().size());
        if (knowsErasing) {
            gallery.erasures.addUnfinishedTo(roster);
            for (const PersonId person : gallery.erasures.unfinished())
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
    if (known->matcher->compareWith(id, face, Strictness::Balanced).value().margin < nearMiss)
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
    gallery.connection().reading([&] {
        removed.merges = gallery.people.merges();
        for (const PersonId id : gallery.erasures.all())
            removed.people.emplace(id, Person{id, {}});
    });
    return removed;
}

} // namespace mien
