#pragma once

#include <functional>
#include <stop_token>

namespace mien {

/// Calls `work(index)` for each index below `count`, on one lowest-priority thread per core, so that cameras aren't
/// slowed. Blocks until done. The first exception ends the loop and is rethrown. Throws Cancelled after `stop`.
void forEachInBackground(std::size_t count, const std::stop_token& stop, const std::function<void(std::size_t)>& work);

} // namespace mien
