#include "ui/people/gallery_service.h"

#include "ui/common/text.h"

namespace mien {

GalleryService::GalleryService(std::filesystem::path file) : watcher_(std::move(file)) {
    subscription_ = watcher_.subscribe([this](const std::shared_ptr<const GalleryState>& state) {
        const auto adopt = [this, state] {
            state_ = state;
            Q_EMIT changed();
        };
        QMetaObject::invokeMethod(this, adopt, Qt::QueuedConnection);
    });
}

void GalleryService::fail(const Error& error) {
    Q_EMIT failed(Text::of(error));
}

void GalleryService::remember(Step step) {
    constexpr std::size_t longestHistory = 20;
    history_.push_back(std::move(step));
    if (history_.size() > longestHistory)
        history_.pop_front();
    Q_EMIT historyChanged();
}

void GalleryService::edit(const QString& summary, const std::function<Gallery::Undo(Gallery&)>& change,
                          const std::function<void()>& done, Access access) {
    use(access, this, change, [this, summary, done](Gallery::Undo before) {
        remember({summary, std::move(before)});
        Q_EMIT announced(summary);
        done();
    });
}

void GalleryService::undo() {
    if (history_.empty())
        return;
    const Step step = std::move(history_.back());
    history_.pop_back();
    Q_EMIT historyChanged();
    use(
        Access::Amend, this, [step](Gallery& gallery) { return gallery.undo(step.undo); },
        [this, step](bool isUndone) {
            if (isUndone)
                Q_EMIT announced(tr("Undone: %1").arg(step.summary));
            else
                Q_EMIT failed(tr("“%1” can't be undone, since the gallery has been replaced, or another program has "
                                 "removed or merged that person.")
                                  .arg(step.summary));
        },
        // If it can't be undone yet, such as while the name is taken, it can be tried again.
        [this, step](const Error& error) {
            remember(step);
            fail(error);
        });
}

} // namespace mien
