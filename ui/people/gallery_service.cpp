#include "ui/people/gallery_service.h"

#include "ui/common/text.h"

#include <QTimer>

namespace mien {

GalleryService::GalleryService(std::filesystem::path file) : file_(std::move(file)) {
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, [this] {
        if (refreshesUnderWay_ == 0)
            refresh();
    });
    timer->start(700);
    refresh();
}

void GalleryService::refresh() {
    const auto load = [this]() -> std::optional<State> {
        try {
            const Gallery gallery(file_, Access::Read);
            const std::int64_t revision = gallery.revision();
            if (std::exchange(revision_, revision) == revision)
                return std::nullopt;
            return State{gallery.people(), gallery.matcher(), gallery.visitDays(), {}};
        } catch (const std::exception& exception) {
            revision_.reset();
            return State{{}, {}, 0, Text::of(Error::from(exception))};
        }
    };
    ++refreshesUnderWay_;
    worker_.run(this, load, [this](std::optional<State> state) {
        --refreshesUnderWay_;
        if (!state || (!state->trouble.isEmpty() && state->trouble == state_.trouble))
            return;
        state_ = std::move(*state);
        Q_EMIT changed();
    });
}

void GalleryService::fail(const Error& error) {
    Q_EMIT failed(Text::of(error));
}

void GalleryService::edit(const QString& summary, const std::function<Gallery::Undo(Gallery&)>& change,
                          const std::function<void()>& done) {
    constexpr std::size_t longestHistory = 20;
    write(this, change, [this, summary, done](Gallery::Undo before) {
        done();
        history_.push_back({summary, std::move(before)});
        if (history_.size() > longestHistory)
            history_.pop_front();
        Q_EMIT historyChanged();
        Q_EMIT announced(summary);
    });
}

void GalleryService::undo() {
    if (history_.empty())
        return;
    const Step step = std::move(history_.back());
    history_.pop_back();
    Q_EMIT historyChanged();
    // If it can't be undone yet, such as while the name is taken, it can be tried again.
    const auto putBack = [this, step](const Error& error) {
        history_.push_back(step);
        Q_EMIT historyChanged();
        fail(error);
    };
    worker_.run(
        this, [file = file_, step] { return Gallery(file, Access::Write).undo(step.undo); },
        [this, step](bool isUndone) {
            if (isUndone)
                Q_EMIT announced(tr("Undone: %1").arg(step.summary));
            else
                Q_EMIT failed(tr("“%1” can't be undone, since another program has removed or merged that person.")
                                  .arg(step.summary));
        },
        putBack);
    refresh();
}

} // namespace mien
