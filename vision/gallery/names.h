#pragma once

#include "vision/base/error.h"

#include <map>
#include <optional>
#include <set>

namespace mien {

/// The form in which a name is stored and compared: Unicode NFC, without space around it.
/// Throws Error if it is empty, too long, not UTF-8, or has a control character.
std::string normalisedName(const std::string& name);

/// Finds names that differ only in case, accents or spacing, and so are probably meant for one person.
class SimilarNames {
public:
    /// All names must be normalised.
    void add(const std::string& name);
    /// Nothing if `name` itself has been added.
    std::optional<std::string> find(const std::string& name) const;
    /// Adds the name, and warns if it makes a second person beside a similar one.
    std::optional<Error> addWithWarning(const std::string& name);

private:
    std::set<std::string> names_;
    std::map<std::string, std::string> byPlainForm_;
};

} // namespace mien
