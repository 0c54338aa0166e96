#include "ui/editor/editor_launcher.h"

#include "ui/common/controls.h"
#include "ui/common/cover_pictures.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/editor/editor_window.h"
#include "vision/media/folders.h"
#include "vision/media/video/frame_reader.h"

#include <QWindow>

namespace mien {

EditorLauncher::EditorLauncher(Feed& feed, const SharedAnalyzer& analyzer, GalleryService& gallery,
                               ViewSettings& settings, QWidget* window)
    : editFile(createAction(this, "editFile", tr("&Hide Faces in a Copy…"), {Qt::CTRL | Qt::Key_H}, iconOf("blur"))),
      editFolder(createAction(this, "editFolder", tr("Hide Faces in a &Folder…"), {}, iconOf("folder"))),
      reopenPlan(createAction(this, "reopenPlan", tr("Reopen a &Plan…"), {}, iconOf("refresh"))), feed_(feed),
      analyzer_(analyzer), gallery_(gallery), settings_(settings), window_(window) {
    connect(editFile, &QAction::triggered, this, [this] {
        if (const std::optional<SourceInfo>& source = feed_.source(); source && !source->isLive())
            return openFiles({feed_.address()});
        chooseFile();
    });
    connect(editFolder, &QAction::triggered, this, [this] {
        FileDialogs::openFolder(window_, tr("Hide Faces in a Folder"),
                                [this](const QString& folder) { openFolder(folder.toStdString()); });
    });
    connect(reopenPlan, &QAction::triggered, this, [this] {
        FileDialogs::open(window_, tr("Reopen a Plan"), FileDialogs::planFilter(),
                          [this](const QString& file) { openPlan(file.toStdString()); });
    });
    for (QAction* action : {editFile, editFolder}) {
        action->setEnabled(false);
        connect(&analyzer, &SharedAnalyzer::loaded, action, [action] { action->setEnabled(true); });
    }
}

void EditorLauncher::chooseFile() {
    FileDialogs::open(window_, tr("Hide Faces in a Copy"), FileDialogs::mediaFilter(),
                      [this](const QString& file) { openFiles({file.toStdString()}); });
}

void EditorLauncher::open(const std::filesystem::path& path) {
    if (editFile->isEnabled())
        isFolder(path) ? openFolder(path) : openFiles({path});
}

void EditorLauncher::openFiles(const std::vector<std::filesystem::path>& files, const std::filesystem::path& folder) {
    std::vector<EditorFiles::Entry> entries;
    entries.reserve(files.size());
    for (const std::filesystem::path& file : files)
        entries.push_back({file});
    launch(std::move(entries), settings_.visibility().style, folder);
}

void EditorLauncher::openFolder(const std::filesystem::path& folder) {
    runLongTask(
        window_, tr("Looking through the folder…"), [folder](const Progress&) { return mediaBelow(folder); },
        [this, folder](const FolderListing& listing) { openFiles(listing.files, folder); });
}

void EditorLauncher::openPlan(const std::filesystem::path& file) {
    runLongTask(
        window_, tr("Reading the plan…"), [file](const Progress&) { return readPlan(file); },
        [this](const SavedPlan& saved) {
            if (std::error_code error; std::filesystem::exists(saved.subject, error))
                return adopt(saved);
            FileDialogs::open(window_, tr("Where Is %1 Now?").arg(QString::fromStdString(saved.subject.filename())),
                              FileDialogs::mediaFilter(), [this, saved](const QString& subject) {
                                  adopt({saved.plan, subject.toStdString()});
                              });
        });
}

void EditorLauncher::adopt(const SavedPlan& saved) {
    runLongTask(
        window_, tr("Checking that the plan fits its file…"),
        [saved](const Progress& progress) {
            requirePlanFor(saved.subject, saved.plan, progress);
            requirePlanFits(saved.subject, saved.plan, FrameReader(saved.subject).at(0));
            BlurResult found{saved.plan};
            try {
                found.plan.style = withPictureLoaded(saved.plan.style);
            } catch (const Error& error) {
                found.plan.style.fill = CoverStyle::Fill::Blur;
                found.warnings = {Error("Faces are blurred instead of covered with your picture. %1", {error.what()})};
            }
            return found;
        },
        [this, file = saved.subject](const BlurResult& found) {
            std::vector<EditorFiles::Entry> entries;
            entries.push_back({file, std::make_unique<PlanDocument>(file, found)});
            launch(std::move(entries), found.plan.style);
        });
}

void EditorLauncher::launch(std::vector<EditorFiles::Entry> entries, const CoverStyle& style,
                            const std::filesystem::path& folder) {
    BlurRequest request{{}, {}, settings_.visibility().keptPeople, settings_.analysis(), style};
    request.settings.matcher = gallery_.state().matcher;
    request.settings.detector.clear(); // the live view's detector may have been chosen for speed
    // A camera goes on, since it may be logging visits or feeding a call.
    if (const std::optional<SourceInfo>& source = feed_.source();
        source && source->kind != SourceKind::Photo && !source->isCameraOrStream())
        feed_.setPaused(true);
    auto* editor =
        new EditorWindow(std::make_unique<EditorFiles>(analyzer_.get(), request, std::move(entries)), folder, window_);
    connect(editor, &EditorWindow::styleChosen, &settings_, &ViewSettings::setCoverStyle);
    // Detached, so that the editor's dialogs don't block the main window, whose camera may be feeding a call.
    editor->createWinId();
    editor->windowHandle()->setTransientParent(nullptr);
    editor->show();
    Q_EMIT launched(editor);
}

QStringList EditorLauncher::losses() const {
    QStringList lines;
    for (const EditorWindow* editor : window_->findChildren<EditorWindow*>())
        if (const QString loss = editor->loss(); editor->isVisible() && !loss.isEmpty())
            lines << loss;
    return lines;
}

void EditorLauncher::closeEditors() {
    for (EditorWindow* editor : window_->findChildren<EditorWindow*>())
        editor->closeWithoutAsking();
}

} // namespace mien
