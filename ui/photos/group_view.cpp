#include "ui/photos/group_view.h"

#include "ui/common/controls.h"
#include "ui/common/desktop.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/enrolling/similar_name.h"
#include "vision/library/originals.h"

#include <QCompleter>
#include <QPushButton>
#include <QToolBar>

namespace mien {

GroupView::GroupView(AlbumEdits& edits, Thumbnails& thumbnails, QAbstractItemModel& names)
    : edits_(edits), tiles_(thumbnails), grid_(new TileGrid(tiles_, thumbnails)), nameField_(new QLineEdit),
      hint_(hintLabel()) {
    createActions();
    nameField_->setAccessibleName(tr("Name of the group"));
    nameField_->setAcceptDrops(false);
    nameField_->setMinimumWidth(10 * fontMetrics().height());
    auto* completer = new QCompleter(&names, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setCompletionRole(Qt::DisplayRole);
    nameField_->setCompleter(completer);
    grid_->setContextMenuPolicy(Qt::ActionsContextMenu);
    grid_->addActions({open_, reveal_, takeOut_, copy_});

    auto* tools = new QToolBar;
    tools->setIconSize({18, 18});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools->addActions({takeOut_, merge_, ignore_, copy_});
    tools->addSeparator();
    tools->addAction(showPhotos_);
    auto* top = new QHBoxLayout;
    top->addWidget(nameField_, 1, Qt::AlignTop);
    tools->layout()->setContentsMargins({});
    top->addWidget(tools);
    createColumn({top, {grid_, 1}, hint_}, this)->setContentsMargins({});

    connect(nameField_, &QLineEdit::returnPressed, this, &GroupView::applyName);
    connect(grid_, &QAbstractItemView::doubleClicked, this, &GroupView::open);
    connect(grid_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &GroupView::showState);
    showState();
}

GroupView::~GroupView() {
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
    name_ = create("nameGroup", {}, tr("&Name the Group"), {Qt::Key_F2}, [this] {
        nameField_->setFocus();
        nameField_->selectAll();
    });
    takeOut_ = create("takeOut", "take-out", tr("&Take Out"), {QKeySequence::Delete},
                      [this] { edits_.takeOut(sets_.at(0), grid_->chosenFaces()); });
    merge_ = create("mergeGroups", "merge", tr("&Merge"), {Qt::CTRL | Qt::Key_J}, [this] { edits_.merge(sets_); });
    ignore_ = create("ignoreGroup", "ignore", {}, {Qt::CTRL | Qt::Key_I}, [this] {
        sets_.at(0).kind == FaceSet::Kind::Ignored ? edits_.stopIgnoring(subject()) : edits_.ignore(subject());
    });
    open_ = create("openPhoto", {}, tr("Open in the &Viewer"), {Qt::Key_Return, Qt::Key_Enter}, &GroupView::open);
    reveal_ = create("revealPhoto", {}, tr("Show in the File Mana&ger"), {},
                     [this] { Desktop::showInFileManager(filesOf(grid_->chosenFaces()).at(0)); });
    copy_ = create("copyPhotos", "copy", tr("&Copy the Photos To…"), {}, &GroupView::askToCopy);
    copy_->setIconText(tr("Copy To…"));
    showPhotos_ = checkable(create("showPhotos", "photos", tr("Whole Photos"), {},
                                   [this](bool isOn) { grid_->setSet(tiles_.set(), isOn, true); }));
    takeOut_->setToolTip(tr("The selected faces are someone else"));
    merge_->setToolTip(tr("Select several groups, with Ctrl, that are one person"));
    for (QAction* action : {name_, merge_, ignore_})
        action->setShortcutContext(Qt::WindowShortcut);
    addActions({name_, merge_, ignore_});
}

void GroupView::setSets(std::vector<FaceSet> sets, bool isNewSelection) {
    sets_ = std::move(sets);
    FaceSet all = sets_.empty() ? FaceSet() : sets_.front();
    if (sets_.size() > 1) {
        // A search finds faces that are in the groups too.
        std::set<std::size_t> listed;
        all = {.album = all.album};
        for (const FaceSet& set : sets_)
            std::ranges::copy_if(set.faces, std::back_inserter(all.faces),
                                 [&](std::size_t face) { return listed.insert(face).second; });
    }
    if (isNewSelection || !nameField_->isModified())
        nameField_->setText(all.person ? QString::fromStdString(all.person->name) : QString());
    grid_->setPlaceholder(all.kind == FaceSet::Kind::Found ? tr("Nobody in this folder looks like that.") : QString());
    grid_->setSet(std::move(all), showPhotos_->isChecked(), !isNewSelection);
    showState();
}

FaceSet GroupView::subject() const {
    const bool isPart = std::ranges::any_of(sets_, &FaceSet::isMixed) ||
                        (tiles_.set().kind == FaceSet::Kind::Found && grid_->selectionModel()->hasSelection());
    return isPart ? tiles_.set().only(grid_->chosenFaces()) : tiles_.set();
}

void GroupView::showState() {
    using enum FaceSet::Kind;
    const FaceSet& shown = tiles_.set();
    const bool isThere = isVisible() && !shown.faces.empty();
    const bool isOne = sets_.size() == 1;
    const bool hasSelection = isThere && grid_->selectionModel()->hasSelection();
    const bool isMixed = std::ranges::any_of(sets_, &FaceSet::isMixed);
    const bool hasSubject = isMixed ? hasSelection : isThere;
    name_->setEnabled(hasSubject && isOne);
    nameField_->setEnabled(name_->isEnabled());
    nameField_->setPlaceholderText(!isOne ? QString() : isMixed ? tr("Select faces to name them") : tr("Who is this?"));
    takeOut_->setEnabled(hasSelection && isOne && shown.kind == Group);
    merge_->setEnabled(isThere && !isOne &&
                       std::ranges::all_of(sets_, [](const FaceSet& set) { return set.kind == Group; }));
    ignore_->setEnabled(hasSubject);
    ignore_->setText(!sets_.empty() && sets_[0].kind == Ignored ? tr("Br&ing Back") : tr("&Ignore"));
    open_->setEnabled(hasSelection);
    reveal_->setEnabled(hasSelection);
    copy_->setEnabled(isThere);

    if (shown.faces.empty())
        hint_->clear();
    else if (!isOne)
        hint_->setText(tr("If these groups are one person, merge them."));
    else if (shown.kind == Poor)
        hint_->setText(tr("Mien can't tell who these are. You can still give them an enrolled person's name."));
    else if (isMixed)
        hint_->setText(tr("These are different people. Double-click a face to see its photo."));
    else if (shown.kind == Found)
        hint_->setText(tr("The most alike come first. A name applies to those that you select, or else to all."));
    else if (shown.person && showPhotos_->isChecked())
        hint_->setText(tr("Double-click a photo to open it."));
    else if (shown.person)
        hint_->setText(tr("The least typical faces come last. Take out any that is someone else."));
    else
        hint_->setText(tr("Type a name and press Enter: Mien then knows this person, in video too."));
}

void GroupView::applyName() {
    const QString name = nameField_->text().trimmed();
    const FaceSet set = subject();
    // With the completer's list open, Enter arrives twice.
    if (!name.isEmpty() && nameField_->hasFocus() && !(set.person && set.person->name == name.toStdString()))
        set.person ? askWhatIsMeant(set, *set.person, name) : nameAs(set, name);
    if (set.isMixed())
        nameField_->clear();
    nameField_->setModified(false);
    Q_EMIT named();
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

std::vector<std::filesystem::path> GroupView::filesOf(const std::vector<std::size_t>& faces) const {
    std::vector<std::filesystem::path> files;
    for (const std::size_t photo : tiles_.set().album->photosOf(faces))
        files.push_back(tiles_.set().album->photos[photo].files.front());
    return files;
}

void GroupView::open() {
    const std::vector<std::filesystem::path> chosen = filesOf(grid_->chosenFaces());
    const std::vector<std::filesystem::path> all = filesOf(tiles_.set().faces);
    if (!chosen.empty())
        Q_EMIT openRequested(all, std::ranges::find(all, chosen.front()) - all.begin());
}

void GroupView::askToCopy() {
    // One selected face is only where the user last clicked.
    const std::vector<std::size_t> chosen = grid_->chosenFaces();
    const std::vector<std::filesystem::path> files = filesOf(chosen.size() > 1 ? chosen : tiles_.set().faces);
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
