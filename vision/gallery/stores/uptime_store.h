#pragma once

#include "vision/gallery/gallery_file.h"

namespace mien {

/// When Mien was watching each camera. It is kept as long as visits are.
class UptimeStore {
public:
    /// How often a running Mien stores that it still is.
    static constexpr double stepSeconds = 60;

    explicit UptimeStore(const GalleryFile& file) : file_(file) {}

    /// The times within `period` at which Mien didn't watch `camera`, or with no name, any camera. They are in
    /// order, and end now. In a period without a start, they begin after the first record.
    std::vector<Period> gaps(Period period = {}, const std::string& camera = {}) const;
    /// The cameras that were watched at some time in `period`.
    std::vector<std::string> cameras(Period period = {}) const;
    void store(const Uptime& uptime);

private:
    const GalleryFile& file_;
};

} // namespace mien
