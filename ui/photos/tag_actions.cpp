#include "ui/photos/tag_actions.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "vision/library/tagging.h"

namespace mien {
namespace {

std::vector<FaceGroup> unenrolledTagGroups(const GroupedAlbum& grouped) {
    std::vector<FaceGroup> groups;
    std::ranges::copy_if(grouped.groups, std::back_inserter(groups),
                         [](const FaceGroup& group) { return !group.person && !group.tagName.empty(); });
    return groups;
}

} // namespace

TagActions::TagActions(const SharedAnalyzer& analyzer, GalleryService& gallery, AlbumService& album, QWidget* window)
    : write(createAction(this, "writeTags", tr("&Write Names to Sidecars…"), {}, iconOf("marker"),
                         tr("So that digiKam, Immich and other photo tools show them"))),
      enrol(createAction(this, "enrolTagged", tr("Enrol the Tagged People…"), {}, iconOf("add-person"))),
      analyzer_(analyzer), gallery_(gallery), album_(album), window_(window) {
    write->setIconText(tr("Write Names"));
    connect(write, &QAction::triggered, this, [this] {
        offer(window_,
              tr("Write the names that you gave, and the sure matches, to a sidecar beside each photo, such as "
                 "photo.jpg.xmp? The photos aren't changed. The names go wherever the folder goes."),
              tr("&Write"), [this] { writeSidecars(); });
    });
    connect(enrol, &QAction::triggered, this, [this] {
        const auto count = static_cast<int>(unenrolledTagGroups(*album_.grouped()).size());
        offer(window_,
              tr("People whom only this folder's tags name: %Ln. Enrol them, so that Mien knows them in other photos "
                 "and in video?",
                 nullptr, count),
              tr("&Enrol"), [this] { enrolTagged(); });
    });
    connect(&album, &AlbumService::groupsChanged, this, &TagActions::showState);
    connect(&album, &AlbumService::statusChanged, this, &TagActions::showState);
    connect(&gallery, &GalleryService::removed, this, &TagActions::offerToRemove);
    showState();
}

void TagActions::showState() {
    const std::vector<FaceGroup>& groups = album_.grouped()->groups;
    const bool isReady = !album_.status().isScanning && !groups.empty();
    write->setEnabled(isReady && !gallery_.state().people.empty());
    enrol->setEnabled(isReady && std::ranges::any_of(groups, [](const FaceGroup& group) {
                          return !group.person && !group.tagName.empty();
                      }));
}

void TagActions::report(const QString& summary, const std::vector<Error>& failures) {
    Q_EMIT announced(summary);
    if (!failures.empty())
        showMessage(window_, summary + "\n\n" + tr("Not done: %L1.").arg(failures.size()), true, Text::of(failures));
}

void TagActions::writeSidecars() {
    const auto work = [grouped = album_.grouped(), &gallery = gallery_.watcher()](const Progress& progress) {
        return writeTags(*grouped->album, grouped->groups, grouped->marks, *gallery.state(), progress);
    };
    runLongTask(window_, tr("Writing sidecars…"), work, [this](const SavedFiles& written) {
        report(tr("Sidecars written: %L1. Up to date already: %L2.").arg(written.saved).arg(written.present),
               written.failures);
    });
}

void TagActions::enrolTagged() {
    const auto work = [grouped = album_.grouped(), analyzer = analyzer_.get()](const Progress& progress) {
        return peopleInTags(*grouped->album, unenrolledTagGroups(*grouped), *analyzer, progress);
    };
    runLongTask(window_, tr("Reading the tagged faces…"), work, [this](const Import& found) {
        gallery_.use(
            Access::Write, this, [people = found.people](Gallery& gallery) { return gallery.add(people); },
            [this, skipped = found.skipped](const Gallery::Added& added) {
                report(tr("People enrolled: %L1.").arg(added.people), skipped);
            });
    });
}

void TagActions::offerToRemove(const QString& name) {
    std::vector<std::filesystem::path> folders;
    if (!album_.folder().empty())
        folders.push_back(album_.folder());
    for (const RememberedFolder& one : album_.remembered())
        folders.push_back(one.folder);
    const auto search = [folders, name](bool removes, const Progress& progress) {
        return findNameInSidecars(folders, name.toStdString(), removes, progress);
    };
    const auto remove = [=, this] {
        runLongTask(
            window_, tr("Writing sidecars…"), [search](const Progress& progress) { return search(true, progress); },
            [this](const SavedFiles& changed) {
                report(tr("Sidecars changed: %L1.").arg(changed.saved), changed.failures);
            });
    };
    jobs_.run([search, stop = jobs_.token()] { return search(false, {.stop = stop}); },
              [=, this](const SavedFiles& found) {
                  // The removal may have been undone meanwhile.
                  const auto hasName = [&](const auto& entry) { return entry.second.name == name.toStdString(); };
                  if (found.saved > 0 && std::ranges::none_of(gallery_.state().people, hasName))
                      ask(frontmost(window_),
                          tr("Sidecars of your photos that still name %1: %2. Take the name out of them too, whichever "
                             "tool wrote it? Undo can't put it back.")
                              .arg(name, QLocale().toString(found.saved)),
                          tr("&Take It Out"), remove);
              });
}

} // namespace mien
