#include "vision/hiding/plan_builder.h"

#include "vision/hiding/tuning.h"

namespace mien {

void PlanBuilder::add(const FrameResult& result) {
    if (result.error || !result.settings.forHiding)
        addFailure(result.frame);
    plan_.size = plan_.frames++ == 0 ? result.frame.pixels.size() : plan_.size;
    plan_.lastSeconds = result.frame.seconds;
    plan_.wrapsAround = result.frame.wrapsAround;

    const Trails::Update& update = recent_.emplace_back(trails_.advance(result));
    if (update.scene.isCut && !keptPeople_.empty())
        dissolves_.addCut(plan_.lastSeconds);
    for (const Trails::Step& step : update.steps)
        extend(records_.try_emplace(step.trail, Record{Ownership(keptPeople_), plan_.frames}).first->second, step,
               result.settings.recognises());

    // A trail has this long to earn its reach, before the frames that it may reach back to are forgotten.
    constexpr double earningSeconds = 1;
    for (auto entry = records_.begin(); entry != records_.end();) {
        auto& [trail, record] = *entry;
        if (std::ranges::count(update.steps, trail, &Trails::Step::trail) == 0) {
            close(record);
            entry = records_.erase(entry);
            continue;
        }
        if (!record.steadier && (plan_.lastSeconds - record.opening.front().seconds >= earningSeconds ||
                                 std::cmp_greater(plan_.frames - record.firstFrame, hiding.recentFrames / 3)))
            extendBackwards(record);
        ++entry;
    }
    while (recent_.size() > hiding.recentFrames ||
           plan_.lastSeconds - recent_.front().glimpse.seconds() > hiding.longestReach + earningSeconds)
        recent_.pop_front();
}

void PlanBuilder::addFailure(const Frame& frame) {
    const PathKey key{frame.seconds, cv::Rect({}, frame.pixels.size())};
    if (failures_.paths.empty() || failures_.end() != plan_.lastSeconds)
        failures_.paths.emplace_back();
    CoverPath& path = failures_.paths.back();
    if (path.size() > 1 && path.rbegin()[0].box == key.box && path.rbegin()[1].box == key.box)
        path.pop_back();
    path.push_back(key);
}

void PlanBuilder::extend(Record& record, const Trails::Step& step, bool recognises) {
    const Glimpse& glimpse = recent_.back().glimpse;
    const PathKey key{glimpse.seconds(), step.box, step.isSeen, false, step.head};
    std::tie(record.reach, record.confidence, record.hasShownFace) =
        std::tie(step.reach, step.confidence, step.hasShownFace);
    record.sightings += step.isSeen ? 1 : 0;
    record.stillHeld += step.isHeld && !step.isSeen ? 1 : 0;
    if (!step.isHeld || !step.isWithinReach) {
        record.unmatched.push_back(key);
        record.withinReach = step.isWithinReach ? record.unmatched.size() : record.withinReach;
        return;
    }

    // Spreads the drift that built up during the gap evenly over the gap's keys.
    const cv::Point2f drift =
        record.unmatched.empty() ? cv::Point2f() : centreOf(step.box) - centreOf(record.unmatched.back().box);
    float passed = 0;
    for (PathKey bridge : record.unmatched) {
        bridge.box += drift * (++passed / static_cast<float>(record.unmatched.size() + 1));
        record.add(bridge);
    }
    record.unmatched.clear();
    record.withinReach = 0;
    record.add(key);
    if (!step.isSeen)
        return;

    if (plan_.frames - record.firstFrame <= 4)
        record.firstVelocity = step.velocity;
    record.ownership.add(step, key.seconds, [&] {
        if (!recognises)
            return true;
        BoxFollower follower(record.lastSeenIn.value(), record.lastSeenAt);
        return follower.follow(glimpse, {centreOf(step.box) - centreOf(record.lastSeenAt)}) && follower.isFirm();
    });
    record.lastSeenIn = glimpse;
    record.lastSeenAt = step.box;
}

/// Follows the face back from where it was first found.
void PlanBuilder::extendBackwards(Record& record) const {
    const PathKey first = record.opening.front();
    std::size_t index = recent_.size() - 1 - (plan_.frames - record.firstFrame);
    CoverPath lead;
    for (const cv::Rect2f& box : followedBack(recent_, index, first.box, record.firstVelocity, record.reach))
        lead.push_back({.seconds = recent_[--index].glimpse.seconds(), .box = box, .head = first.head});
    record.opening.insert(record.opening.begin(), lead.rbegin(), lead.rend());
    record.steadier.emplace();
    for (const PathKey& key : std::exchange(record.opening, {}))
        record.add(key);
}

void PlanBuilder::close(Record& record) {
    // Drops an object that stayed in view but was only once a doubtful face, or now and then a trace of one: its cover
    // would merely flash.
    const bool isTrace = record.confidence < hiding.traceBelow && record.stillHeld > 4 * record.sightings;
    if ((record.reach <= hiding.reachOfDoubtfulSighting || isTrace) && record.stillHeld >= hiding.framesToDismiss)
        return;
    if (!record.steadier)
        extendBackwards(record);
    for (const PathKey& key : std::span(record.unmatched).first(record.withinReach))
        record.add(key);
    std::optional<int> unknownPart;
    for (Ownership::Part& part : record.ownership.divide(record.steadier.value().finish())) {
        part.cover.kind = record.hasShownFace ? CoverTrack::Kind::Face : CoverTrack::Kind::Head;
        part.cover.confidence = record.confidence;
        if (!keptPeople_.empty())
            dissolves_.add(part);
        addPart(std::move(part), unknownPart);
    }
}

/// Joins the part to an earlier part of the same person, or of the same trail if neither part's person is known.
void PlanBuilder::addPart(Ownership::Part part, std::optional<int>& unknownPart) {
    const auto joins = [&](int index) {
        Ownership::Part& other = parts_[index];
        if (other.cover.isVisible != part.cover.isVisible || !other.cover.insert(part.cover.paths.front()))
            return false;
        other.cover.confidence = std::max(other.cover.confidence, part.cover.confidence);
        if (!part.face.empty() && (other.face.empty() || part.portraitQuality > other.portraitQuality))
            other.face = part.face;
        if (part.portraitQuality > other.portraitQuality)
            std::tie(other.portraitQuality, other.cover.portraitSeconds) =
                std::pair(part.portraitQuality, part.cover.portraitSeconds);
        return true;
    };
    const int index = static_cast<int>(parts_.size());
    if (part.isAnother)
        unknownPart.reset();
    if (part.track) {
        const auto [first, end] = partsOfTracks_.equal_range(*part.track);
        if (std::any_of(first, end, [&](const auto& entry) { return joins(entry.second); }))
            return;
        partsOfTracks_.emplace(*part.track, index);
    } else if (unknownPart && joins(*unknownPart)) {
        return;
    } else {
        unknownPart = index;
    }
    parts_.push_back(std::move(part));
}

CoverPlan PlanBuilder::finish() {
    for (auto& [trail, record] : records_)
        close(record);
    for (std::size_t index = 0, count = parts_.size(); index < count; ++index)
        if (Ownership::Part& part = parts_[index]; part.cover.isVisible)
            if (std::optional<CoverTrack> hidden = dissolves_.takeFrom(part.cover, part.face))
                parts_.push_back({std::move(*hidden), {}, 0, false});
    std::erase_if(parts_, [](const Ownership::Part& part) { return part.cover.paths.empty(); });
    std::ranges::stable_sort(parts_, {}, [](const Ownership::Part& part) {
        return std::tuple(part.cover.kind, part.cover.start(), part.cover.paths.front().front().box.x);
    });
    for (Ownership::Part& part : parts_) {
        if (!part.face.empty())
            faces_[plan_.nextNumber()] = std::move(part.face);
        plan_.tracks[plan_.nextNumber()] = std::move(part.cover);
    }
    if (!failures_.paths.empty())
        plan_.tracks[plan_.nextNumber()] = std::move(failures_);
    return std::move(plan_);
}

} // namespace mien
