#include "vision/gallery/enrolment/guided_enrolment.h"

#include "vision/base/error.h"
#include "vision/faces/quality.h"

namespace mien {
namespace {

/// An index into the views. Pitch counts from the frontal view's, since cameras sit above or below the eyes.
std::size_t viewOf(const Pose& pose, const std::optional<Face>& frontal) {
    constexpr float turn = 9;
    constexpr float nod = 5;
    if (std::abs(pose.yaw) > turn)
        return pose.yaw > 0 ? 1 : 2; // the picture's right is their left
    const float pitch = frontal ? pose.pitch - frontal->pose.pitch : 0;
    return pitch > nod ? 3 : pitch < -nod ? 4 : 0;
}

Prompt remedyFor(Flaw flaw) {
    switch (flaw) {
    case Flaw::TooSmall:
        return Prompt::ComeCloser;
    case Flaw::TooDark:
        return Prompt::MoreLight;
    case Flaw::TooBright:
        return Prompt::LessLight;
    case Flaw::Blurred:
        return Prompt::HoldStill;
    default:
        return Prompt::LookAhead;
    }
}

} // namespace

const char* wordsFor(Prompt prompt) {
    constexpr std::array words{translatable("Show your face to the camera"),
                               translatable("One person at a time, please"),
                               translatable("Come closer"),
                               translatable("Too dark: face a light"),
                               translatable("Too bright: turn away from the light"),
                               translatable("Hold still for a moment"),
                               translatable("Open your eyes"),
                               translatable("Look straight at the camera"),
                               translatable("Turn a little to your left"),
                               translatable("Turn a little to your right"),
                               translatable("Lift your chin a little"),
                               translatable("Lower your chin a little"),
                               translatable("Done")};
    return words.at(static_cast<std::size_t>(prompt));
}

const Face* GuidedEnrolment::subjectAmong(const std::vector<Face>& faces) {
    const std::vector<Face> kept = views();
    for (const Face& face : faces) {
        if (face.descriptors.empty())
            continue;
        const bool sameTrack = track_ ? face.track == track_ : faces.size() == 1;
        // A track is only a hint: nobody else's face may end up under this name.
        if (kept.empty() ? sameTrack
                         : separation(face.descriptors, kept.front().descriptors) < (sameTrack ? 1.22F : 0.89F))
            return &face;
    }
    return nullptr;
}

Prompt GuidedEnrolment::nextView() const {
    const auto missing = std::find(views_.begin(), views_.end(), std::nullopt) - views_.begin();
    return static_cast<Prompt>(static_cast<int>(Prompt::LookAhead) + missing);
}

Prompt GuidedEnrolment::consider(const Face& face, double seconds) {
    constexpr double blinkSeconds = 0.7;
    if (const Flaw flaw = flawForEnrolling(face); flaw != Flaw::None)
        return remedyFor(flaw);
    track_ = face.track;
    const auto rank = [](const Face& one) { return std::pair(!one.eyes || one.eyes->areOpen, one.quality.sharpness); };
    shutSince_ = rank(face).first ? std::nullopt : std::optional(shutSince_.value_or(seconds));
    if (shutSince_ && seconds - *shutSince_ < shutEyesSeconds)
        return seconds - *shutSince_ < blinkSeconds ? nextView() : Prompt::OpenEyes;
    std::optional<Face>& kept = views_.at(viewOf(face.pose, views_[0]));
    if (!kept || rank(face) > rank(*kept))
        kept = face;
    return nextView();
}

Prompt GuidedEnrolment::add(const std::vector<Face>& faces, double seconds) {
    if (fractionDone_ >= 1)
        return Prompt::Done;
    const Face* subject = subjectAmong(faces);
    const Prompt prompt = subject                       ? consider(*subject, seconds)
                          : !track_ && faces.size() > 1 ? Prompt::OnePersonOnly
                                                        : Prompt::ShowFace;
    if (const std::size_t count = views().size(); count > 0) {
        started_ = std::min(started_.value_or(seconds), seconds);
        fractionDone_ = std::max({fractionDone_, (seconds - *started_) / patienceSeconds,
                                  static_cast<double>(count) / static_cast<double>(views_.size())});
    }
    return fractionDone_ >= 1 ? Prompt::Done : prompt;
}

std::vector<Face> GuidedEnrolment::views() const {
    std::vector<Face> faces;
    for (const std::optional<Face>& view : views_)
        if (view)
            faces.push_back(*view);
    return faces;
}

} // namespace mien
