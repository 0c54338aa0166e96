#include "ui/people/people_actions.h"

#include "ui/common/controls.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/common/messages.h"
#include "ui/common/placement.h"
#include "ui/people/guide_dialog.h"
#include "ui/people/import_dialog.h"
#include "ui/playback/video_view.h"
#include "vision/base/extension.h"
#include "vision/media/folders.h"

#include <QFileInfo>

namespace mien {
namespace {

struct Gathered {
    std::vector<Candidate> candidates;
    std::vector<Error> skipped;
    std::vector<Error> warnings;
};

Gathered gatherFaces(const Analyzer& analyzer, const std::vector<std::filesystem::path>& photos,
                     const AnalysisSettings& settings, const Progress& progress) {
    Gathered gathered;
    const auto add = [&](const PhotoResult& photo) {
        std::ranges::copy(photo.warnings, std::back_inserter(gathered.warnings));
        if (photo.faces.empty())
            gathered.skipped.push_back(
                photo.error.value_or(Error("No face was found in %1.", {photo.file.filename()})));
        for (const Face& face : photo.faces)
            gathered.candidates.push_back(Candidate::of(face, photo.file.filename(), photo.faces.size() == 1));
    };
    findFacesToEnrol(analyzer, photos, settings, add, progress);
    return gathered;
}

} // namespace

PeopleActions::PeopleActions(GalleryService& gallery, const SharedAnalyzer& analyzer, ViewSettings& settings,
                             Feed& feed, FaceChoice& choice, PeopleModel& people, QWidget* window)
    : guided(createAction(this, "guided", tr("&Enrol the Face in View…"), {Qt::CTRL | Qt::Key_E}, iconOf("add-person"),
                          tr("Teach Mien who this is. With a camera, it takes about ten seconds"))),
      fromPhotos(
          createAction(this, "", tr("Enrol from &Photos…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E}, iconOf("photos"))),
      importFolder(new QAction(iconOf("folder"), tr("Import a &Folder of Photos…"), this)),
      importFile(new QAction(tr("&Import a Gallery or JSON…"), this)),
      exportGallery(createAction(this, "exportGallery", tr("E&xport the Gallery…"))),
      exportJson(createAction(this, "exportJson", tr("Export &JSON for face-api.js…"))),
      undo(createAction(this, "undo", tr("&Undo"), {QKeySequence::Undo}, iconOf("undo"),
                        tr("Take back the last correction, marker, rename, merge or removal"))),
      gallery_(gallery), people_(people), analyzer_(analyzer), settings_(settings), feed_(feed), choice_(choice),
      window_(window) {
    guided->setIconText(tr("Enrol"));

    const auto importChosen = [this](const QString& path) { import(path.toStdString()); };
    connect(guided, &QAction::triggered, this, &PeopleActions::enrolFromSource);
    connect(fromPhotos, &QAction::triggered, this, [this] {
        FileDialogs::openMany(window_, tr("Photos of One Person"), FileDialogs::photoFilter(),
                              [this](const QStringList& names) {
                                  std::vector<std::filesystem::path> files;
                                  for (const QString& name : names)
                                      files.emplace_back(name.toStdString());
                                  enrolFiles(files);
                              });
    });
    connect(importFolder, &QAction::triggered, this,
            [=, this] { FileDialogs::openFolder(window_, tr("A Folder of Name/*.jpg or Name.jpg"), importChosen); });
    connect(importFile, &QAction::triggered, this, [=, this] {
        FileDialogs::open(window_, tr("Import"), tr("Galleries and face-api.js JSON (*.db *.json);;All files (*)"),
                          importChosen);
    });
    connect(exportGallery, &QAction::triggered, this, [this] { askToExport(ExportFormat::Gallery); });
    connect(exportJson, &QAction::triggered, this, [this] { askToExport(ExportFormat::FaceApiJson); });
    connect(undo, &QAction::triggered, &gallery_, &GalleryService::undo);

    const auto showState = [this] {
        for (QAction* action : {guided, fromPhotos, importFolder})
            action->setEnabled(analyzer_.get() != nullptr);
        exportGallery->setEnabled(!gallery_.state().people.empty());
        exportJson->setEnabled(!gallery_.state().people.empty());
        undo->setEnabled(gallery_.canUndo());
    };
    connect(&analyzer, &SharedAnalyzer::loaded, this, showState);
    connect(&gallery_, &GalleryService::changed, this, showState);
    connect(&gallery_, &GalleryService::historyChanged, this, showState);
    showState();
}

void PeopleActions::askForName(std::vector<Candidate> candidates, const QString& skipped) {
    if (dialog_ && dialog_->isVisible())
        return; // a double click
    dialog_ = new EnrolDialog(gallery_, people_, std::move(candidates), {}, skipped, window_);
    openClearOf(*dialog_, choice_.placeOnScreen());
}

void PeopleActions::enrolFromSource() {
    Q_EMIT pictureWanted();
    const ViewFramePtr frame = feed_.presenter().frame();
    if (!feed_.source() && !feed_.address().empty() && !feed_.isInTrouble()) // it was resting, and is opening again
        Q_EMIT gallery_.announced(tr("Choose Enrol again once the face is in view."));
    else if (feed_.source() && feed_.source()->isCameraOrStream())
        guide();
    else if (const std::optional<std::size_t> face = frame ? choice_.orLargestAmong(frame->result.faces) : std::nullopt)
        Q_EMIT nameRequested(frame, *face);
    else
        fromPhotos->trigger();
}

void PeopleActions::guide() {
    const ViewFramePtr frame = feed_.presenter().frame();
    const bool isChosenInView = frame && choice_.among(frame->result.faces);
    auto* dialog =
        new GuideDialog(feed_.presenter(), settings_, isChosenInView ? choice_.key() : std::nullopt, window_);
    connect(&feed_, &Feed::troubleChanged, &dialog->view(), &VideoView::setTrouble);
    feed_.setPaused(false);
    connect(dialog, &QDialog::accepted, this, [this, dialog, origin = feed_.cameraName()] {
        std::vector<Candidate> candidates;
        for (const Face& face : dialog->views())
            candidates.push_back(Candidate::of(face, origin));
        choice_.choose(dialog->track());
        askForName(std::move(candidates));
    });
    dialog->open();
}

void PeopleActions::enrolFiles(const std::vector<std::filesystem::path>& files) {
    if (!analyzer_.get() || files.empty())
        return;
    if (const std::string extension = extensionOf(files.front());
        files.size() == 1 && (isFolder(files.front()) || extension == ".json" || extension == ".db"))
        return import(files.front());
    runLongTask(
        window_, tr("Looking for faces…"),
        [analyzer = analyzer_.get(), files, settings = settings_.analysis()](const Progress& progress) {
            return gatherFaces(*analyzer, files, settings, progress);
        },
        [this](Gathered gathered) {
            const std::size_t skipped = gathered.skipped.size();
            const QString reasons = skipped > 3 ? tr("%n of the photos had no face, or couldn't be read.", nullptr,
                                                     static_cast<int>(skipped))
                                                : Text::of(gathered.skipped);
            const QString doubts = gathered.warnings.size() > 3
                                       ? tr("Some photos were read only in part, or have wrong colours.")
                                       : Text::of(gathered.warnings);
            const QString notes = (reasons + '\n' + doubts).trimmed();
            if (gathered.candidates.empty())
                showMessage(window_, notes);
            else
                askForName(std::move(gathered.candidates), notes);
        });
}

void PeopleActions::import(const std::filesystem::path& path) {
    const auto read = [analyzer = analyzer_.get(), path, settings = settings_.analysis()](const Progress& progress) {
        return std::make_shared<Import>(isFolder(path) ? readImportFolder(path, *analyzer, settings, progress)
                                                       : readImportFile(path));
    };
    runLongTask(window_, tr("Reading %1…").arg(QString::fromStdString(path.filename())), read,
                [this](const std::shared_ptr<Import>& found) { confirmImport(found); });
}

void PeopleActions::confirmImport(const std::shared_ptr<Import>& found) {
    if (found->people.empty() && found->unclear.empty()) {
        showMessage(window_, tr("Nobody was found to enrol."), true, Text::of(found->skipped));
        return;
    }
    std::ranges::copy(warningsOfSimilarNames(found->people, people_.people()), std::back_inserter(found->warnings));
    auto* dialog = new ImportDialog(found, window_);
    const auto enrol = [this, dialog] {
        const auto add = [people = dialog->chosen()](Gallery& gallery) {
            const Gallery::Added added = gallery.add(people);
            return std::pair(added, adviceOnSamples(people, gallery));
        };
        gallery_.use(Access::Write, this, add, [this](const std::pair<Gallery::Added, std::optional<Error>>& result) {
            const auto& [added, advice] = result;
            const QString samples = Text::samples(added.samples);
            Q_EMIT gallery_.announced(
                added.repeats == 0 ? tr("Added %1").arg(samples)
                                   : tr("Added %1; %2 there already").arg(samples, QLocale().toString(added.repeats)));
            if (advice)
                showMessage(window_, Text::of(*advice), false);
        });
    };
    connect(dialog, &QDialog::accepted, this, enrol);
    dialog->open();
}

void PeopleActions::askToExport(ExportFormat format) {
    const bool asJson = format == ExportFormat::FaceApiJson;
    const QString filter = asJson ? tr("face-api.js JSON (*.json)") : tr("Mien galleries (*.db)");
    const auto saveTo = [this, format](const Destination& destination) {
        const QString file = QString::fromStdString(destination.path);
        const auto write = [from = gallery_.file(), destination, format](const Progress& progress) {
            return mien::exportGallery(Gallery(from, Access::Read), destination, format, progress);
        };
        runLongTask(window_, tr("Writing %1…").arg(QFileInfo(file).fileName()), write,
                    [this, file](int /*people*/) { Q_EMIT gallery_.announced(tr("Saved %1").arg(file)); });
    };
    FileDialogs::save(window_, tr("Export"), filter, asJson ? "people.json" : "people.db", saveTo);
}

} // namespace mien
