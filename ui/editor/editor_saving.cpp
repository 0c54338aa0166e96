#include "ui/editor/editor_saving.h"

#include "ui/common/file_dialogs.h"
#include "ui/common/long_task.h"
#include "vision/privacy/plan_file.h"
#include "vision/privacy/plan_report.h"

#include <QDesktopServices>
#include <QDir>
#include <QMessageBox>
#include <QPushButton>
#include <QUrl>

namespace mien {
namespace {

/// What became of one file of a folder.
struct SavedCopy {
    std::filesystem::path input;
    std::shared_ptr<const CoverPlan> plan = {}; ///< null if it wasn't saved
    std::vector<Error> notes = {};
};

std::vector<Error> writeCopy(const CoverPlan& plan, const std::filesystem::path& input,
                             const std::filesystem::path& output, const Progress& progress) {
    CopyWriter copy(output, {kindOf(input), input});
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

EditorSaving::EditorSaving(EditorFiles& files, std::filesystem::path folder, QWidget* window)
    : files_(files), folder_(std::move(folder)), window_(window) {}

void EditorSaving::afterConfirming(int unconfirmed, const std::function<void()>& proceed) {
    if (unconfirmed == 0)
        return proceed();
    ask(window_,
        tr("Faces that Mien left visible, and you haven't confirmed: %Ln. Leave them visible?", nullptr, unconfirmed),
        tr("Leave Visible"),
        [proceed](bool agreed) {
            if (agreed)
                proceed();
        })
        ->setDefaultButton(QMessageBox::Cancel);
}

void EditorSaving::showResult(const QString& text, const QString& details, bool isFailure, const QString& path,
                              const QString& verb) {
    QMessageBox* box = showMessage(window_, text, isFailure, details.trimmed());
    QPushButton* open = box->addButton(verb, QMessageBox::AcceptRole);
    open->setObjectName("openResult");
    connect(open, &QPushButton::clicked, this, [this, path] {
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(path)))
            Q_EMIT announced(tr("No program is set up to open %1").arg(path));
    });
}

void EditorSaving::saveCopy() {
    PlanDocument* document = files_.current().document.get();
    const auto write = [this, document](const QString& output) {
        runLongTask(
            window_, tr("Saving %1…").arg(QFileInfo(output).fileName()),
            [plan = document->snapshot(), input = document->file(), output](const Progress& progress) {
                return writeCopy(*plan, input, output.toStdString(), progress);
            },
            [this, document, output](const std::vector<Error>& warnings) {
                document->history().setClean();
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
            tr("Replace"),
            [this, listed, to](bool agreed) {
                if (agreed)
                    writeAll(listed, to);
            })
            ->setDefaultButton(QMessageBox::Cancel);
    });
}

void EditorSaving::writeAll(const FolderCopies& listed, const std::filesystem::path& to) {
    std::map<std::filesystem::path, SavedCopy> known;
    for (const auto& [file, document, failure] : files_.entries())
        known[file] = document ? SavedCopy{file, document->snapshot()} : SavedCopy{file, {}, {failure.value()}};

    const auto write = [known, copies = listed.copies](const Progress& progress) {
        const auto share = [all = static_cast<double>(copies.size())](std::size_t done) {
            return static_cast<double>(done) / all;
        };
        std::vector<SavedCopy> saved;
        for (const auto& [input, output] : copies) {
            SavedCopy copy = known.contains(input)
                                 ? known.at(input)
                                 : SavedCopy{input, {}, {Error("It came after the folder was opened.")}};
            try {
                if (copy.plan) {
                    createFoldersFor(output);
                    copy.notes = writeCopy(*copy.plan, input, output,
                                           progress.part(share(saved.size()), share(saved.size() + 1)));
                }
            } catch (const std::exception& exception) {
                progress.throwIfCancelled();
                copy = {input, {}, {Error::from(exception)}};
            }
            saved.push_back(copy);
        }
        return saved;
    };
    const auto summarise = [this, to, passedOver = listed.passedOver](const std::vector<SavedCopy>& saved) {
        QString details;
        std::set<std::filesystem::path> written;
        for (const auto& [input, plan, notes] : saved) {
            details += QString::fromStdString(input.lexically_relative(folder_)) + ": " +
                       (plan ? countsOf(*plan) + linesOf(visibleFacesOf(*plan), "  ") : tr("failed")) +
                       linesOf(notes, "  ") + '\n';
            if (plan)
                written.insert(input);
        }
        for (const EditorFiles::Entry& entry : files_.entries())
            if (written.contains(entry.file))
                entry.document->history().setClean();
        const QString folder = QString::fromStdString(to);
        showResult(tr("Saved %1 of %2 files in %3.").arg(written.size()).arg(saved.size()).arg(folder) +
                       (passedOver ? "\n\n" + Text::of(*passedOver) : QString()),
                   details, written.size() < saved.size(), folder, tr("&Open the Folder"));
    };
    runLongTask(window_, tr("Saving the copies…"), write, summarise);
}

void EditorSaving::savePlan() {
    PlanDocument* document = files_.current().document.get();
    const QString suggestion = QString::fromStdString(document->file().string() + planExtension);
    FileDialogs::save(window_, tr("Save the Plan"), FileDialogs::planFilter(), suggestion,
                      [this, document](const QString& file) {
                          runLongTask(
                              window_, tr("Saving %1…").arg(QFileInfo(file).fileName()),
                              [plan = document->snapshot(), subject = document->file(), file](const Progress&) {
                                  writePlan(file.toStdString(), {*plan, subject});
                                  return file;
                              },
                              [this, document](const QString& saved) {
                                  document->history().setClean();
                                  Q_EMIT announced(tr("Saved %1").arg(saved));
                              });
                      });
}

} // namespace mien
