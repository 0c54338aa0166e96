#include "ui/common/file_dialogs.h"

#include "ui/common/messages.h"

#include <QDateTime>
#include <QFileDialog>

namespace mien {
namespace {

const QString photos = "*.jpg *.jpeg *.png *.tif *.tiff *.bmp *.webp *.heic *.heif *.avif *.jxl *.dng *.cr2 *.cr3 "
                       "*.nef *.arw *.raf *.orf *.rw2";
const QString videos = "*.mp4 *.m4v *.mov *.mkv *.webm *.avi *.mts *.m2ts *.ts *.mpg *.wmv *.3gp *.gif";

/// Cameras write .JPG and .MOV, and GTK's filters are case-sensitive.
QString inBothCases(const QString& patterns) {
    return patterns + ' ' + patterns.toUpper();
}

QFileDialog* createFileDialog(QWidget* parent, const QString& title, const QString& filter,
                              const FileDialogs::Chosen& chosen) {
    auto* dialog = new QFileDialog(parent, title, {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    // Queued, so that the dialog has closed before `chosen` opens another.
    if (chosen)
        QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen, Qt::QueuedConnection);
    return dialog;
}

} // namespace

QString FileDialogs::photoFilter() {
    return tr("Photos (%1);;All files (*)").arg(inBothCases(photos));
}

QString FileDialogs::mediaFilter() {
    return tr("Photos and videos (%1);;All files (*)").arg(inBothCases(photos + ' ' + videos));
}

QString FileDialogs::planFilter() {
    return tr("Plans (*.mienplan);;All files (*)");
}

void FileDialogs::open(QWidget* parent, const QString& title, const QString& filter, const Chosen& chosen) {
    QFileDialog* dialog = createFileDialog(parent, title, filter, chosen);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void FileDialogs::openMany(QWidget* parent, const QString& title, const QString& filter,
                           const std::function<void(const QStringList&)>& chosen) {
    QFileDialog* dialog = createFileDialog(parent, title, filter, {});
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, chosen, Qt::QueuedConnection);
    dialog->open();
}

void FileDialogs::openFolder(QWidget* parent, const QString& title, const Chosen& chosen, const QString& start) {
    QFileDialog* dialog = createFileDialog(parent, title, {}, chosen);
    if (!start.isEmpty())
        dialog->setDirectory(start);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void FileDialogs::save(QWidget* parent, const QString& title, const QString& filter, const QString& suggestion,
                       const std::function<void(const Destination&)>& chosen) {
    // Qt would add a default suffix only after a native dialog has checked the bare name for overwriting.
    const auto complete = [parent, chosen, suffix = QFileInfo(suggestion).suffix()](const QString& typed) {
        const QString file = QFileInfo(typed).fileName().contains('.') ? typed : typed + '.' + suffix;
        const Destination destination(file.toStdString(), QFileInfo::exists(file));
        if (file == typed || !destination.mayReplace)
            return chosen(destination);
        ask(parent, tr("%1 exists already. Replace it?").arg(file), tr("&Replace"), [=] { chosen(destination); });
    };
    QFileDialog* dialog = createFileDialog(parent, title, filter, complete);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(suggestion);
    dialog->open();
}

QString FileDialogs::freshPath(QStandardPaths::StandardLocation place, const QString& suffix) {
    QDir folder(QStandardPaths::writableLocation(place));
    if (!folder.exists())
        folder = QDir::home();
    const QString stem = "Mien " + QDateTime::currentDateTime().toString("yyyy-MM-dd hh.mm.ss");
    QString name = stem + suffix;
    for (int copy = 2; folder.exists(name); ++copy)
        name = QString("%1 (%2)%3").arg(stem).arg(copy).arg(suffix);
    return folder.filePath(name);
}

} // namespace mien
