#pragma once

#include "ui/common/worker.h"
#include "vision/gallery/gallery.h"

#include <deque>

namespace mien {

/// The window's side of the gallery. All reading and writing happens in the background, and changes that other
/// programs make are noticed within a second.
class GalleryService : public QObject {
    Q_OBJECT

public:
    struct State {
        std::vector<Person> people;
        std::shared_ptr<const Matcher> matcher;
        int visitDays = 0;
        QString trouble; ///< why the file can't be read, if it can't
    };

    explicit GalleryService(std::filesystem::path file);

    const std::filesystem::path& file() const { return file_; }
    const State& state() const { return state_; }

    /// Calls `done` with what `work(gallery)` returns. It never creates the file. A failure goes to `onFailure`,
    /// or without one to `failed`.
    template <typename Work, typename Done>
    void read(QObject* context, Work work, Done done, const Worker::Failed& onFailure = {}) {
        run(Access::Read, context, std::move(work), std::move(done), onFailure);
    }

    /// The same for a change. The state follows it.
    template <typename Work, typename Done>
    void write(QObject* context, Work work, Done done) {
        run(Access::Write, context, std::move(work), std::move(done));
        refresh();
    }

    /// Makes a change that `undo` can take back. `summary` says what was done.
    void edit(
        const QString& summary, const std::function<Gallery::Undo(Gallery&)>& change,
        const std::function<void()>& done = [] {});
    bool canUndo() const { return !history_.empty(); }
    void undo();

Q_SIGNALS:
    void changed();
    /// Comes before the `changed` in which `person` is gone.
    void merged(std::int64_t person, std::int64_t into);
    void historyChanged();
    void announced(const QString& message);
    void failed(const QString& message);

private:
    struct Step {
        QString summary;
        Gallery::Undo undo;
    };

    template <typename Work, typename Done>
    void run(Access access, QObject* context, Work work, Done done, const Worker::Failed& onFailure = {}) {
        // Opened for each job, so that a file that was created, replaced or deleted meanwhile is no special case.
        worker_.run(
            context,
            [file = file_, access, work = std::move(work)] {
                Gallery gallery(file, access);
                return work(gallery);
            },
            std::move(done), onFailure ? onFailure : [this](const Error& error) { fail(error); });
    }

    void refresh();
    void fail(const Error& error);

    std::filesystem::path file_;
    State state_;
    std::deque<Step> history_;
    int refreshesUnderWay_ = 0;
    std::optional<std::int64_t> revision_; ///< the worker's
    Worker worker_;
};

} // namespace mien
