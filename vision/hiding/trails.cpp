#include "vision/hiding/trails.h"

#include "vision/faces/smoothing.h"
#include "vision/hiding/cover.h"
#include "vision/hiding/cover_path.h"
#include "vision/hiding/tuning.h"

#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

namespace mien {

bool survivesOcclusion(BoxFollower& follower, std::span<const Trails::Step> steps) {
    const auto shareUnder = [&](const cv::Rect2f& other) {
        return (other & follower.box()).area() / follower.box().area();
    };
    for (const Trails::Step& step : steps) {
        if (step.isSeen && shareUnder(step.box) > hiding.occludedShare)
            return false;
        if (step.isSeen && shareUnder(opaqueBoundsOf({step.box}, {})) > 0.5F)
            follower.rejectLastMatch();
    }
    return true;
}

std::vector<cv::Rect2f> followedBack(const std::deque<Trails::Update>& updates, std::size_t start,
                                     const cv::Rect2f& box, cv::Point2f velocity, double reach) {
    BoxFollower follower(updates[start].glimpse, box, velocity);
    std::vector<cv::Rect2f> boxes;
    for (std::size_t later = start; later > 0; --later) {
        const Trails::Update& earlier = updates[later - 1];
        if (updates[start].glimpse.seconds() - earlier.glimpse.seconds() > reach + sameMoment ||
            !follower.follow(earlier.glimpse, {-updates[later].scene.shift, updates[later].scene.isCut}) ||
            !survivesOcclusion(follower, earlier.steps) || follower.secondsLost() > hiding.graceSeconds)
            break;
        boxes.push_back(follower.box());
    }
    return boxes;
}

Trails::Step Trails::Trail::step() const {
    return {
        .trail = id, .box = box, .reach = reach, .head = head, .confidence = confidence, .hasShownFace = hasShownFace};
}

/// A face moves across its head as that turns, so the heads count too, where they are known.
float Trails::Trail::overlapWith(const Detection& found) const {
    const auto overlapOf = [](const cv::Rect2f& a, const cv::Rect2f& b) {
        const auto [smaller, larger] = std::minmax({a.area(), b.area()});
        return larger < hiding.mostGrowth * hiding.mostGrowth * smaller ? intersectionOverUnion(a, b) : 0;
    };
    const float ofFaces = overlapOf(expected, found.box);
    if (!std::isfinite(headSeen))
        return ofFaces;
    const cv::Rect2f own = head.around(expected);
    // Less than for faces, since in a crowd heads overlap where faces don't.
    constexpr float headShare = 0.7F;
    if (!found.head.empty())
        return std::max(ofFaces, headShare * overlapOf(own, found.head));
    return std::max(ofFaces, isLoose && isHeadOf(own, found.box) ? hiding.leastOverlap : 0);
}

/// Pairs each trail that has no sighting yet with the free sighting that best fits its expected box.
void Trails::pair(std::vector<Sighting>& sightings, bool tracksArePeople) {
    std::vector<std::tuple<float, Trail*, Sighting*>> pairings;
    for (Trail& trail : trails_) {
        for (Sighting& sighting : sightings) {
            const float overlap = trail.sighting || trail.hasEnded ? 0 : trail.overlapWith(*sighting.found);
            if (overlap < hiding.leastOverlap)
                continue;
            const bool haveTracks = trail.track && sighting.face;
            const bool isSameTrack = haveTracks && trail.track == sighting.face->track;
            if (isSameTrack || !haveTracks || !tracksArePeople || overlap > hiding.overlapOfTwoTracks)
                pairings.emplace_back(overlap + (isSameTrack ? 1.0F : 0) - (sighting.found->isFaint ? 0.3F : 0), &trail,
                                      &sighting);
        }
    }
    std::ranges::stable_sort(pairings, std::greater(), [](const auto& pairing) { return std::get<0>(pairing); });
    for (const auto& [fit, trail, sighting] : pairings)
        if (!trail->sighting && !std::exchange(sighting->isTaken, true))
            trail->sighting = sighting;
}

/// A faint face in a head that has been seen already widens that head's cover. Not a cover that may be lifted for a
/// kept person, since the faint face may be a neighbour's.
bool Trails::joinsItsHead(const Sighting& sighting, bool keepsPeople) {
    const Detection& found = *sighting.found;
    const auto owner = std::ranges::find_if(trails_, [&](const Trail& trail) {
        if (!trail.sighting || (keepsPeople && trail.sighting->face))
            return false;
        const cv::Rect2f& head = trail.sighting->found->head;
        return isHeadOf(head, found.box) && (found.head.empty() || found.head == head);
    });
    if (!found.isFaint || owner == trails_.end())
        return false;
    owner->further |= found.box;
    return true;
}

Trails::Step Trails::stepOfSeen(Trail& trail, const Update& update, double elapsed) {
    const auto& [found, face, isTaken] = *std::exchange(trail.sighting, nullptr);
    // In a file, the frames between two searches have no heads.
    const bool keepsHead = found->head.empty() && trail.isLoose && update.glimpse.seconds() - trail.headSeen < 0.15;
    const cv::Rect2f box = found->box | (keepsHead && found->isFaint ? trail.expected : cv::Rect2f());
    if (trail.reach > 0 && elapsed > 0 && (!trail.follower || trail.follower->secondsLost() == 0)) {
        const cv::Point2f speed = (centreOf(box) - centreOf(trail.box) - update.scene.shift) / elapsed;
        trail.velocity += (speed - trail.velocity) * easing(elapsed, hiding.velocitySeconds);
    }
    trail.box = box;
    trail.lastSeen = update.glimpse.seconds();
    trail.reach =
        std::min(trail.reach + (face || found->confidence >= hiding.doubtfulBelow ? hiding.reachOfSighting
                                                                                  : hiding.reachOfDoubtfulSighting),
                 hiding.longestReach);
    trail.track = face ? face->track : trail.track;
    trail.follower.reset();
    trail.confidence = std::max(trail.confidence, found->confidence);
    trail.hasShownFace = trail.hasShownFace || found->showsFace;
    if (!found->head.empty()) {
        trail.head = HeadMargins::between(box, found->head);
        trail.headSeen = trail.lastSeen;
    } else if (keepsHead) {
        trail.head = HeadMargins::between(box, trail.head.around(trail.expected));
    }
    trail.isLoose = found->isFaint && (keepsHead || !found->head.empty());
    Step step = trail.step();
    std::tie(step.isSeen, step.face, step.velocity) = std::tuple(true, face, trail.velocity);
    step.box |= std::exchange(trail.further, {});
    step.head = step.box == box ? step.head : HeadMargins::between(step.box, step.head.around(box));
    return step;
}

std::optional<Trails::Step> Trails::stepOfUnseen(Trail& trail, const Update& update) {
    BoxFollower& follower = trail.follower.value();
    if (trail.hasEnded || !survivesOcclusion(follower, update.steps))
        return std::nullopt;
    const double unseen = update.glimpse.seconds() - trail.lastSeen;
    // A face that was seen for long, and still looks the same, is still there.
    const bool isWithinReach = (unseen <= trail.reach + sameMoment && follower.secondsLost() <= hiding.graceSeconds) ||
                               (follower.isFirm() && trail.reach >= hiding.longestReach);
    trail.box = follower.box();
    if (!isWithinReach && unseen > hiding.bridgeSeconds)
        return std::nullopt;
    Step step = trail.step();
    step.isHeld = follower.secondsLost() == 0;
    step.isWithinReach = isWithinReach;
    return step;
}

Trails::Update Trails::advance(const FrameResult& result) {
    Update update{Glimpse(result.frame), {}, {}};
    const Glimpse previous = std::exchange(previous_, update.glimpse).value_or(update.glimpse);
    const double elapsed = update.glimpse.seconds() - previous.seconds();
    update.scene = update.glimpse.moveSince(previous);

    std::vector<Sighting> sightings;
    for (const Face& face : result.faces)
        sightings.push_back({&face.detection, &face});
    for (const Detection& found : result.doubtful)
        sightings.push_back({&found, nullptr});

    // Most faces are where they are expected. Only the others need template matching.
    const bool tracksArePeople = result.settings.recognises();
    for (Trail& trail : trails_)
        trail.expected = trail.box + (update.scene.shift + (trail.follower ? cv::Point2f() : trail.velocity * elapsed));
    if (!update.scene.isCut)
        pair(sightings, tracksArePeople);
    const auto lookFor = [&](Trail& trail) {
        if (trail.sighting)
            return;
        BoxFollower& follower =
            trail.follower ? *trail.follower : trail.follower.emplace(previous, trail.box, trail.velocity);
        trail.hasEnded = !follower.follow(update.glimpse, update.scene);
        trail.expected = follower.box();
    };
    // Isolated, or a later frame's search could hold this one up.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for_each(trails_, lookFor); });
    pair(sightings, tracksArePeople);
    for (const Sighting& sighting : sightings)
        if (!sighting.isTaken && !joinsItsHead(sighting, result.settings.describesEveryFrame))
            trails_.push_back({.id = nextId_++, .box = sighting.found->box, .sighting = &sighting});

    for (Trail& trail : trails_)
        if (trail.sighting)
            update.steps.push_back(stepOfSeen(trail, update, elapsed));
    for (Trail& trail : trails_) {
        if (!trail.follower)
            continue;
        const std::optional<Step> step = stepOfUnseen(trail, update);
        trail.hasEnded = !step;
        if (step)
            update.steps.push_back(*step);
    }
    std::erase_if(trails_, [](const Trail& trail) { return trail.hasEnded; });
    return update;
}

} // namespace mien
