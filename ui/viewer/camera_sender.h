#pragma once

#include "ui/playback/presenter.h"
#include "vision/media/cameras/virtual_camera.h"

namespace mien {

/// Sends the presenter's frames, already redacted, to a virtual camera. Sending stops when the source changes, so that
/// opening a photo doesn't show it in a call.
class CameraSender : public QObject {
    Q_OBJECT

public:
    explicit CameraSender(const Presenter& presenter);

    bool isSending() const { return camera_ != nullptr; }
    void start();
    void stop();
    void setDrawsOverlay(bool draws);

Q_SIGNALS:
    void sendingChanged();
    void started(const QString& camera, bool isOnlyInPipeWire);
    void failed(const QString& message);

private:
    using Camera = std::optional<VirtualCamera>; ///< opened and used only by the worker

    void send();

    const Presenter& presenter_;
    std::shared_ptr<Camera> camera_;
    bool drawsOverlay_ = false;
    bool isBusy_ = false;
    bool isBehind_ = false;
    Jobs jobs_;
};

} // namespace mien
