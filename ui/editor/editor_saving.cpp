#include "ui/editor/editor_saving.h"

#include "ui/common/file_dialogs.h"
#include "ui/common/long_task.h"
#include "vision/hiding/plan_file.h"
#include "vision/hiding/plan_report.h"

#include <QDesktopServices>
#include <QDir>
#include <QPushButton>
#include <QUrl>

namespace mien {
namespace {

std::vector<Error> writeCopy(const CoverPlan& plan, const std::filesystem::path& input, const Destination& output,
                             Subtitles subtitles, const Progress& progress) {
    CopyWriter copy(output, {kindOf(input), input}, subtitles);
    return renderCovers(plan, input, copy, progress);
}

QString countsOf(const CoverPlan& plan) {
    return EditorSaving::tr("%1 hidden, %2 kept").arg(plan.count(false)).arg(plan.count(true));
}

QString linesOf(const std::vector<Error>& errors, const QString& indent = {}) {
    QString text;
    for (const Error& error : errors)
        text += '\n' + indent + Text::of(error);
    return text;
}

} // namespace

/// What became of one file of a folder.
struct EditorSaving::SavedCopy {
    std::shared_ptr<const CoverPlan> plan = {}; ///< null if it wasn't saved
    std::vector<Error> notes = {};
};

EditorSaving::EditorSaving(EditorFiles& files, std::filesystem::path folder, QWidget* window)
    : files_(files), folder_(std::move(folder)), window_(window) {}

void EditorSaving::afterConfirming(int unconfirmed, const std::function<void()>& proceed) {
    if (unconfirmed == 0)
        return proceed();
    ask(window_,
        tr("Faces that Mien left visible, and you haven't confirmed: %Ln. Leave them visible?", nullptr, unconfirmed),
        tr("Leave Visible"), proceed);
}

void EditorSaving::showResult(const QString& text, const QString& details, bool isFailure, const QString& path,
                              const QString& verb) {
    const auto open = [this, path] {
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(path)))
            Q_EMIT announced(tr("No program is set up to open %1").arg(path));
    };
    showMessage(window_, text, isFailure, details.trimmed())->addAnswer(verb, open, "openResult");
}

void EditorSaving::saveCopy() {
    PlanDocument* document = files_.current().document.get();
    const auto write = [this, document](const Destination& destination) {
        const QString output = QString::fromStdString(destination.path);
        task_ = runLongTask(
            window_, tr("Saving %1…").arg(QFileInfo(output).fileName()),
            [plan = document->snapshot(), input = document->file(), destination, subtitles = subtitles_](
                const Progress& progress) { return writeCopy(*plan, input, destination, subtitles, progress); },
            [this, document, output](const std::vector<Error>& warnings) {
                files_.markSaved({document->file()});
                showResult(tr("Saved %1: %2.").arg(output, countsOf(document->plan())) +
                               (warnings.empty() ? "" : "\n") + linesOf(warnings),
                           linesOf(visibleFacesOf(document->plan())), !warnings.empty(), output, tr("&Open It"));
            });
    };
    afterConfirming(document->unconfirmed(), [this, document, write] {
        const QFileInfo input(QString::fromStdString(document->file()));
        const QString suffix = QString::fromStdString(extensionForCopyOf(document->file()));
        FileDialogs::save(window_, tr("Save a Copy"),
                          PhotoWriter::canWrite("copy" + suffix.toStdString())
                              ? tr("Photos (*.jpg *.png *.webp *.tiff)")
                              : tr("Videos (*.mp4 *.mov *.mkv *.webm)"),
                          input.dir().filePath(tr("%1 blurred").arg(input.completeBaseName()) + suffix), write);
    });
}

void EditorSaving::saveAll() {
    afterConfirming(files_.unconfirmed(), [this] {
        FileDialogs::openFolder(window_, tr("Choose a Folder for the Copies"),
                                [this](const QString& folder) { prepareAll(folder.toStdString()); });
    });
}

void EditorSaving::prepareAll(const std::filesystem::path& to) {
    std::set<std::filesystem::path> opened;
    for (const EditorFiles::Entry& entry : files_.entries())
        opened.insert(entry.file);
    const auto list = [opened, from = folder_, to](const Progress&) {
        FolderCopies listed = copiesOfFolder(from, to);
        std::set<std::filesystem::path> leftOut = opened;
        for (const FolderCopies::Copy& copy : listed.copies)
            leftOut.erase(copy.input);
        for (const std::filesystem::path& file : leftOut)
            if (std::error_code error; std::filesystem::exists(file, error))
                throw Error("%1 holds originals, such as %2. Choose another folder for the copies.",
                            {to, file.filename()});
        return listed;
    };
    runLongTask(window_, tr("Looking through the folder…"), list, [this, to](const FolderCopies& listed) {
        if (listed.replaced.empty())
            return writeAll(listed, to);
        ask(window_,
            tr("Files that the copies would replace: %Ln, such as %1. Replace them?", nullptr,
               static_cast<int>(listed.replaced.size()))
                .arg(QString::fromStdString(listed.replaced.front())),
            tr("Replace"), [this, listed, to] { writeAll(listed, to); });
    });
}

