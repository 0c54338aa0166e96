#include "ui/photos/group_view.h"

#include "ui/common/controls.h"
#include "ui/common/desktop.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/common/tool_bar.h"
#include "ui/enrolling/similar_name.h"
#include "vision/library/originals.h"

#include <QApplication>
#include <QCompleter>
#include <QPushButton>
#include <QStackedWidget>

namespace mien {
namespace {

std::vector<std::filesystem::path> filesOf(const FaceSet& set) {
    std::vector<std::filesystem::path> files;
    for (const std::size_t photo : set.album->photosOf(set.faces))
        files.push_back(set.album->photos[photo].files.front());
    return files;
}

} // namespace

GroupView::GroupView(const AlbumService& album, AlbumEdits& edits, Thumbnails& thumbnails, QAbstractItemModel& names)
    : album_(album), edits_(edits), tiles_(album, thumbnails), grid_(new TileGrid(tiles_, thumbnails)),
      photo_(new PhotoView(album, edits)), stack_(new QStackedWidget), nameField_(new QLineEdit), hint_(hintLabel()) {
    createActions();
    nameField_->setAccessibleName(tr("Name of the group"));
    nameField_->setAcceptDrops(false);
    nameField_->setFixedWidth(14 * fontMetrics().height());
    auto* completer = new QCompleter(&names, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setCompletionRole(Qt::DisplayRole);
    nameField_->setCompleter(completer);
    grid_->setContextMenuPolicy(Qt::ActionsContextMenu);
    grid_->addActions({open_, view_, reveal_, name_, takeOut_, ignore_, noFace_, copy_});
    photo_->canvas().setContextMenuPolicy(Qt::ActionsContextMenu);
    photo_->canvas().addActions({name_, takeOut_, ignore_, noFace_, view_, reveal_});
    stack_->addWidget(grid_);
    stack_->addWidget(photo_);

    auto* tools = new ToolBar(tr("Corrections"), "corrections");
    tools->setIconSize({18, 18});
    tools->addActions({takeOut_, ignore_, noFace_, merge_, copy_});
    tools->addSeparator();
    tools->addActions({together_, showPhotos_});
    auto* top = new QHBoxLayout;
    top->addWidget(nameField_, 0, Qt::AlignVCenter);
    tools->layout()->setContentsMargins({});
    top->addWidget(tools, 1);
    createColumn({top, {stack_, 1}, hint_}, this)->setContentsMargins({});

    connect(nameField_, &QLineEdit::returnPressed, this, &GroupView::applyName);
    connect(grid_, &QAbstractItemView::doubleClicked, this, &GroupView::open);
    connect(grid_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &GroupView::showState);
    connect(&photo_->canvas(), &PhotoCanvas::selectionChanged, this, &GroupView::showState);
    connect(photo_, &PhotoView::faceAdded, this, &GroupView::focusName);
    connect(photo_->back, &QAction::triggered, this, &GroupView::goBack);
    connect(&album, &AlbumService::folderChanged, stack_, [this] { stack_->setCurrentWidget(grid_); });
    showState();
}

GroupView::~GroupView() {
    disconnect(&photo_->canvas(), nullptr, this, nullptr);
    delete grid_; // before its model
}

void GroupView::createActions() {
    const auto create = [this](const char* name, const QString& icon, const QString& text,
                               const QList<QKeySequence>& keys, const auto& act) {
        QAction* action = createAction(this, name, text, keys, icon.isEmpty() ? QIcon() : iconOf(icon));
        action->setShortcutContext(Qt::WidgetShortcut);
        connect(action, &QAction::triggered, this, act);
        return action;
    };
    name_ = create("nameGroup", {}, tr("&Name"), {Qt::Key_F2}, &GroupView::focusName);
    takeOut_ =
        create("takeOut", "take-out", tr("&Take Out"), {QKeySequence::Delete}, [this] { edits_.takeOut(subject()); });
    merge_ = create("mergeGroups", "merge", tr("&Merge"), {Qt::CTRL | Qt::Key_J},
                    [this] { hasSelection() ? edits_.merge({subject()}) : edits_.merge(sets_); });
    ignore_ = create("ignoreGroup", "ignore", {}, {Qt::CTRL | Qt::Key_I}, [this] {
        const FaceSet set = subject();
        set.isSetAside() ? edits_.bringBack(set) : edits_.ignore(set);
    });
    noFace_ = create("notAFace", "close", tr("Not a Fa&ce"), {Qt::SHIFT | Qt::Key_Delete},
                     [this] { edits_.markAsNoFace(subject()); });
    open_ = create("openPhoto", {}, tr("Open the P&hoto"), {Qt::Key_Return, Qt::Key_Enter}, &GroupView::open);
    view_ = create("viewPhoto", {}, tr("Open in the &Viewer"), {}, &GroupView::openInViewer);
    reveal_ = create("revealPhoto", {}, tr("Show in the File Mana&ger"), {},
                     [this] { Desktop::showInFileManager(showsPhoto() ? photo_->file() : filesOf(subject()).at(0)); });
    copy_ = create("copyPhotos", "copy", tr("Cop&y the Photos To…"), {}, &GroupView::askToCopy);
    copy_->setIconText(tr("Copy To…"));
    together_ = checkable(create("together", "link", tr("Together"), {}, [this] { showSets(false); }));
    showPhotos_ = checkable(create("showPhotos", "photos", tr("Whole Photos"), {}, [this] { showSets(true); }));
    takeOut_->setToolTip(tr("The selected faces are someone else"));
    merge_->setToolTip(tr("Select several groups, with Ctrl, that are one person"));
    together_->setToolTip(tr("Select several people, with Ctrl, to see only the photos that show them all"));
    for (QAction* action : {name_, merge_, ignore_})
        action->setShortcutContext(Qt::WindowShortcut);
    addActions({name_, merge_, ignore_});
}

void GroupView::focusName() {
    nameField_->setFocus();
    nameField_->selectAll();
}

bool GroupView::showsPhoto() const {
    return stack_->currentWidget() == photo_;
}

bool GroupView::hasSelection() const {
    return showsPhoto() ? photo_->canvas().selected() != nullptr : grid_->selectionModel()->hasSelection();
}

void GroupView::goBack() {
    if (!showsPhoto())
        return grid_->clearSelection();
    if (photo_->canvas().dropDraft())
        return;
    stack_->setCurrentWidget(grid_);
    grid_->clearSelection();
    grid_->setFocus();
    showState();
}

void GroupView::setSets(std::vector<FaceSet> sets, bool isNewSelection) {
    sets_ = std::move(sets);
    if (isNewSelection)
        nameField_->setModified(false);
    // A correction in the open photo may empty its group, which must not close the photo.
    if (isNewSelection && !isAncestorOf(QApplication::focusWidget()))
        stack_->setCurrentWidget(grid_);
    const bool hadSelection = hasSelection();
    showSets(!isNewSelection);
    // A name that was being typed for some faces must not go to their whole group.
    if (hadSelection && !hasSelection() && nameField_->isModified()) {
        nameField_->setModified(false);
        stack_->currentWidget()->setFocus();
        showState();
    }
}

void GroupView::showSets(bool keepsPlace) {
    FaceSet all = sets_.empty() ? FaceSet() : sets_.front();
    const bool isTogether = sets_.size() > 1 && together_->isChecked();
    if (sets_.size() > 1) {
        std::vector<std::vector<std::size_t>> each;
        std::vector<bool> isListed(all.album->faces.size()); // a search finds faces that are in the groups too
        all = {.album = all.album};
        for (const FaceSet& set : sets_) {
            each.push_back(set.faces);
            for (const std::size_t face : set.faces)
                if (!isListed[face])
                    isListed[all.faces.emplace_back(face)] = true;
        }
        if (isTogether)
            all.faces = all.album->facesTogether(each);
    }
    grid_->setPlaceholder(isTogether                         ? tr("No photo shows them all.")
                          : all.kind == FaceSet::Kind::Found ? tr("Nobody in this folder looks like that.")
                                                             : QString());
    grid_->setSet(std::move(all), showPhotos_->isChecked() || isTogether, keepsPlace);
    showState();
}

FaceSet GroupView::subject() const {
    if (showsPhoto())
        return photo_->chosen();
    const FaceSet& shown = tiles_.set();
    if (shown.album != album_.grouped()->album || (!hasSelection() && std::ranges::any_of(sets_, &FaceSet::isMixed)))
        return {};
    return faceSetOf(*album_.grouped(), hasSelection() ? grid_->chosenFaces() : shown.faces);
}

void GroupView::showState() {
    using enum FaceSet::Kind;
    const FaceSet set = isVisible() ? subject() : FaceSet();
    const bool hasSubject = !set.faces.empty();
    const bool isSelected = hasSubject && hasSelection();
    // A photo that shows several of the people doesn't say which of them is meant.
    const bool isClear = hasSubject && (showsPhoto() || sets_.size() == 1 || (isSelected && !tiles_.showsPhotos()));
    const bool areGroups = !showsPhoto() && sets_.size() > 1 &&
                           std::ranges::all_of(sets_, [](const FaceSet& one) { return one.kind == Group; });
    const bool isInGroup = showsPhoto() || sets_.size() != 1 || sets_[0].kind == Group || set.person;
    name_->setEnabled(isClear);
    nameField_->setEnabled(isClear);
    nameField_->setPlaceholderText(!hasSubject  ? tr("Select faces to name them")
                                   : !isClear   ? QString()
                                   : isSelected ? tr("Name the selection")
                                                : tr("Who is this?"));
    if (!nameField_->isModified())
        nameField_->setText(isClear && !isSelected ? QString::fromStdString(tiles_.set().name()) : QString());
    takeOut_->setEnabled(isSelected && isClear && isInGroup && !set.isSetAside());
    merge_->setEnabled(hasSubject && (isSelected ? set.faces.size() > 1 && !set.person && !tiles_.showsPhotos()
                                                 : areGroups && !together_->isChecked()));
    ignore_->setEnabled(isClear || (hasSubject && !tiles_.showsPhotos()));
    ignore_->setText(set.isSetAside() || (!hasSubject && tiles_.set().isSetAside()) ? tr("Br&ing Back")
                                                                                    : tr("&Ignore"));
    noFace_->setEnabled(isClear && set.kind != NoFaces && (isSelected || !set.person));
    open_->setEnabled(isSelected && !showsPhoto());
    for (QAction* action : {view_, reveal_})
        action->setEnabled(isSelected || (isVisible() && showsPhoto()));
    photo_->addFace->setEnabled(isVisible() && showsPhoto());
    copy_->setEnabled(hasSubject || (isVisible() && !showsPhoto() && !tiles_.set().faces.empty()));
    together_->setEnabled(!showsPhoto() && sets_.size() > 1);
    showPhotos_->setEnabled(!showsPhoto() && !(together_->isEnabled() && together_->isChecked()));
    hint_->setText(hintFor(set));
}

QString GroupView::hintFor(const FaceSet& subject) const {
    using enum FaceSet::Kind;
    const FaceSet& shown = tiles_.set();
    if (showsPhoto())
        return tr("Click a face, or choose it with ↑ and ↓, to correct it. Drag over a face that was missed.");
    if (shown.faces.empty())
        return {};
    if (hasSelection())
        return tr("Selected: %1. Drag them onto a person, or use the commands above. Esc selects none.")
            .arg(Text::faces(subject.faces.size()));
    if (sets_.size() > 1)
        return together_->isChecked() ? tr("These show them all, the oldest first.")
                                      : tr("If these groups are one person, merge them.");
    if (shown.kind == Poor)
        return tr("Mien can't tell who these are. You can still give them an enrolled person's name.");
    if (shown.kind == Videos)
        return tr("Double-click a face to go to that moment.");
    if (shown.isMixed())
        return tr("These are different people. Double-click a face to see its photo.");
    if (shown.kind == Found)
        return tr("The most alike come first. A name applies to those that you select, or else to all.");
    if (tiles_.showsPhotos())
        return tr("The oldest come first. Double-click a photo to open it.");
    if (shown.person)
        return tr("The least typical faces come last. Take out any that is someone else.");
    return shown.tagName.empty() ? tr("Type a name and press Enter: Mien then knows this person, in video too.")
                                 : tr("This name is from the photos' tags. Press F2 and Enter to enrol the person.");
}

void GroupView::applyName() {
    const QString name = nameField_->text().trimmed();
    const FaceSet set = subject();
    const bool isOfGroup = !hasSelection() && !showsPhoto();
    const bool isKnown = set.person && set.person->name == name.toStdString();
    // With the completer's list open, Enter arrives twice.
    if (!name.isEmpty() && nameField_->hasFocus() && !set.faces.empty() && !(isKnown && isOfGroup))
        set.person&& isOfGroup ? askWhatIsMeant(set, *set.person, name) : nameAs(set, name);
    if (!isOfGroup)
        nameField_->clear();
    nameField_->setModified(false);
    if (isOfGroup)
        Q_EMIT named();
    else
        stack_->currentWidget()->setFocus();
}

void GroupView::nameAs(const FaceSet& set, const QString& typed) {
    settleName(this, edits_.gallery(), typed, [this, set](const QString& name) { edits_.name(set, name); });
}

void GroupView::askWhatIsMeant(const FaceSet& set, const Person& person, const QString& name) {
    const QString former = QString::fromStdString(person.name);
    nameField_->setText(former);
    auto* box =
        new MessageDialog(this, MessageDialog::Tone::Question,
                          tr("Mien takes these faces for %1. Is %2 someone else, or their new name?").arg(former, name),
                          Text::tr("Cancel"));
    box->addAnswer(tr("Name &Someone Else"), [=, this] { nameAs(set, name); });
    box->addAnswer(tr("&Rename"), [=, this] {
        settleName(
            this, edits_.gallery(), name, [=, this](const QString& meant) { edits_.rename(person, meant); }, person.id);
    });
    box->open();
}

void GroupView::open() {
    const FaceSet set = subject();
    if (!hasSelection() || set.faces.empty())
        return;
    if (set.album->photos[set.album->faces[set.faces[0]].photo].isVideo)
        return openInViewer();
    photo_->open(tiles_.set(), set.faces[0]);
    stack_->setCurrentWidget(photo_);
    photo_->setFocus();
    showState();
}

void GroupView::openInViewer() {
    if (showsPhoto()) {
        Q_EMIT viewerRequested(photo_->file(), 0);
    } else if (const FaceSet set = subject(); !set.faces.empty()) {
        const std::size_t first = std::ranges::min(set.faces);
        Q_EMIT viewerRequested(set.album->fileOf(first), set.album->faces[first].seconds);
    }
}

void GroupView::askToCopy() {
    const std::vector<std::filesystem::path> files = filesOf(hasSelection() ? subject() : tiles_.set());
    const auto report = [this](const SavedFiles& copies) {
        const QString summary =
            copies.present == 0
                ? tr("Copied %1").arg(Text::photos(copies.saved))
                : tr("Copied %1; %L2 there already").arg(Text::photos(copies.saved)).arg(copies.present);
        Q_EMIT announced(summary);
        if (!copies.failures.empty())
            showMessage(window(), tr("%1 couldn't be copied.").arg(Text::photos(copies.failures.size())), true,
                        Text::of(copies.failures));
    };
    const auto copyTo = [=, this](const QString& folder) {
        const auto copy = [=](const Progress& progress) { return copyPhotos(files, folder.toStdString(), progress); };
        runLongTask(window(), tr("Copying %1…").arg(Text::photos(files.size())), copy, report);
    };
    FileDialogs::openFolder(window(), tr("Copy %1 To").arg(Text::photos(files.size())), copyTo);
}

} // namespace mien
