#pragma once

#include <functional>
#include <stop_token>

namespace mien {

/// Calls `work(index)` for each index below `count`, on a thread for each core that gives way to all others, such as a
/// camera's. The first exception ends the loop and is thrown on. Throws Cancelled after `stop`.
void forEachInBackground(std::size_t count, const std::stop_token& stop, const std::function<void(std::size_t)>& work);

} // namespace mien
