#pragma once

#include "vision/base/progress.h"

#include <QFutureWatcher>
#include <QtConcurrentRun>

namespace mien {

using Failed = std::function<void(const Error&)>;

/// Runs its jobs one after another. Destroying it waits for them.
class SerialPool : public QThreadPool {
public:
    SerialPool() { setMaxThreadCount(1); }
};

/// Gives `done` the future's result, or `failed` what it threw, on the thread of `context`. Neither is called once that
/// is gone, which Qt 6.4's `QFuture::then` doesn't promise.
template <typename Result, typename Done>
QFutureWatcher<Result>* whenFinished(QFuture<Result> future, QObject* context, Done done, const Failed& failed = {}) {
    auto* watcher = new QFutureWatcher<Result>(context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, context, [=]() mutable {
        watcher->deleteLater();
        try {
            future.waitForFinished();
        } catch (const QUnhandledException& thrown) {
            return failed ? failed(Error::from(thrown.exception())) : void();
        }
        if constexpr (std::is_void_v<Result>)
            done();
        else
            done(future.takeResult());
    });
    watcher->setFuture(future);
    return watcher;
}

/// Reports to the promise's watchers, in percent.
template <typename Result>
Progress progressOf(QPromise<Result>& promise, std::stop_token stop) {
    promise.setProgressRange(0, 100);
    return {[&promise](double fraction) { promise.setProgressValue(qRound(100 * fraction)); }, std::move(stop)};
}

template <typename Work, typename Done>
void runInBackground(QThreadPool& pool, QObject* context, Work work, Done done, const Failed& failed = {}) {
    whenFinished(QtConcurrent::run(&pool, std::move(work)), context, std::move(done), failed);
}

} // namespace mien
