#include "ui/common/jobs.h"

#include <QThreadPool>

#include <condition_variable>
#include <mutex>

namespace mien {
namespace {

// Shared by all instances, so that a relay can safely find out that its Jobs has been destroyed.
std::mutex jobsMutex;
std::condition_variable workerEnded;

/// Jobs block on cameras, disks and locks, so the pool is large. It creates threads only on demand.
QThreadPool& sharedPool() {
    static QThreadPool pool;
    pool.setMaxThreadCount(256);
    return pool;
}

} // namespace

Jobs::Jobs(int width) : width_(width) {
    connect(this, &Jobs::posted, this, &Jobs::deliver, Qt::QueuedConnection);
}

Jobs::~Jobs() {
    cancel();
    wait();
}

void Jobs::cancel() {
    std::exchange(stop_, {}).request_stop();
    std::deque<std::function<void()>> stale; // destroyed outside the lock
    const std::lock_guard lock(jobsMutex);
    stale.swap(results_);
}

void Jobs::wait() {
    std::unique_lock lock(jobsMutex);
    workerEnded.wait(lock, [this] { return workers_ == 0; });
}

Progress Jobs::progress(const std::function<void(int)>& onPercent) {
    const auto report = [tell = relay(onPercent), last = std::make_shared<int>(-1)](double fraction) {
        if (const int percent = qRound(100 * fraction); std::exchange(*last, percent) != percent)
            tell(percent);
    };
    return {report, token()};
}

void Jobs::start(std::function<void()> job) {
    const std::lock_guard lock(jobsMutex);
    waiting_.push_back(std::move(job));
    if (workers_ < width_) {
        ++workers_;
        sharedPool().start([this] { serve(); });
    }
}

void Jobs::serve() {
    std::unique_lock lock(jobsMutex);
    while (!waiting_.empty()) {
        std::function<void()> job = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        std::exchange(job, nullptr)();
        lock.lock();
    }
    --workers_;
    workerEnded.notify_all();
}

void Jobs::post(Jobs* jobs, const std::stop_token& stop, std::function<void()> action) {
    const std::lock_guard lock(jobsMutex);
    if (stop.stop_requested())
        return;
    jobs->results_.push_back(std::move(action));
    Q_EMIT jobs->posted(QPrivateSignal());
}

/// Delivers one result for each signal, since a handler may cancel the rest or destroy this object.
void Jobs::deliver() {
    std::unique_lock lock(jobsMutex);
    if (results_.empty())
        return;
    const std::function<void()> action = std::move(results_.front());
    results_.pop_front();
    lock.unlock();
    action();
}

} // namespace mien
