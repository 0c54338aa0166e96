#include "ui/video/recorder.h"

#include "ui/common/text.h"

namespace mien {

Recorder::Recorder(const Feed& feed) : feed_(feed) {
    connect(&feed, &Feed::shownChanged, this, &Recorder::addFrame);
    connect(&feed, &Feed::sourceChanged, this, &Recorder::stop);
}

Recorder::~Recorder() {
    blockSignals(true);
    stop();
}

double Recorder::seconds() const {
    return take_ ? std::chrono::duration<double>(Clock::now() - take_->started).count() : 0;
}

void Recorder::start(const QString& file) {
    const auto take = take_ = std::make_shared<Take>();
    take->file = file;
    write(
        take, [take] { take->writer.emplace(take->file.toStdString(), "", VideoWriter::Effort::RealTime); }, [] {});
    addFrame();
    Q_EMIT recordingChanged();
}

void Recorder::addFrame() {
    constexpr int longestQueue = 4;
    if (!take_ || !feed_.shown() || take_->queued >= longestQueue)
        return;
    ++take_->queued;
    write(
        take_,
        [take = take_, shown = feed_.shown(), at = seconds()] {
            if (take->writer)
                take->writer->write(withOverlay(shown->pixels, shown->result.faces, shown->style), at);
        },
        [take = take_] { --take->queued; });
}

void Recorder::stop() {
    if (!take_)
        return;
    addFrame(); // a paused picture lasts until now
    const std::shared_ptr<Take> take = std::exchange(take_, nullptr);
    write(
        take,
        [take] {
            if (take->writer)
                take->writer->finish();
        },
        [this, take] {
            if (take->writer)
                Q_EMIT saved(take->file);
        });
    Q_EMIT recordingChanged();
}

void Recorder::write(const std::shared_ptr<Take>& take, const std::function<void()>& step,
                     const std::function<void()>& done) {
    const auto abandonOnFailure = [take, step] {
        try {
            step();
        } catch (...) {
            take->writer.reset();
            throw;
        }
    };
    worker_.run(this, abandonOnFailure, done, [this, take](const Error& error) {
        if (take == take_)
            stop();
        Q_EMIT failed(Text::of(error));
    });
}

} // namespace mien
