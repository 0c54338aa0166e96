#pragma once

#include "vision/base/error.h"

#include <functional>
#include <stop_token>

namespace mien {

class Cancelled : public Error {
public:
    Cancelled() : Error("Cancelled. Nothing was changed.") {}
};

/// Lets a long task report its progress and be cancelled.
struct Progress {
    std::function<void(double fraction)> onStep = {}; ///< called from any thread, one at a time
    std::stop_token stop = {};

    void report(double fraction) const {
        if (onStep)
            onStep(fraction);
    }

    /// The Progress of a step that covers the fractions `from` to `to` of the whole task.
    Progress part(double from, double to) const {
        return {[*this, from, to](double fraction) { report(from + (to - from) * fraction); }, stop};
    }

    void throwIfCancelled() const {
        if (stop.stop_requested())
            throw Cancelled();
    }
};

} // namespace mien
