#pragma once

#include "vision/base/progress.h"

#include <QObject>

#include <deque>
#include <optional>

namespace mien {

using Failed = std::function<void(const Error&)>;

/// One owner's background work, on a shared thread pool. Jobs start in order, and their results are delivered on the
/// thread that created this object. `cancel` drops results that have not been delivered yet.
///
/// Declare it after the members that its jobs use: the destructor cancels the jobs and waits for them.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// `width` is the number of jobs that may run at once.
    explicit Jobs(int width = 1);
    ~Jobs() override;

    /// Returns a function that any thread may call, even after this object is destroyed. Each call runs `handler` on
    /// this object's thread with copies of the arguments, until the next `cancel`.
    template <typename Handler>
    auto relay(Handler handler) {
        return [this, stop = token(), handler = std::move(handler)](auto... arguments) {
            const auto values = std::make_shared<std::tuple<decltype(arguments)...>>(std::move(arguments)...);
            post(this, stop, [handler, values] { std::apply(handler, std::move(*values)); });
        };
    }

    /// Passes the result of `work` to `done`, or its exception to `failed`.
    template <typename Work, typename Done>
    void run(Work work, Done done, const Failed& failed = {}) {
        start([work = std::move(work), finish = relay(std::move(done)),
               fail = failed ? relay(failed) : Failed()]() mutable {
            try {
                if constexpr (std::is_void_v<decltype(work())>) {
                    work();
                    finish();
                } else {
                    finish(work());
                }
            } catch (const std::exception& exception) {
                if (fail)
                    fail(Error::from(exception));
            }
        });
    }

    /// A `Progress` that `cancel` stops, and that calls `onPercent` on this object's thread.
    Progress progress(const std::function<void(int)>& onPercent);
    /// The next `cancel` requests a stop on this token.
    std::stop_token token() const { return stop_.get_token(); }
    /// Queued jobs still run, since they may have something to close or store. Long jobs should check `token`.
    void cancel();
    void wait();

Q_SIGNALS:
    void posted(QPrivateSignal);

private:
    void start(std::function<void()> job);
    void serve();
    static void post(Jobs* jobs, const std::stop_token& stop, std::function<void()> action);
    void deliver();

    const int width_;
    std::stop_source stop_;
    int workers_ = 0;
    std::deque<std::function<void()>> waiting_;
    std::deque<std::function<void()>> results_;
};

} // namespace mien
