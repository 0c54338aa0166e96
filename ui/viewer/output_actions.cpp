#include "ui/viewer/output_actions.h"

#include "ui/common/controls.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "vision/media/photos/photo_writer.h"

namespace mien {

OutputActions::OutputActions(Feed& feed, ViewSettings& settings, QWidget* window)
    : snapshot(createAction(this, "snapshot", tr("&Snapshot"), {Qt::CTRL | Qt::Key_S}, iconOf("snapshot"),
                            tr("Save the picture with its overlay in your Pictures folder"))),
      record(checkable(createAction(this, "record", tr("&Record"), {Qt::CTRL | Qt::Key_R}, iconOf("record"),
                                    tr("Record the video with its overlay in your Videos folder")))),
      blur(checkable(createAction(this, "blur", tr("&Blur Faces"), {Qt::CTRL | Qt::Key_B}, iconOf("blur"),
                                  tr("Hide every face, except the people whom you keep visible under People")))),
      send(checkable(createAction(this, "send", tr("Send to the &Virtual Camera"), {Qt::CTRL | Qt::Key_K}))),
      sendOverlay(checkable(createAction(this, "sendOverlay", tr("Send the Overlay &Too")))), feed_(feed),
      settings_(settings), window_(window), recorder_(feed.presenter()), sender_(feed.presenter()) {
    connect(snapshot, &QAction::triggered, this, &OutputActions::takeSnapshot);
    connect(send, &QAction::triggered, this, [this](bool on) { on ? sender_.start() : sender_.stop(); });
    connect(sendOverlay, &QAction::toggled, &sender_, &CameraSender::setDrawsOverlay);
    connect(&sender_, &CameraSender::started, this, [this](const QString& camera, bool isOnlyInPipeWire) {
        Q_EMIT announced((isOnlyInPipeWire ? tr("Choose the camera “%1” in the call. If it isn't listed there, that "
                                                "program needs v4l2loopback: see Calls in the manual.")
                                           : tr("Choose the camera “%1” in the program that you call with."))
                             .arg(camera));
    });
    connect(&sender_, &CameraSender::failed, this, [this](const QString& message) { showMessage(window_, message); });
    connect(&sender_, &CameraSender::sendingChanged, this, &OutputActions::showState);
    connect(blur, &QAction::triggered, &settings, &ViewSettings::setHidesFaces);
    connect(&settings, &ViewSettings::changed, this, [this, hid = false]() mutable {
        const bool hides = settings_.visibility().hidesFaces;
        if (const bool starts = !std::exchange(hid, hides) && hides; starts && noticeOfBasicBuild())
            Q_EMIT announced(Text::of(*noticeOfBasicBuild()));
    });
    connect(record, &QAction::triggered, this, [this](bool on) {
        if (on)
            recorder_.start(FileDialogs::freshPath(QStandardPaths::MoviesLocation, ".mp4"));
        else
            recorder_.stop();
    });
    connect(&recorder_, &Recorder::saved, this,
            [this](const QString& file) { Q_EMIT announced(tr("Saved %1").arg(file)); });
    connect(&recorder_, &Recorder::failed, this, [this](const QString& message) { showMessage(window_, message); });
    connect(&recorder_, &Recorder::recordingChanged, this, &OutputActions::showState);
    connect(&feed.presenter(), &Presenter::frameChanged, this, &OutputActions::showState);
    connect(&settings, &ViewSettings::changed, this, &OutputActions::showState);
    showState();
}

void OutputActions::showState() {
    const bool hasPicture = feed_.presenter().hasFrame() && feed_.source();
    snapshot->setEnabled(hasPicture);
    record->setEnabled(hasPicture && feed_.source()->kind != SourceKind::Photo);
    record->setChecked(recorder_.isRecording());
    record->setIconText(recorder_.isRecording() ? tr("Stop %1").arg(Text::clock(recorder_.seconds())) : tr("Record"));
    blur->setChecked(settings_.visibility().hidesFaces);
    send->setEnabled(hasPicture);
    send->setChecked(sender_.isSending());
}

void OutputActions::takeSnapshot() {
    if (!feed_.presenter().frame()) { // the frame is being redacted again
        if (feed_.presenter().hasFrame())
            connect(&feed_.presenter(), &Presenter::frameChanged, this, &OutputActions::takeSnapshot,
                    Qt::SingleShotConnection);
        return;
    }
    const auto write = [frame = feed_.presenter().frame()] {
        QString file = FileDialogs::freshPath(QStandardPaths::PicturesLocation, ".png");
        PhotoWriter(file.toStdString()).write(withOverlay(frame->pixels, frame->result.faces, frame->style));
        return file;
    };
    jobs_.run(
        write, [this](const QString& file) { Q_EMIT announced(tr("Saved %1").arg(file)); },
        [this](const Error& error) { showMessage(window_, Text::of(error)); });
}

} // namespace mien
