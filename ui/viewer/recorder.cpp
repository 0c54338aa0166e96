#include "ui/viewer/recorder.h"

#include "ui/common/text.h"

namespace mien {

Recorder::Recorder(const Presenter& presenter) : presenter_(presenter) {
    connect(&presenter, &Presenter::frameChanged, this, [this] { presenter_.hasFrame() ? addFrame() : stop(); });
}

Recorder::~Recorder() {
    blockSignals(true);
    stop();
}

double Recorder::seconds() const {
    return recording_ ? std::chrono::duration<double>(Clock::now() - recording_->started).count() : 0;
}

void Recorder::start(const QString& file) {
    const auto recording = recording_ = std::make_shared<Recording>();
    recording->file = file;
    write(
        recording,
        [recording] { recording->writer.emplace(recording->file.toStdString(), "", VideoWriter::Purpose::Recording); },
        [] {});
    addFrame();
    Q_EMIT recordingChanged();
}

void Recorder::addFrame() {
    constexpr int longestQueue = 4;
    if (!recording_ || !presenter_.frame() || recording_->queued >= longestQueue)
        return;
    ++recording_->queued;
    write(
        recording_,
        [recording = recording_, frame = presenter_.frame(), at = seconds()] {
            if (recording->writer)
                recording->writer->write(withOverlay(frame->pixels, frame->result.faces, frame->style), at);
        },
        [recording = recording_] { --recording->queued; });
}

void Recorder::stop() {
    if (!recording_)
        return;
    addFrame(); // a paused picture lasts until now
    const std::shared_ptr<Recording> recording = std::exchange(recording_, nullptr);
    write(
        recording,
        [recording] {
            if (recording->writer)
                recording->writer->finish();
        },
        [this, recording] {
            if (recording->writer)
                Q_EMIT saved(recording->file);
        });
    Q_EMIT recordingChanged();
}

void Recorder::write(const std::shared_ptr<Recording>& recording, const std::function<void()>& step,
                     const std::function<void()>& done) {
    const auto abandonOnFailure = [recording, step] {
        try {
            step();
        } catch (...) {
            recording->writer.reset();
            throw;
        }
    };
    jobs_.run(abandonOnFailure, done, [this, recording](const Error& error) {
        if (recording == recording_)
            stop();
        Q_EMIT failed(Text::of(error));
    });
}

} // namespace mien
