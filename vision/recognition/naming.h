#pragma once

#include "vision/recognition/matcher.h"

namespace mien {

/// Names the faces of a still picture that can be seen well enough. A person may be in it twice, as in a mirror,
/// if both faces match strictly.
void nameFaces(std::vector<Face>& faces, const Matcher& matcher, Strictness strictness);

/// Where several faces of one picture have the same name, only the best match keeps it, and no face has it suggested.
void keepNamesUnique(std::vector<Face>& faces);

struct Comparison {
    bool samePerson;
    float distance; ///< Euclidean, by the primary model
    float margin;
};

/// Decides one pair of faces, as a gallery of one of them would.
Comparison compareFaces(const Descriptors& a, const Descriptors& b, Strictness strictness);

} // namespace mien