void EditorSaving::writeAll(const FolderCopies& listed, const std::filesystem::path& to) {
    std::map<std::filesystem::path, SavedCopy> known;
    for (const EditorFiles::Entry& entry : files_.entries())
        known[entry.file] =
            entry.document ? SavedCopy{entry.document->snapshot()} : SavedCopy{{}, {entry.failure.value()}};

    // Shared, so that the summary can read it after a cancellation too.
    const auto saved = std::make_shared<std::vector<SavedCopy>>();
    const auto write = [known, saved, copies = listed.copies, subtitles = subtitles_](const Progress& progress) {
        const auto share = [all = static_cast<double>(copies.size())](std::size_t done) {
            return static_cast<double>(done) / all;
        };
        for (const auto& [input, output, older] : copies) {
            SavedCopy copy = known.contains(input) ? known.at(input)
                                                   : SavedCopy{{}, {Error("It came after the folder was opened.")}};
            try {
                if (copy.plan) {
                    createFoldersFor(output.path);
                    copy.notes = writeCopy(*copy.plan, input, output, subtitles,
                                           progress.part(share(saved->size()), share(saved->size() + 1)));
                }
            } catch (const std::exception& exception) {
                progress.throwIfCancelled();
                copy = {{}, {Error::from(exception)}};
            }
            saved->push_back(copy);
        }
    };
    const auto conclude = [this, listed, saved, to] { summarise(listed, *saved, to); };
    task_ = runLongTask(window_, tr("Saving the copies…"), write, conclude, conclude);
}

void EditorSaving::summarise(const FolderCopies& listed, const std::vector<SavedCopy>& saved,
                             const std::filesystem::path& to) {
    QString details;
    std::set<std::filesystem::path> written;
    std::vector<std::filesystem::path> older;
    for (std::size_t index = 0; const FolderCopies::Copy& copy : listed.copies) {
        const bool wasReached = index < saved.size();
        const SavedCopy outcome = wasReached ? saved[index++] : SavedCopy();
        details += QString::fromStdString(copy.input.lexically_relative(folder_)) + ": ";
        if (outcome.plan) {
            details +=
                countsOf(*outcome.plan) + linesOf(visibleFacesOf(*outcome.plan), "  ") + linesOf(outcome.notes, "  ");
            written.insert(copy.input);
        } else {
            details += (wasReached ? tr("failed") : tr("cancelled")) + linesOf(outcome.notes, "  ") +
                       linesOf(warningsOfOlderCopies(copy), "  ");
            older.insert(older.end(), copy.older.begin(), copy.older.end());
        }
        details += '\n';
    }
    files_.markSaved(written);

    const QString folder = QString::fromStdString(to);
    QString text = tr("Saved %1 of %2 files in %3.").arg(written.size()).arg(listed.copies.size()).arg(folder);
    if (!older.empty())
        text += "\n\n" +
                tr("Older copies that are still there, and may show faces that you now want hidden: %Ln, such as %1.",
                   nullptr, static_cast<int>(older.size()))
                    .arg(QString::fromStdString(older.front()));
    if (!listed.passedOver.empty())
        text += "\n\n" + Text::of(listed.passedOver);
    showResult(text, details, written.size() < listed.copies.size(), folder, tr("&Open the Folder"));
}

void EditorSaving::savePlan() {
    PlanDocument* document = files_.current().document.get();
    const QString suggestion = QString::fromStdString(document->file().string() + planExtension);
    const auto saveTo = [this, document](const Destination& destination) {
        const QString file = QString::fromStdString(destination.path);
        const auto write = [plan = document->snapshot(), subject = document->file(), destination](const Progress&) {
            writePlan(destination, {*plan, subject});
        };
        const auto announce = [this, document, file] {
            files_.markSaved({document->file()});
            Q_EMIT announced(tr("Saved %1").arg(file));
        };
        task_ = runLongTask(window_, tr("Saving %1…").arg(QFileInfo(file).fileName()), write, announce);
    };
    FileDialogs::save(window_, tr("Save the Plan"), FileDialogs::planFilter(), suggestion, saveTo);
}

} // namespace mien
