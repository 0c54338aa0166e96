#pragma once

#include "vision/base/error.h"

#include <functional>
#include <stop_token>

namespace mien {

class Cancelled : public Error {
public:
    Cancelled() : Error("Cancelled. Nothing was changed.") {}
};

/// How long work reports, and is cancelled.
struct Progress {
    std::function<void(double fraction)> onStep = {}; ///< called from any thread, one at a time
    std::stop_token stop = {};

    void report(double fraction) const {
        if (onStep)
            onStep(fraction);
    }

    /// For a step that takes this part of the whole.
    Progress part(double from, double to) const {
        return {[*this, from, to](double fraction) { report(from + (to - from) * fraction); }, stop};
    }

    void throwIfCancelled() const {
        if (stop.stop_requested())
            throw Cancelled();
    }
};

} // namespace mien
