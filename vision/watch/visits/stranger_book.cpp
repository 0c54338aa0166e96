#include "vision/watch/visits/stranger_book.h"

#include "vision/base/limits.h"

namespace mien {

StrangerBook::Stranger& StrangerBook::put(Sample face, int number) {
    if (!strangers_.contains(face.id) && strangers_.size() >= limits::strangers)
        strangers_.erase(
            std::ranges::min_element(strangers_, {}, [](const auto& entry) { return entry.second.face->enrolled; }));
    Stranger& stranger = strangers_[face.id];
    stranger.number = stranger.face ? stranger.number : number > 0 ? number : ++lastNumber_;
    stranger.face = std::make_shared<const Sample>(std::move(face));
    return stranger;
}

std::int64_t StrangerBook::beginVisit(const Sample& face, const std::set<std::int64_t>& present, double seconds) {
    const std::lock_guard lock(mutex_);
    // This runs on a graph's thread, so a matcher is built only of the nearest few.
    constexpr std::size_t shortlist = 48;
    std::multimap<float, const Sample*> byDistance;
    for (const auto& [id, stranger] : strangers_)
        if (!present.contains(id))
            byDistance.emplace(separation(face.descriptors, stranger.face->descriptors), stranger.face.get());
    Roster roster;
    for (std::size_t taken = 0; const auto& [distance, known] : byDistance) {
        if (++taken > shortlist)
            break;
        roster.addPerson(known->id, {});
        roster.addSample(known->id, known->descriptors);
    }
    // Strict, since enrolling a stranger names all their visits.
    const std::vector<Identity> best =
        Matcher(std::move(roster), byDistance.size()).rank(face.descriptors, Strictness::Strict, 1);
    const bool isKnown = !best.empty() && best[0].margin >= 0;
    Sample entry = isKnown ? *strangers_.at(best[0].person).face : face;
    entry.id = isKnown ? entry.id : randomId();
    entry.enrolled = std::llround(seconds);
    Stranger& stranger = put(std::move(entry));
    ++stranger.visits;
    return stranger.face->id;
}

void StrangerBook::endVisit(std::int64_t id, const Sample& face, double seconds) {
    const std::lock_guard lock(mutex_);
    const auto found = strangers_.find(id);
    if (found == strangers_.end())
        return;
    // Only their first visit gives the picture, so that a wrong match can't make them someone else.
    Sample entry = found->second.visits == 1 ? face : *found->second.face;
    entry.id = id;
    entry.enrolled = std::llround(seconds);
    put(std::move(entry));
}

void StrangerBook::cancelVisit(std::int64_t id) {
    const std::lock_guard lock(mutex_);
    if (const auto found = strangers_.find(id); found != strangers_.end() && --found->second.visits == 0)
        strangers_.erase(found);
}

void StrangerBook::forgetIf(const std::function<bool(const Sample&)>& matches) {
    const std::lock_guard lock(mutex_);
    std::erase_if(strangers_, [&](const auto& entry) { return matches(*entry.second.face); });
}

void StrangerBook::adopt(const std::vector<Sample>& kept, const std::map<std::int64_t, int>& numbers) {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, number] : numbers)
        lastNumber_ = std::max(lastNumber_, number);
    for (const Sample& face : kept) {
        if (const auto known = strangers_.find(face.id); known != strangers_.end()) {
            if (known->second.face->descriptors.size() < face.descriptors.size())
                put(face);
            continue;
        }
        const int number = numbers.contains(face.id) ? numbers.at(face.id) : 0;
        const bool isTaken =
            std::ranges::any_of(strangers_, [=](const auto& entry) { return entry.second.number == number; });
        put(face, isTaken ? 0 : number).visits = 1;
    }
}

std::optional<StrangerBook::Stranger> StrangerBook::find(std::int64_t id) const {
    const std::lock_guard lock(mutex_);
    const auto found = strangers_.find(id);
    return found == strangers_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace mien
