#pragma once

#include "vision/base/progress.h"

#include <QObject>

#include <deque>
#include <optional>

namespace mien {

using Failed = std::function<void(const Error&)>;

/// One owner's background work, on the pool that the whole window shares. Jobs start in order, and their results come
/// back on the thread that made this object. `cancel` drops the results that are stale.
///
/// Declare it after the members that its jobs use: destroying it cancels them, and waits for them.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// It runs that many jobs at a time.
    explicit Jobs(int width = 1);
    ~Jobs() override;

    /// Gives `done` what `work` returns, or `failed` what it throws.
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

    /// A function that any thread may call, even after this object is gone. `handler` gets copies of the arguments on
    /// this object's thread, unless `cancel` has been called since `relay` was.
    template <typename Handler>
    auto relay(Handler handler) {
        return [this, stop = token(), handler = std::move(handler)](auto... arguments) {
            const auto values = std::make_shared<std::tuple<decltype(arguments)...>>(std::move(arguments)...);
            post(this, stop, [handler, values] { std::apply(handler, std::move(*values)); });
        };
    }

    /// For work that takes long: it stops at `cancel`, and reports to `onPercent` on this object's thread.
    Progress progress(const std::function<void(int)>& onPercent);
    /// Is requested by the next `cancel`.
    std::stop_token token() const { return stop_.get_token(); }
    /// The jobs so far still run, since they may have something to close or store. Long ones heed `token`.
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
