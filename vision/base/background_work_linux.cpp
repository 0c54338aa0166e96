#include "vision/base/background_work.h"

#include "vision/base/progress.h"

#include <sys/resource.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <atomic>
#include <future>

namespace mien {

void forEachInBackground(std::size_t count, const std::stop_token& stop, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto serve = [&] {
        constexpr int lowestPriority = 19;
        setpriority(PRIO_PROCESS, gettid(), lowestPriority); // on Linux, of this thread alone
        try {
            tbb::task_arena(1).execute([&] {
                for (std::size_t index = next++; index < count && !stop.stop_requested(); index = next++)
                    work(index);
            });
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> threads(std::min<std::size_t>(count, tbb::info::default_concurrency()));
    for (std::future<void>& thread : threads)
        thread = std::async(std::launch::async, serve);
    for (std::future<void>& thread : threads)
        thread.get();
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace mien
