#include "ui/viewer/camera_sender.h"

#include "ui/common/text.h"

namespace mien {

CameraSender::CameraSender(const Presenter& presenter) : presenter_(presenter) {
    connect(&presenter, &Presenter::frameChanged, this, [this] { presenter_.hasFrame() ? send() : stop(); });
}

void CameraSender::start() {
    camera_ = std::make_shared<Camera>();
    send();
    Q_EMIT sendingChanged();
}

void CameraSender::stop() {
    if (!camera_)
        return;
    // Queued with the writes, so that the device is free before any later start.
    jobs_.run([camera = std::exchange(camera_, nullptr)] { camera->reset(); }, [] {});
    Q_EMIT sendingChanged();
}

void CameraSender::setDrawsOverlay(bool draws) {
    drawsOverlay_ = draws;
    send();
}

void CameraSender::send() {
    isBehind_ = isBusy_;
    if (isBusy_ || !camera_ || !presenter_.frame())
        return;
    isBusy_ = true;
    const auto write = [camera = camera_, frame = presenter_.frame(), drawsOverlay = drawsOverlay_] {
        const bool opens = !camera->has_value();
        VirtualCamera& device = opens ? camera->emplace() : camera->value();
        // Others see a caller unmirrored, and the call's program mirrors its own preview.
        OverlayStyle style = frame->style;
        style.mirrored = false;
        device.write(drawsOverlay ? withOverlay(frame->pixels, frame->result.faces, style) : frame->pixels);
        return opens ? std::optional(std::pair(device.name(), device.isOnlyInPipeWire())) : std::nullopt;
    };
    const auto goOn = [this] {
        isBusy_ = false;
        if (isBehind_)
            send();
    };
    jobs_.run(
        write,
        [this, goOn](const std::optional<std::pair<std::string, bool>>& opened) {
            if (opened)
                Q_EMIT started(QString::fromStdString(opened->first), opened->second);
            goOn();
        },
        [this, goOn, camera = camera_](const Error& error) {
            if (camera == camera_)
                stop();
            Q_EMIT failed(Text::of(error));
            goOn();
        });
}

} // namespace mien
