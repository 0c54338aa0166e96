#pragma once

#include "vision/analysis/settings.h"
#include "vision/hiding/visibility.h"

#include <QObject>

namespace mien {

/// What is drawn over the picture. An analysis whose layer is off is not run.
struct Layers {
    bool boxes = true;
    bool landmarks = true;
    bool pose = false;
    bool names = true;
    bool ageGender = true;
    bool expression = true;
    bool eyes = true;
    bool mesh = false; ///< with the movements

    Analyses analyses() const {
        return Analyses::forStudy()
            .set(Analysis::Landmarks, landmarks || pose)
            .set(Analysis::Recognition, names)
            .set(Analysis::AgeGender, ageGender)
            .set(Analysis::Expression, expression)
            .set(Analysis::Eyes, eyes)
            .set(Analysis::Mesh, mesh);
    }
    bool operator==(const Layers&) const = default;
};

/// What the user has chosen to see. Every source of the window follows it.
class ViewSettings : public QObject {
    Q_OBJECT

public:
    const Layers& layers() const { return layers_; }
    bool mirrorsCameras() const { return mirrorsCameras_; }
    const Visibility& visibility() const { return visibility_; }
    bool isEnrolling() const { return isEnrolling_; }

    /// The caller adds the matcher.
    AnalysisSettings analysis() const {
        // Identities are checked on every frame, so that a stranger is never left visible under a kept name.
        const bool keepsSomeone = visibility_.hidesFaces && !visibility_.keptPeople.empty();
        return {.analyses = layers_.analyses().set(Analysis::Eyes, layers_.eyes || isEnrolling_),
                .detector = detector_,
                .minFace = minFace_,
                .describesEveryFrame = isEnrolling_ || keepsSomeone,
                .forHiding = visibility_.hidesFaces,
                .strictness = strictness_};
    }

    void setLayers(const Layers& layers) { set(layers_, layers); }
    void setMirrorsCameras(bool on) { set(mirrorsCameras_, on); }
    void setStrictness(Strictness strictness) { set(strictness_, strictness); }
    void setDetector(const std::string& name) { set(detector_, name); }
    void setMinFace(int pixels) { set(minFace_, pixels); }
    void setHidesFaces(bool on) { set(visibility_.hidesFaces, on); }
    void setCoverStyle(const CoverStyle& style) { set(visibility_.style, style); }

    /// The people whom the user has chosen to keep visible, in any gallery.
    const std::set<PersonId>& chosenPeople() const { return chosenPeople_; }
    /// Takes effect at the next `keepOnly`.
    void restoreChosenPeople(const std::set<PersonId>& people) { chosenPeople_ = people; }
    void setKept(PersonId person, bool kept) {
        const auto apply = [=](std::set<PersonId>& people) {
            return kept ? people.insert(person).second : people.erase(person) > 0;
        };
        apply(chosenPeople_);
        if (apply(visibility_.keptPeople))
            Q_EMIT changed();
    }
    void keepOnly(const std::function<bool(PersonId)>& isEnrolled) {
        std::set<PersonId> kept;
        std::ranges::copy_if(chosenPeople_, std::inserter(kept, kept.end()), isEnrolled);
        set(visibility_.keptPeople, kept);
    }

    /// While enrolling, every frame computes each face's descriptors and eyes.
    void setEnrolling(bool on) { set(isEnrolling_, on); }

Q_SIGNALS:
    void changed();

private:
    template <typename Value>
    void set(Value& member, const Value& value) {
        if (std::exchange(member, value) != value)
            Q_EMIT changed();
    }

    Layers layers_;
    bool mirrorsCameras_ = true;
    Strictness strictness_ = Strictness::Balanced;
    std::string detector_;
    int minFace_ = 0;
    Visibility visibility_;
    std::set<PersonId> chosenPeople_;
    bool isEnrolling_ = false;
};

} // namespace mien
