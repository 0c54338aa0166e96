#pragma once

#include "vision/error.h"

#include <QObject>
#include <QPointer>
#include <QThreadPool>

#include <functional>

namespace mien {

/// Runs jobs one after another on a background thread, and hands their results back to the GUI thread.
class Worker : public QObject {
public:
    using Failed = std::function<void(const Error&)>;

    Worker() { pool_.setMaxThreadCount(1); }

    /// Waits for the jobs that were given.
    ~Worker() override { pool_.waitForDone(); }

    /// `done` gets what `work` returns, or `failed` what it throws. Neither is called once `context` is gone.
    template <typename Work, typename Done>
    void run(QObject* context, Work work, Done done, const Failed& failed = {}) {
        pool_.start([this, guard = QPointer<QObject>(context), work = std::move(work), done = std::move(done),
                     failed]() mutable {
            const auto deliver = [&](auto call) {
                QMetaObject::invokeMethod(
                    this,
                    [guard, call = std::move(call)]() mutable {
                        if (guard)
                            call();
                    },
                    Qt::QueuedConnection);
            };
            try {
                if constexpr (std::is_void_v<decltype(work())>) {
                    work();
                    deliver(done);
                } else {
                    deliver([done, result = work()]() mutable { done(std::move(result)); });
                }
            } catch (const std::exception& exception) {
                if (failed)
                    deliver([failed, error = Error::from(exception)] { failed(error); });
            }
        });
    }

private:
    QThreadPool pool_;
};

} // namespace mien
