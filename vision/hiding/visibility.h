#pragma once

#include "vision/faces/face.h"
#include "vision/hiding/cover.h"

#include <set>

namespace mien {

/// Whose faces may be seen, and how the others are hidden.
struct Visibility {
    bool hidesFaces = false;
    std::set<PersonId> keptPeople = {};
    CoverStyle style = {};

    bool shows(std::optional<PersonId> person) const { return !hidesFaces || (person && keptPeople.contains(*person)); }
    bool shows(const Face& face) const {
        return shows(face.identity && face.identity->isCertain ? std::optional(face.identity->person) : std::nullopt);
    }
    bool operator==(const Visibility&) const = default;
};

} // namespace mien
