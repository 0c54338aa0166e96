#include "ui/video/output_actions.h"

#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/common/messages.h"
#include "vision/output/photo_writer.h"
#include "vision/privacy/blur_file.h"

#include <QAction>
#include <QDir>

namespace mien {

OutputActions::OutputActions(ViewerParts& parts, QWidget* window)
    : snapshot(new QAction(iconOf("snapshot"), tr("&Snapshot"), this)),
      record(new QAction(iconOf("record"), tr("&Record"), this)),
      blur(new QAction(iconOf("blur"), tr("&Blur Faces"), this)),
      saveBlurred(new QAction(tr("Save a Blurred &Copy…"), this)), parts_(parts), window_(window),
      recorder_(parts.presenter) {
    snapshot->setObjectName("snapshot");
    snapshot->setShortcut(Qt::CTRL | Qt::Key_S);
    snapshot->setToolTip(tr("Save the picture with its overlay in your Pictures folder"));
    record->setObjectName("record");
    record->setShortcut(Qt::CTRL | Qt::Key_R);
    record->setToolTip(tr("Record the video with its overlay in your Videos folder"));
    record->setCheckable(true);
    blur->setObjectName("blur");
    blur->setShortcut(Qt::CTRL | Qt::Key_B);
    blur->setToolTip(tr("Hide every face, except the people whom you keep visible in the People panel"));
    blur->setCheckable(true);
    saveBlurred->setObjectName("saveBlurred");

    connect(snapshot, &QAction::triggered, this, &OutputActions::takeSnapshot);
    connect(saveBlurred, &QAction::triggered, this, &OutputActions::askToSaveBlurred);
    connect(blur, &QAction::triggered, &parts.settings, &ViewSettings::setHidesFaces);
    connect(&parts.settings, &ViewSettings::changed, this, [this, hid = false]() mutable {
        const bool hides = parts_.settings.visibility().hidesFaces;
        if (const bool starts = !std::exchange(hid, hides) && hides; starts && warningOfMissingYuNet())
            Q_EMIT announced(Text::of(*warningOfMissingYuNet()));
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
    connect(&parts.presenter, &Presenter::frameChanged, this, &OutputActions::showState);
    connect(&parts.settings, &ViewSettings::changed, this, &OutputActions::showState);
    showState();
}

void OutputActions::showState() {
    const bool hasPicture = parts_.presenter.hasFrame() && parts_.feed.source();
    snapshot->setEnabled(hasPicture);
    record->setEnabled(hasPicture && parts_.feed.source()->kind != SourceKind::Photo);
    record->setChecked(recorder_.isRecording());
    record->setIconText(recorder_.isRecording() ? tr("Stop %1").arg(Text::clock(recorder_.seconds())) : tr("Record"));
    blur->setChecked(parts_.settings.visibility().hidesFaces);
    saveBlurred->setEnabled(hasPicture && !parts_.feed.source()->isLive());
}

void OutputActions::takeSnapshot() {
    if (!parts_.presenter.frame()) { // its faces are being hidden
        if (parts_.presenter.hasFrame())
            connect(&parts_.presenter, &Presenter::frameChanged, this, &OutputActions::takeSnapshot,
                    Qt::SingleShotConnection);
        return;
    }
    const auto write = [frame = parts_.presenter.frame()] {
        QString file = FileDialogs::freshPath(QStandardPaths::PicturesLocation, ".png");
        PhotoWriter(file.toStdString()).write(withOverlay(frame->pixels, frame->result.faces, frame->style));
        return file;
    };
    runInBackground(
        pool_, this, write, [this](const QString& file) { Q_EMIT announced(tr("Saved %1").arg(file)); },
        [this](const Error& error) { showMessage(window_, Text::of(error)); });
}

void OutputActions::askToSaveBlurred() {
    const bool isPhoto = parts_.feed.source().value().kind == SourceKind::Photo;
    const QFileInfo input(QString::fromStdString(parts_.feed.address()));
    // A photo keeps its format where it can, and so its transparency.
    const QString own = input.suffix().toLower();
    const QString suffix = !isPhoto ? "mp4" : own == "png" || own == "webp" ? own : "jpg";
    const QString suggestion = input.dir().filePath(tr("%1 blurred").arg(input.completeBaseName()) + '.' + suffix);
    const QString filter = isPhoto ? tr("Photos (*.jpg *.png *.webp *.tiff)") : tr("Videos (*.mp4 *.mov *.mkv *.webm)");

    FileDialogs::save(
        window_, tr("Save a Blurred Copy"), filter, suggestion,
        [this, input, address = parts_.feed.address()](const QString& output) {
            BlurRequest request{address, output.toStdString(), parts_.settings.visibility().keptPeople,
                                parts_.settings.analysis()};
            request.settings.matcher = parts_.gallery.state().matcher;
            parts_.feed.setPaused(true);
            runLongTask(
                window_, tr("Hiding the faces in %1…").arg(input.fileName()),
                [analyzer = parts_.analyzer.get(), request](const Progress& progress) {
                    return blurFile(*analyzer, request, progress).warnings;
                },
                [this, output](const std::vector<Error>& warnings) {
                    const QString advice = tr(
                        "Saved %1.\n\nLook it over before you share it: a face that was never detected is not hidden.");
                    showMessage(window_, (advice.arg(output) + "\n\n" + Text::of(warnings)).trimmed(),
                                !warnings.empty());
                });
        });
}

} // namespace mien
