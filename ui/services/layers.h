#pragma once

#include "vision/analysis/analyses.h"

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

    Analyses analyses() const {
        return Analyses::all()
            .set(Analysis::Landmarks, landmarks || pose)
            .set(Analysis::Recognition, names)
            .set(Analysis::AgeGender, ageGender)
            .set(Analysis::Expression, expression)
            .set(Analysis::Eyes, eyes);
    }
    bool operator==(const Layers&) const = default;
};

} // namespace mien
