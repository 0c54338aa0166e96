#include "ui/services/gallery_service.h"

#include "ui/common/text.h"
#include "vision/gallery/enrolment/sample_upgrade.h"
#include "vision/library/erasure.h"

namespace mien {

GalleryService::GalleryService(std::filesystem::path file) : watcher_(std::move(file)) {
    subscription_ =
        watcher_.subscribe(jobs_.relay([this](const std::shared_ptr<const GalleryState>& state) { adopt(state); }));
    jobs_.run([file = this->file()] { return finishErasures(file); },
              [this](const std::vector<Error>& failures) {
                  if (!failures.empty())
                      Q_EMIT failed(Text::of(failures));
                  Q_EMIT facesChanged();
              });
}

void GalleryService::adopt(const std::shared_ptr<const GalleryState>& state) {
    state_ = state;
    const auto before = state->trouble ? state : std::exchange(lastReadable_, state);
    for (const ErasedPerson& person : erasedBetween(before, *state)) {
        Q_EMIT erased(person);
        // Another process can't erase from an index that is only in memory, and the user may yet store that index.
        const std::shared_ptr<PhotoIndex> open = openIndex_.lock();
        if (removedHere_.erase(person.id) > 0 || !open)
            continue;
        const auto erase = [open, person] {
            if (!eraseFrom(*open, person).empty())
                open->rewriteWithout(person.id);
        };
        jobs_.run(
            erase, [this] { Q_EMIT facesChanged(); }, reportFailure());
    }
    Q_EMIT changed();
}

void GalleryService::keepUpgraded(const std::shared_ptr<const Analyzer>& analyzer) {
    if (!upgradingWith_)
        upgrading_ = keepSamplesUpgraded(*(upgradingWith_ = analyzer), watcher_);
}

Failed GalleryService::reportFailure() {
    return [this](const Error& error) { Q_EMIT failed(Text::of(error)); };
}

void GalleryService::remember(Step step) {
    constexpr std::size_t longestHistory = 20;
    history_.push_back(std::move(step));
    if (history_.size() > longestHistory)
        history_.pop_front();
    Q_EMIT historyChanged();
}

void GalleryService::edit(const QString& summary, const std::function<GalleryChange(Gallery&)>& change,
                          const std::function<void()>& done, Access access) {
    use(access, this, change, [this, summary, done](GalleryChange before) {
        record({summary, std::move(before)});
        done();
    });
}

void GalleryService::remove(const Person& person) {
    // On a separate connection, so that visits can be stored while large indexes are searched.
    const auto erase = [this, id = person.id, open = openIndex_.lock()] {
        Gallery gallery(file(), Access::Amend, optionsForErasing());
        auto erasure = std::make_shared<const Erasure>(erasePerson(id, gallery, open));
        watcher_.refresh();
        return erasure;
    };
    const auto done = [this, person](const std::shared_ptr<const Erasure>& erasure) {
        const auto restore = [this, erasure] {
            jobs_.run([erasure] { erasure->restoreFaces(); }, [this] { Q_EMIT facesChanged(); }, reportFailure());
        };
        const QString name = QString::fromStdString(person.name);
        const std::size_t faces = erasure->countFaces();
        record({faces == 0 ? tr("Removed %1").arg(name)
                           : tr("Removed %1, and %2 found in photos").arg(name, Text::faces(faces)),
                erasure->change, restore});
        Q_EMIT facesChanged();
        Q_EMIT removed(name);
        if (!erasure->failures.empty())
            Q_EMIT failed(Text::of(erasure->failures));
    };
    removedHere_.insert(person.id);
    jobs_.run(erase, done, [this, person](const Error& error) {
        removedHere_.erase(person.id);
        Q_EMIT failed(Text::of(error));
    });
}

void GalleryService::record(Step step) {
    Q_EMIT announced(step.summary);
    remember(std::move(step));
}

void GalleryService::dropStepsWithoutChange() {
    std::erase_if(history_, [](const Step& step) { return !step.change; });
    Q_EMIT historyChanged();
}

void GalleryService::undo() {
    if (history_.empty())
        return;
    const Step step = std::move(history_.back());
    history_.pop_back();
    Q_EMIT historyChanged();
    use(
        step.change ? Access::Amend : Access::Read, this,
        [change = step.change](Gallery& gallery) { return !change || gallery.undo(*change); },
        [this, step](bool isUndone) {
            if (!isUndone) {
                Q_EMIT failed(tr("“%1” can't be undone, since the gallery has been replaced, or another program has "
                                 "removed or merged that person.")
                                  .arg(step.summary));
                return;
            }
            step.undoRest();
            Q_EMIT undone();
            Q_EMIT announced(tr("Undone: %1").arg(step.summary));
        },
        // A failed undo, such as of a rename whose old name is taken, can be tried again.
        [this, step](const Error& error) {
            remember(step);
            Q_EMIT failed(Text::of(error));
        });
}

} // namespace mien
