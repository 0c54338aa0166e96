#pragma once

#include "ui/common/jobs.h"
#include "vision/gallery/gallery_watcher.h"

#include <QPointer>

namespace mien {

class Analyzer;
class PhotoIndex;

/// The window's access to the gallery: runs `GalleryWatcher` calls in the background, and keeps the undo history.
class GalleryService : public QObject {
    Q_OBJECT

public:
    explicit GalleryService(std::filesystem::path file);

    GalleryWatcher& watcher() { return watcher_; }
    const std::filesystem::path& file() const { return watcher_.file(); }
    /// As of the last `changed`.
    const GalleryState& state() const { return *state_; }

    /// Calls `done` with the result of `work(gallery)`. A failure goes to `onFailure`, or by default to `failed`.
    /// Neither callback runs once `context` is destroyed.
    template <typename Work, typename Done>
    void use(Access access, QObject* context, Work work, Done done, const Failed& onFailure = {}) {
        const auto whileAlive = [alive = QPointer(context)](auto handler) {
            return [alive, handler](auto... results) { alive ? handler(std::move(results)...) : void(); };
        };
        jobs_.run([this, access, work = std::move(work)] { return watcher_.use(access, work); },
                  whileAlive(std::move(done)), whileAlive(onFailure ? onFailure : reportFailure()));
    }

    /// What `undo` can take back.
    struct Step {
        QString summary;                          ///< what was done
        std::optional<GalleryChange> change = {}; ///< to the gallery, if any
        std::function<void()> undoRest = [] {};   ///< undoes the rest, after `change` has been undone
    };

    /// Makes a change that `undo` can take back.
    void edit(
        const QString& summary, const std::function<GalleryChange(Gallery&)>& change,
        const std::function<void()>& done = [] {}, Access access = Access::Amend);
    /// Also erases the person's faces from the remembered folders and the open folder.
    void remove(const Person& person);
    void setOpenIndex(const std::shared_ptr<PhotoIndex>& index) { openIndex_ = index; }
    /// Announces a step that has been made, and adds it to the history.
    void record(Step step);
    void dropStepsWithoutChange();
    bool canUndo() const { return !history_.empty(); }
    void undo();
    /// Starts computing, in the background, the descriptors that older samples lack.
    void keepUpgraded(const std::shared_ptr<const Analyzer>& analyzer);

Q_SIGNALS:
    void changed();
    void historyChanged();
    void undone();
    /// A removal has erased faces from folders, or its undo has brought them back.
    void facesChanged();
    /// This or another process has erased a person. Emitted before `changed`.
    void erased(const mien::ErasedPerson& person);
    /// The user has removed a person in this window.
    void removed(const QString& name);
    void announced(const QString& message);
    void failed(const QString& message);

private:
    void remember(Step step);
    Failed reportFailure();
    void adopt(const std::shared_ptr<const GalleryState>& state);

    GalleryWatcher watcher_;
    std::shared_ptr<const GalleryState> state_ = watcher_.state();
    Subscription subscription_;
    std::deque<Step> history_;
    std::weak_ptr<PhotoIndex> openIndex_;
    std::shared_ptr<const GalleryState> lastReadable_ = state_;
    std::set<PersonId> removedHere_;
    std::shared_ptr<const Analyzer> upgradingWith_;
    std::jthread upgrading_;
    Jobs jobs_;
};

} // namespace mien
