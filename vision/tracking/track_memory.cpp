#include "vision/tracking/track_memory.h"

#include "vision/faces/quality.h"
#include "vision/faces/smoothing.h"
#include "vision/recognition/naming.h"
#include "vision/tracking/tuning.h"

namespace mien {

TrackMemory::Track* TrackMemory::trackOf(int tracklet) {
    const auto found = std::ranges::find(tracks_, tracklet, &Track::tracklet);
    return found == tracks_.end() ? nullptr : &*found;
}

/// Detaches a tracklet from its track if it now shows someone else.
void TrackMemory::verifyIdentity(const Sighting& sighting) {
    Track* track = trackOf(sighting.tracklet);
    if (!track)
        return;
    const Face& face = sighting.face;
    if (sighting.mayBeSomeoneElse) {
        track->unverified = true;
        // Without a good frame, nothing could ever confirm whose the estimates so far were.
        (track->goodFrames > 0 ? track->provisional.emplace() : track->estimates).clear();
    }
    if (face.descriptors.empty())
        return;
    if (track->goodFrames == 0) {
        // Only now can a face that came in turned or blurred be known for someone who was here before.
        track->unverified = false;
        const auto isKnown = [&](const Track& other) {
            return other.lastSeen < lastFrame_ && separation(other.mean, face.descriptors) < 1;
        };
        if (isFitForNaming(face) && std::ranges::any_of(tracks_, isKnown))
            track->tracklet = 0;
        return;
    }

    // One odd descriptor, from a hand or a grimace, withholds the name; a second good one that differs settles it.
    const bool differs = separation(track->mean, face.descriptors) > (track->unverified ? 1 : tuning.probablyAnother);
    if (differs && track->unverified && isFitForNaming(face))
        track->tracklet = 0;
    track->unverified = differs;
}

/// Attaches the tracklet to the absent person whom the face matches, or else to a new track.
TrackMemory::Track& TrackMemory::assignTrack(const Sighting& sighting) {
    Track* nearest = nullptr;
    float least = 1;
    for (Track& track : tracks_)
        if (const float gap = track.tracklet == 0 ? separation(track.mean, sighting.face.descriptors) : least;
            gap < least)
            std::tie(nearest, least) = std::pair(&track, gap);
    if (!nearest) {
        nearest = &tracks_.emplace_back();
        nearest->id = nextId_++;
    }
    nearest->tracklet = sighting.tracklet;
    nearest->unverified = false;
    return *nearest;
}

/// Averages in the face's fresh descriptors, if any, and gives the face the track's latest descriptors and name.
void TrackMemory::recognise(Track& track, Face& face) const {
    if (!face.descriptors.empty())
        track.described = face;
    if (isFitForNaming(face) && !track.unverified) {
        approach(track.mean, face.descriptors, nextWeight(track.goodFrames, tuning.framesInMean));
        track.identityIsStale = true;
    }
    if (std::exchange(track.identityIsStale, false)) {
        const auto incumbent = track.identity ? std::optional(track.identity->person) : std::nullopt;
        Naming naming =
            matcher_ && track.goodFrames > 0 ? matcher_->judge(track.mean, strictness_, incumbent) : Naming();
        // A new track may be named by its next frames, so it is too early to ask.
        if (!incumbent && track.goodFrames < tuning.framesWhileNew &&
            !(naming.identity && naming.identity->margin >= tuning.marginWhileNew))
            naming = {};
        std::tie(track.identity, track.suggestion) = std::tie(naming.identity, naming.suggestion);
    }
    face.descriptors = track.described.descriptors;
    face.chip = track.described.chip;
    face.portrait = track.described.portrait;
    face.quality = track.described.quality;
    face.isUnverified = track.unverified;
    face.identity = track.unverified ? std::nullopt : track.identity;
    face.suggestion = track.unverified ? std::nullopt : track.suggestion;
}

void TrackMemory::smooth(Track& track, Face& face, double seconds, Analyses analyses) {
    const double elapsed = std::abs(seconds - std::exchange(track.lastSeen, seconds));
    if (!track.unverified)
        track.provisional.reset();
    Estimates& estimates = track.provisional ? *track.provisional : track.estimates;
    for (const FaceAnalysis* analysis : faceAnalyses) {
        std::unique_ptr<Smoother>& smoother = estimates[analysis->id];
        if (!analyses.has(analysis->id))
            smoother.reset();
        else if (!smoother && analysis->makeSmoother)
            smoother = analysis->makeSmoother();
        if (smoother)
            smoother->update(face, elapsed);
    }
    if (face.eyes)
        face.eyes->blinks = track.blinks += face.eyes->endsBlink ? 1 : 0;
}

void TrackMemory::forget(Analysis analysis) {
    for (Track& track : tracks_) {
        track.estimates.erase(analysis);
        if (track.provisional)
            track.provisional->erase(analysis);
    }
}

void TrackMemory::skipTo(double seconds) {
    const double shift = seconds - tuning.trackMemorySeconds - lastFrame_;
    if (std::abs(seconds - lastFrame_) <= tuning.trackMemorySeconds)
        return;
    for (Track& track : tracks_)
        track.lastSeen += shift;
    lastFrame_ += shift;
}

std::vector<Face> TrackMemory::update(std::vector<Sighting> sightings, double seconds, Analyses analyses,
                                      const std::shared_ptr<const Matcher>& matcher, Strictness strictness) {
    const bool rulesChanged = matcher != matcher_ || strictness != strictness_;
    const bool recognises = analyses.has(Analysis::Recognition);
    matcher_ = matcher;
    strictness_ = strictness;
    tracks_.remove_if([&](const Track& track) { return std::abs(seconds - track.lastSeen) > tuning.recallSeconds; });
    for (Track& track : tracks_) {
        track.identityIsStale = track.identityIsStale || rulesChanged;
        // Without descriptors, the tracklet is all there is to know a returning face by.
        if (recognises && track.goodFrames > 0 &&
            std::ranges::count(sightings, track.tracklet, &Sighting::tracklet) == 0)
            track.tracklet = 0;
    }

    // Detach first, so that two faces that swap places each find their own track.
    for (const Sighting& sighting : sightings)
        verifyIdentity(sighting);
    std::vector<Face> faces;
    for (Sighting& sighting : sightings) {
        Track* known = trackOf(sighting.tracklet);
        Track& track = known ? *known : assignTrack(sighting);
        Face& face = faces.emplace_back(std::move(sighting.face));
        face.track = track.id;
        if (recognises)
            recognise(track, face);
        smooth(track, face, seconds, analyses);
    }
    lastFrame_ = seconds;
    keepNamesUnique(faces);
    return faces;
}

} // namespace mien
