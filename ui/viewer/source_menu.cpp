#include "ui/viewer/source_menu.h"

#include "ui/common/controls.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/text.h"
#include "ui/playback/stream_dialogs.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace mien {

SourceMenu::SourceMenu(Feed& feed, QWidget* window)
    : QMenu(tr("&Source"), window), feed_(feed), modes_(addMenu(tr("Camera &Mode"))) {
    addSeparator();
    openFile_ = addAction(iconOf("open"), tr("&Open File…"), QKeySequence::Open, this, [this] {
        FileDialogs::open(parentWidget(), tr("Open a Photo or Video"), FileDialogs::mediaFilter(),
                          [this](const QString& file) { choose(file.toStdString()); });
    });
    const auto openStream = [this](const std::string& address) { choose(address); };
    addAction(tr("Open &Stream…"), Qt::CTRL | Qt::Key_L, this,
              [=, this] { StreamDialogs::askForAddress(parentWidget(), openStream); });
    connect(&feed, &Feed::failed, this, [=, this](const Error& error) {
        StreamDialogs::askForCredentials(parentWidget(), feed_.address(), error, openStream);
    });
    demo_ = checkable(addAction(tr("&Demo"), this, [this] { choose("demo"); }));

    // A new device's permissions are set a moment after it appears.
    auto* settle = new QTimer(this);
    settle->setSingleShot(true);
    settle->setInterval(700);
    connect(new QFileSystemWatcher({QString::fromStdString(cameraFolder())}, this),
            &QFileSystemWatcher::directoryChanged, settle, qOverload<>(&QTimer::start));
    connect(settle, &QTimer::timeout, this, &SourceMenu::rescan);
    connect(this, &QMenu::aboutToShow, this, &SourceMenu::rescan);
    connect(&feed, &Feed::sourceChanged, this, [this] {
        isFallback_ = isFallback_ && feed_.source();
        rebuild();
    });
    rescan();
}

void SourceMenu::choose(const std::string& address, const QString& mode) {
    feed_.open(address, mode);
    Q_EMIT chosen();
}

void SourceMenu::scan(const std::function<void()>& then) {
    const auto look = [] { return std::pair(listCameras(), unlistedCameraError()); };
    jobs_.run(look, [this, then](const auto& found) {
        passedOver_ = found.second ? Text::of(*found.second) : QString();
        if (std::exchange(cameras_, found.first) != found.first || cameraActions_.isEmpty())
            rebuild();
        then();
    });
}

void SourceMenu::rescan() {
    scan([this] {
        if (isFallback_ && !cameras_.empty())
            feed_.open(cameras_.front().id);
    });
}

void SourceMenu::openDefault(const QString& rememberedCamera, const QString& rememberedMode) {
    scan([=, this] {
        if (!feed_.address().empty() || feed_.leader())
            return; // the user was quicker
        if (const CameraDevice* camera = cameraWithId(cameras_, rememberedCamera.toStdString())) {
            feed_.open(camera->id, rememberedMode);
        } else if (!cameras_.empty()) {
            feed_.open(cameras_.front().id);
        } else {
            feed_.open("demo");
            isFallback_ = true;
            Q_EMIT fellBack(passedOver_.isEmpty()
                                ? tr("No camera was found, so this is the demo. Plug one in, or open a photo or video.")
                                : tr("This is the demo. %1").arg(passedOver_));
        }
        if (!passedOver_.isEmpty() && !isFallback_)
            Q_EMIT announced(passedOver_);
    });
}

void SourceMenu::rebuild() {
    // One of these may be the action that is being triggered.
    for (QAction* action : std::exchange(cameraActions_, {}) + modes_->actions()) {
        removeAction(action);
        modes_->removeAction(action);
        action->deleteLater();
    }
    const auto choice = [this](const QString& text, bool isCurrent, const std::string& id, const QString& mode) {
        QAction* action = checkable(new QAction(Text::literal(text), this));
        action->setChecked(isCurrent);
        connect(action, &QAction::triggered, this, [=, this] { choose(id, mode); });
        return action;
    };

    const CameraDevice* inUse = feed_.source() ? cameraWithId(cameras_, feed_.source()->cameraId) : nullptr;
    for (const CameraDevice& camera : cameras_)
        cameraActions_ << choice(QString::fromStdString(camera.name), &camera == inUse, camera.id, {});
    if (cameras_.empty()) {
        cameraActions_ << new QAction(tr("No Camera Found"), this);
        cameraActions_.last()->setEnabled(false);
    }
    insertActions(modes_->menuAction(), cameraActions_);
    demo_->setChecked(feed_.address() == "demo");

    modes_->setEnabled(inUse != nullptr);
    if (!inUse)
        return;
    modes_->addAction(choice(tr("Automatic"), feed_.cameraMode().isEmpty(), inUse->id, ""));
    std::vector<CameraMode> modes = inUse->modes;
    std::ranges::stable_sort(modes, std::greater(),
                             [](const CameraMode& mode) { return std::tuple(mode.width, mode.height, mode.fps); });
    for (const CameraMode& mode : modes) {
        const QString key = QString::fromStdString(mode.text());
        const QString text = tr("%1 × %2, %3 fps, %4")
                                 .arg(mode.width)
                                 .arg(mode.height)
                                 .arg(mode.fps)
                                 .arg(QString::fromStdString(mode.format));
        modes_->addAction(choice(text, key == feed_.cameraMode(), inUse->id, key));
    }
    Q_EMIT cameraChosen(QString::fromStdString(inUse->id), feed_.cameraMode());
}

} // namespace mien
