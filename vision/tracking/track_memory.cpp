#include "vision/tracking/track_memory.h"

#include "vision/faces/quality.h"
#include "vision/tracking/smoothing.h"

namespace mien {
namespace {

// Euclidean distances from a face to the mean of a subject's good frames, seconds apart.
constexpr float surelyTheSame = 0.45F;
constexpr float probablyAnother = 0.55F;

bool isGood(const Face& face) {
    return face.descriptor && flawForNaming(face) == Flaw::None;
}

/// The weight of the next value in a mean of at most the last `window` or so.
float nextWeight(int& count, int window) {
    count = std::min(count + 1, window);
    return 1 / static_cast<float>(count);
}

void approach(AgeGender& value, const AgeGender& target, float share) {
    value.years = std::lerp(value.years, target.years, share);
    value.female = std::lerp(value.female, target.female, share);
}

void approach(std::span<float> values, std::span<const float> targets, float share) {
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = std::lerp(values[i], targets[i], share);
}

} // namespace

TrackMemory::Subject* TrackMemory::subjectOf(int key) {
    const auto found = std::ranges::find(subjects_, key, &Subject::key);
    return found == subjects_.end() ? nullptr : &*found;
}

/// Parts a track from its subject if it now shows someone else.
void TrackMemory::verify(const Sighting& sighting) {
    Subject* subject = subjectOf(sighting.key);
    if (!subject)
        return;
    const Face& face = sighting.face;
    subject->unverified = subject->unverified || sighting.mayBeSomeoneElse;
    if (!face.descriptor)
        return;
    if (subject->goodFrames == 0) {
        // Only now can a face that came in turned or blurred be known for someone who was here before.
        subject->unverified = false;
        const auto isKnown = [&](const Subject& other) {
            return other.lastSeen < lastFrame_ && other.goodFrames > 0 &&
                   distanceBetween(other.mean, *face.descriptor) < surelyTheSame;
        };
        if (isGood(face) && std::ranges::any_of(subjects_, isKnown))
            subject->key = 0;
        return;
    }

    // One odd descriptor, from a hand or a grimace, withholds the name; a second good one that differs settles it.
    const bool differs =
        distanceBetween(subject->mean, *face.descriptor) > (subject->unverified ? surelyTheSame : probablyAnother);
    if (differs && subject->unverified && isGood(face))
        subject->key = 0;
    subject->unverified = differs;
}

/// The absent subject whom this face is, or else a new one.
TrackMemory::Subject& TrackMemory::adopt(const Sighting& sighting) {
    Subject* nearest = nullptr;
    float least = surelyTheSame;
    for (Subject& subject : subjects_) {
        if (!sighting.face.descriptor || subject.key != 0 || subject.goodFrames == 0)
            continue;
        if (const float distance = distanceBetween(subject.mean, *sighting.face.descriptor); distance < least)
            std::tie(nearest, least) = std::pair(&subject, distance);
    }
    if (!nearest) {
        nearest = &subjects_.emplace_back();
        nearest->number = nextNumber_++;
    }
    nearest->key = sighting.key;
    nearest->unverified = false;
    return *nearest;
}

void TrackMemory::learn(Subject& subject, const Face& face) {
    if (face.descriptor) {
        subject.latest.descriptor = face.descriptor;
        subject.latest.chip = face.chip;
        subject.latest.quality = face.quality;
    }
    if (isGood(face) && !subject.unverified) {
        approach(subject.mean, face.descriptor.value(), nextWeight(subject.goodFrames, 8));
        subject.identityIsStale = true;
    }
    if (face.ageGender)
        approach(subject.meanAgeGender, *face.ageGender, nextWeight(subject.ageEstimates, 20));
    if (!face.expressions.empty())
        subject.latest.expressions = face.expressions;
}

void TrackMemory::decideName(Subject& subject) const {
    // A track gets many tries, so its first frame or two must be convincing by themselves.
    constexpr float marginWhileNew = 0.02F;
    if (!std::exchange(subject.identityIsStale, false))
        return;
    const auto incumbent = subject.identity ? std::optional(subject.identity->person) : std::nullopt;
    subject.identity =
        matcher_ && subject.goodFrames > 0 ? matcher_->identify(subject.mean, strictness_, incumbent) : std::nullopt;
    if (subject.identity && !incumbent && subject.goodFrames < 3 && subject.identity->margin < marginWhileNew)
        subject.identity.reset();
}

void TrackMemory::show(Subject& subject, Face& face, double seconds, Analyses analyses) {
    const double elapsed = seconds - std::exchange(subject.lastSeen, seconds);
    face.track = subject.number;
    if (analyses.descriptor) {
        face.descriptor = subject.latest.descriptor;
        face.chip = subject.latest.chip;
        face.quality = subject.latest.quality;
        face.identity = subject.unverified ? std::nullopt : subject.identity;
    }
    if (analyses.ageGender && subject.ageEstimates > 0) {
        face.ageGender = subject.shownAgeGender.value_or(subject.meanAgeGender);
        approach(*face.ageGender, subject.meanAgeGender, easing(std::abs(elapsed), 0.5));
        subject.shownAgeGender = face.ageGender;
    }
    if (analyses.expression) {
        const bool isFirst = subject.shownExpressions.empty();
        subject.shownExpressions.resize(subject.latest.expressions.size());
        approach(subject.shownExpressions, subject.latest.expressions, isFirst ? 1 : easing(std::abs(elapsed), 0.1));
        face.expressions = subject.shownExpressions;
    } else {
        subject.shownExpressions.clear();
    }
}

std::vector<Face> TrackMemory::update(std::vector<Sighting> sightings, double seconds, Analyses analyses,
                                      const std::shared_ptr<const Matcher>& matcher, Strictness strictness) {
    const bool rulesChanged = matcher != matcher_ || strictness != strictness_;
    matcher_ = matcher;
    strictness_ = strictness;
    subjects_.remove_if([&](const Subject& subject) { return std::abs(seconds - subject.lastSeen) > recallSeconds; });
    for (Subject& subject : subjects_) {
        subject.identityIsStale = subject.identityIsStale || rulesChanged;
        // Without descriptors, the track is all there is to know a returning face by.
        if (analyses.descriptor && subject.goodFrames > 0 &&
            std::ranges::count(sightings, subject.key, &Sighting::key) == 0)
            subject.key = 0;
    }

    // All partings come first, so that two faces that change places each find their own subject.
    for (const Sighting& sighting : sightings)
        verify(sighting);
    std::vector<Face> faces;
    for (Sighting& sighting : sightings) {
        Subject* known = subjectOf(sighting.key);
        Subject& subject = known ? *known : adopt(sighting);
        learn(subject, sighting.face);
        decideName(subject);
        show(subject, faces.emplace_back(std::move(sighting.face)), seconds, analyses);
    }
    lastFrame_ = seconds;
    keepNamesUnique(faces);
    return faces;
}

} // namespace mien
