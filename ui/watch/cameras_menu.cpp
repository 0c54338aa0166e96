#include "ui/watch/cameras_menu.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/playback/stream_dialogs.h"
#include "ui/watch/save_camera_dialog.h"

namespace mien {

CamerasMenu::CamerasMenu(CameraWall& wall, Feed& shown, QWidget* window)
    : QMenu(tr("&Cameras"), window),
      grid(checkable(addAction(iconOf("grid"), tr("&All Cameras"), Qt::CTRL | Qt::Key_G))), wall_(wall), shown_(shown),
      listEnd_(addSeparator()), save_(addAction(tr("&Save This Camera…"), this, [this] { askToSave(false); })),
      forget_(new QMenu(tr("&Forget"), this)) {
    grid->setObjectName("grid");
    save_->setObjectName("saveCamera");
    addAction(tr("Add a S&tream…"), this, [this] { askToSave(true); })->setObjectName("addCamera");
    addMenu(forget_);

    connect(grid, &QAction::toggled, this, [this](bool isOn) {
        if (isOn)
            showAny();
    });
    connect(&wall, &CameraWall::changed, this, &CamerasMenu::rebuild);
    connect(&shown, &Feed::sourceChanged, this, &CamerasMenu::showState);
    connect(&wall, &CameraWall::failed, this,
            [this](const std::string& name, const std::string& address, const Error& error) {
                const auto reconnect = [this, name](const std::string& completed) {
                    try {
                        if (wall_.find(name))
                            wall_.reconnect(name, completed);
                    } catch (const Error& failure) {
                        showMessage(parentWidget(), Text::of(failure));
                    }
                };
                StreamDialogs::askForCredentials(parentWidget(), address, error, reconnect, true);
            });
    connect(&wall, &CameraWall::misturned, this, &CamerasMenu::offerToTurn);
    connect(&shown, &Feed::misturned, this, [this](int quarterTurns) {
        showMessage(frontmost(parentWidget()),
                    tr("%1 Choose Cameras → Save This Camera, and Mien can turn its picture.")
                        .arg(Text::of(adviceToTurn(shown_.cameraName(), quarterTurns))),
                    false);
    });
    rebuild();
}

void CamerasMenu::offerToTurn(const std::string& name, int quarterTurns) {
    if (!wall_.find(name))
        return;
    const auto turn = [this, name, quarterTurns, seen = wall_.find(name)->saved.framing.rotation] {
        try {
            if (const CameraWall::Camera* camera = wall_.find(name); camera && camera->saved.framing.rotation == seen)
                wall_.turn(name, quarterTurns);
        } catch (const Error& error) {
            showMessage(parentWidget(), Text::of(error));
        }
    };
    offer(frontmost(parentWidget()), Text::of(adviceToTurn(name, quarterTurns)), tr("&Turn the Picture"), turn);
}

void CamerasMenu::showAny() {
    if (!wall_.shown() && !wall_.cameras().empty())
        wall_.show(*wall_.cameras().front());
}

void CamerasMenu::showAll() {
    showAny();
    grid->setChecked(wall_.cameras().size() > 1);
}

void CamerasMenu::enlarge(const std::string& name) {
    if (CameraWall::Camera* camera = wall_.find(name))
        wall_.show(*camera);
    grid->setChecked(false);
    showState();
}

void CamerasMenu::rebuild() {
    // One of these may be the action that is being triggered.
    for (QAction* action : std::exchange(listed_, {}) + forget_->actions()) {
        removeAction(action);
        forget_->removeAction(action);
        action->deleteLater();
    }
    for (const std::string& name : wall_.names()) {
        const QString text = Text::literal(QString::fromStdString(name));
        auto* action = listed_.emplace_back(checkable(new QAction(text, this)));
        action->setData(QString::fromStdString(name));
        connect(action, &QAction::triggered, this, [this, name] { enlarge(name); });
        forget_->addAction(text, this, [this, name] { askToForget(name); });
    }
    insertActions(listEnd_, listed_);
    forget_->setEnabled(!listed_.isEmpty());
    grid->setVisible(listed_.size() > 1);
    showState();
}

void CamerasMenu::showState() {
    const CameraWall::Camera* camera = wall_.shown();
    for (QAction* action : std::as_const(listed_))
        action->setChecked(camera && action->data() == QString::fromStdString(camera->saved.name));
    if (!grid->isVisible() || (!shown_.leader() && !shown_.address().empty()))
        grid->setChecked(false);
    save_->setText(camera ? tr("&Rename This Camera…") : tr("&Save This Camera…"));
    save_->setEnabled(shown_.source() && shown_.source()->isCameraOrStream());
}

void CamerasMenu::askToSave(bool asksForAddress) {
    const SourceInfo source = shown_.source().value_or(SourceInfo());
    // A device's number may change, unlike its id.
    const std::string address = asksForAddress ? "" : source.cameraId.empty() ? shown_.address() : source.cameraId;
    const QString mode = asksForAddress ? "" : shown_.cameraMode();
    const std::string former = wall_.shown() && !asksForAddress ? wall_.shown()->saved.name : "";
    const auto save = [=, this](const std::string& name, const std::string& typedAddress) {
        wall_.save(name, asksForAddress ? typedAddress : address, mode, former);
        grid->setChecked(asksForAddress && wall_.cameras().size() > 1);
    };
    const QString name = asksForAddress ? "" : QString::fromStdString(shown_.cameraName());
    (new SaveCameraDialog(name, asksForAddress, save, parentWidget()))->open();
}

void CamerasMenu::askToForget(const std::string& name) {
    const auto forget = [this, name] {
        try {
            wall_.forget(name);
        } catch (const Error& error) {
            showMessage(parentWidget(), Text::of(error));
        }
        if (!shown_.leader() && shown_.address().empty())
            wall_.cameras().empty() ? Q_EMIT emptied() : showAll();
    };
    ask(parentWidget(), tr("Forget “%1” and its password? Its visits stay.").arg(QString::fromStdString(name)),
        tr("&Forget"), forget);
}

} // namespace mien
