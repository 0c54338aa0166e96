#pragma once

#include "ui/playback/feed.h"
#include "vision/media/cameras/camera_devices.h"

#include <QMenu>

namespace mien {

/// Picks the source: the cameras with their modes, a file, a stream or the demo. It follows plugging and unplugging.
class SourceMenu : public QMenu {
    Q_OBJECT

public:
    SourceMenu(Feed& feed, QWidget* window);

    QAction* openFileAction() const { return openFile_; }

    /// Opens the remembered camera if it is there, else the first camera, else the demo.
    void openDefault(const QString& rememberedCamera, const QString& rememberedMode);

    /// Looks for cameras again, in the background.
    void rescan();

Q_SIGNALS:
    /// The user has picked a source.
    void chosen();
    /// Why the demo is playing in place of a camera.
    void fellBack(const QString& reason);
    void announced(const QString& message);
    void cameraChosen(const QString& id, const QString& mode);

private:
    void choose(const std::string& address, const QString& mode = {});
    void scan(const std::function<void()>& then);
    void rebuild();

    Feed& feed_;
    std::vector<CameraDevice> cameras_;
    QString passedOver_; ///< why a camera was skipped
    QList<QAction*> cameraActions_;
    QMenu* modes_;
    QAction* openFile_;
    QAction* demo_;
    bool isFallback_ = false;
    Jobs jobs_;
};

} // namespace mien
