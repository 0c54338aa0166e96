#include "ui/video/source_menu.h"

#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/text.h"

#include <QFileSystemWatcher>
#include <QInputDialog>
#include <QTimer>

namespace mien {
namespace {

QString idOf(const CameraDevice& camera) {
    return QString::fromStdString(camera.id);
}

} // namespace

SourceMenu::SourceMenu(Feed& feed, QWidget* window)
    : QMenu(tr("&Source"), window), feed_(feed), modes_(addMenu(tr("Camera &Mode"))) {
    addSeparator();
    openFile_ = addAction(iconOf("open"), tr("&Open File…"), QKeySequence::Open, this, [this] {
        FileDialogs::open(parentWidget(), tr("Open a Photo or Video"), FileDialogs::mediaFilter(),
                          [this](const QString& file) { feed_.open(file); });
    });
    addAction(tr("Open &Stream…"), Qt::CTRL | Qt::Key_L, this, &SourceMenu::askForStream);
    demo_ = addAction(tr("&Demo"), this, [this] { feed_.open("demo"); });
    demo_->setCheckable(true);

    // A new device's permissions are set a moment after it appears.
    auto* settle = new QTimer(this);
    settle->setSingleShot(true);
    settle->setInterval(700);
    connect(new QFileSystemWatcher({QString::fromStdString(cameraFolder())}, this),
            &QFileSystemWatcher::directoryChanged, settle, qOverload<>(&QTimer::start));
    connect(settle, &QTimer::timeout, this, &SourceMenu::rescan);
    connect(this, &QMenu::aboutToShow, this, &SourceMenu::rescan);
    connect(&feed, &Feed::sourceChanged, this, [this] {
        if (!feed_.source() && std::exchange(isFallback_, false))
            Q_EMIT fallbackChanged(false);
        rebuild();
    });
    rescan();
}

void SourceMenu::scan(const std::function<void()>& then) {
    runInBackground(pool_, this, listCameras, [this, then](const std::vector<CameraDevice>& found) {
        if (std::exchange(cameras_, found) != found || cameraActions_.isEmpty())
            rebuild();
        then();
    });
}

void SourceMenu::rescan() {
    scan([this] {
        if (isFallback_ && !cameras_.empty())
            feed_.open(idOf(cameras_.front()));
    });
}

void SourceMenu::openDefault(const QString& rememberedCamera, const QString& rememberedMode) {
    scan([=, this] {
        if (!feed_.address().isEmpty())
            return; // the user was quicker
        if (const CameraDevice* camera = cameraWithId(cameras_, rememberedCamera.toStdString())) {
            feed_.open(idOf(*camera), rememberedMode);
        } else if (!cameras_.empty()) {
            feed_.open(idOf(cameras_.front()));
        } else {
            feed_.open("demo");
            isFallback_ = true;
            Q_EMIT fallbackChanged(true);
        }
    });
}

const CameraDevice* SourceMenu::cameraInUse() const {
    return feed_.source() ? cameraWithId(cameras_, feed_.source()->cameraId) : nullptr;
}

void SourceMenu::rebuild() {
    // One of these may be the action that is being triggered.
    for (QAction* action : std::exchange(cameraActions_, {}) + modes_->actions()) {
        removeAction(action);
        modes_->removeAction(action);
        action->deleteLater();
    }
    const auto choice = [this](const QString& text, bool isCurrent, const QString& id, const QString& mode) {
        auto* action = new QAction(Text::literal(text), this);
        action->setCheckable(true);
        action->setChecked(isCurrent);
        connect(action, &QAction::triggered, this, [=, this] { feed_.open(id, mode); });
        return action;
    };

    const CameraDevice* inUse = cameraInUse();
    for (const CameraDevice& camera : cameras_)
        cameraActions_ << choice(QString::fromStdString(camera.name), &camera == inUse, idOf(camera), {});
    if (cameras_.empty()) {
        cameraActions_ << new QAction(tr("No Camera Found"), this);
        cameraActions_.last()->setEnabled(false);
    }
    insertActions(modes_->menuAction(), cameraActions_);
    demo_->setChecked(feed_.address() == "demo");

    modes_->setEnabled(inUse != nullptr);
    if (!inUse)
        return;
    modes_->addAction(choice(tr("Automatic"), feed_.cameraMode().isEmpty(), idOf(*inUse), {}));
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
        modes_->addAction(choice(text, key == feed_.cameraMode(), idOf(*inUse), key));
    }
    Q_EMIT cameraChosen(idOf(*inUse), feed_.cameraMode());
}

void SourceMenu::askForStream() {
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Open Stream"));
    dialog->setLabelText(
        tr("The RTSP or HTTP address, such as rtsp://user:password@camera.local/live.\nIt is not remembered."));
    dialog->setOkButtonText(tr("Open"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
        if (const QString url = text.trimmed(); !url.isEmpty())
            feed_.open(url.contains("://") ? url : "rtsp://" + url);
    });
    dialog->open();
}

} // namespace mien
