#include "ui/editor/editor_actions.h"

#include "ui/common/icons.h"
#include "ui/editor/tracks_model.h"

#include <QMenu>
#include <QUndoGroup>

namespace mien {
namespace {

struct Arrow {
    Qt::Key key;
    QPoint step;
};

constexpr std::array<Arrow, 4> arrows{
    {{Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}}};

bool needsConfirming(const CoverTrack& track) {
    return track.awaitsConfirmation() || track.isDoubtful();
}

} // namespace

EditorActions::EditorActions(Preview& preview, CoverCanvas& canvas, const TracksModel& tracks,
                             const QList<QWidget*>& views, QWidget* window)
    : editMenu(new QMenu(tr("&Edit"), window)), viewMenu(new QMenu(tr("&View"), window)),
      goMenu(new QMenu(tr("&Go"), window)), preview_(preview), canvas_(canvas), tracks_(tracks), views_(views),
      histories_(new QUndoGroup(this)) {
    createEditMenu();
    createViewMenu();
    createGoMenu();
    connect(&preview, &Preview::documentChanged, this, [this] {
        QUndoStack* history = preview_.document() ? &preview_.document()->history() : nullptr;
        if (history)
            histories_->addStack(history);
        histories_->setActiveStack(history);
    });
    for (const auto signal :
         {&Preview::planChanged, &Preview::selectionChanged, &Preview::shotChanged, &Preview::playingChanged})
        connect(&preview, signal, this, &EditorActions::showState);
    connect(&canvas, &CoverCanvas::draftChanged, this, &EditorActions::showState);
    showState();
}

QAction* EditorActions::add(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, Needs needs,
                            const std::function<void()>& act) {
    QAction* action = menu->addAction(text, this, act);
    action->setShortcuts(keys);
    static const QSet<Qt::Key> shared{Qt::Key_Left, Qt::Key_Right, Qt::Key_Up,     Qt::Key_Down,
                                      Qt::Key_Home, Qt::Key_End,   Qt::Key_Return, Qt::Key_Space};
    if (shared.contains(keys.first()[0].key())) {
        action->setShortcutContext(Qt::WidgetShortcut);
        for (QWidget* view : std::as_const(views_))
            if (needs != Needs::Box || !view->inherits("QListView"))
                view->addAction(action);
    }
    needs_.emplace_back(action, needs);
    return action;
}

void EditorActions::createEditMenu() {
    undo = histories_->createUndoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    undo->setIcon(iconOf("undo"));
    redo = histories_->createRedoAction(this);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    redo->setIcon(iconOf("redo"));
    editMenu->addActions({undo, redo});
    editMenu->addSeparator();

    addSelectionCommands();
    editMenu->addSeparator();
    addBoxCommands();
}

std::set<int> EditorActions::tracksWhere(const std::function<bool(const CoverTrack&)>& holds) const {
    std::set<int> numbers;
    for (const auto& [number, track] : preview_.document()->plan().tracks)
        if (holds(track))
            numbers.insert(number);
    return numbers;
}

bool EditorActions::isAnySelected(const std::function<bool(const CoverTrack&)>& holds) const {
    return std::ranges::any_of(preview_.selection(),
                               [&](int number) { return holds(*preview_.document()->track(number)); });
}

void EditorActions::removeSelected() {
    int row = tracks_.rowCount();
    for (const int track : preview_.selection())
        row = std::min(row, tracks_.indexOf(track).row());
    preview_.document()->remove(std::set(preview_.selection()));
    preview_.select(tracks_.trackAt(tracks_.index(std::min(row, tracks_.rowCount() - 1))));
}

void EditorActions::addSelectionCommands() {
    add(editMenu, tr("Select A&ll"), {Qt::CTRL | Qt::Key_A}, Needs::Document,
        [this] { preview_.selectMany(tracksWhere([](const CoverTrack&) { return true; })); });
    add(editMenu, tr("Select the D&oubtful Covers"), {Qt::Key_D}, Needs::Document,
        [this] { preview_.selectMany(tracksWhere(&CoverTrack::isDoubtful)); });
    editMenu->addSeparator();

    // Of a mixed selection, all are hidden first.
    toggle = add(editMenu, {}, {Qt::Key_H}, Needs::Track, [this] {
        preview_.document()->setVisible(std::set(preview_.selection()), !isAnySelected(&CoverTrack::isVisible));
    });
    confirm = add(editMenu, tr("&Confirm"), {Qt::Key_C}, Needs::Unconfirmed, [this] {
        preview_.document()->confirm(std::set(preview_.selection()));
        for (int row = 0; row < tracks_.rowCount(); ++row)
            if (const int number = tracks_.trackAt(tracks_.index(row));
                needsConfirming(*preview_.document()->track(number)))
                return preview_.reveal(number);
    });
    remove =
        add(editMenu, tr("&Delete"), {Qt::Key_Delete, Qt::Key_Backspace}, Needs::Track, [this] { removeSelected(); });
    add(editMenu, tr("Sho&w This Person Everywhere"), {Qt::Key_P}, Needs::Face, [this] { Q_EMIT personChosen(true); });
    add(editMenu, tr("Hide This Person E&verywhere"), {Qt::SHIFT | Qt::Key_P}, Needs::Face,
        [this] { Q_EMIT personChosen(false); });
    add(editMenu, tr("Join the Trac&ks"), {Qt::CTRL | Qt::Key_J}, Needs::Tracks, [this] {
        if (!preview_.document()->join(std::set(preview_.selection())))
            Q_EMIT announced(
                tr("Those can't be one track: they are in two places at once, or only some are drawn boxes."));
    });
}

void EditorActions::addBoxCommands() {
    add(editMenu, tr("S&tart Here"), {Qt::Key_I}, Needs::TrackInVideo,
        [this] { preview_.document()->startAt(preview_.selected(), preview_.shot().seconds); });
    add(editMenu, tr("&End Here"), {Qt::Key_O}, Needs::TrackInVideo,
        [this] { preview_.document()->endAt(preview_.selected(), preview_.shot().seconds); });
    editMenu->addSeparator();

    addBox = add(editMenu, tr("&New Box"), {Qt::Key_N}, Needs::Document, [this] { canvas_.startDraft(); });
    addBox->setIcon(iconOf("add-box"));
    addBox->setToolTip(tr("Cover a missed face, or anything else. You can also drag a box over it."));
    add(editMenu, tr("&Add the New Box"), {Qt::Key_Return, Qt::Key_Enter}, Needs::Draft,
        [this] { canvas_.endDraft(true); });
    add(editMenu, tr("Dro&p the New Box"), {Qt::Key_Escape}, Needs::Draft, [this] { canvas_.endDraft(false); });
    add(editMenu, tr("&Follow the Box Again"), {Qt::Key_F}, Needs::DrawnInVideo, [this] { Q_EMIT followingAsked(); });
    QMenu* adjust = editMenu->addMenu(tr("Ad&just the Box"));
    const QStringList moves{tr("Move Left"), tr("Move Right"), tr("Move Up"), tr("Move Down")};
    const QStringList sizes{tr("Narrower"), tr("Wider"), tr("Taller"), tr("Shorter")};
    for (int index = 0; const Arrow arrow : arrows)
        add(adjust, moves[index++], {Qt::SHIFT | arrow.key}, Needs::Box, [this, arrow] {
            canvas_.nudge(arrow.step, {0, 0});
        });
    for (int index = 0; const Arrow arrow : arrows)
        add(adjust, sizes[index++], {Qt::CTRL | Qt::SHIFT | arrow.key}, Needs::Box, [this, arrow] {
            canvas_.nudge({}, {arrow.step.x(), -arrow.step.y()});
        });
}

void EditorActions::createViewMenu() {
    peek = add(viewMenu, tr("Look &Under"), {Qt::Key_U}, Needs::Document,
               [this] { preview_.setShowsCovers(!peek->isChecked()); });
    peek->setCheckable(true);
    peek->setIcon(iconOf("eye"));
    peek->setToolTip(tr("See what is under the covers. It doesn't change what is saved."));
    viewMenu->addSeparator();
    add(viewMenu, tr("Zoom &In"), {Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn}, Needs::Document,
        [this] { canvas_.zoomBy(Zoom::step); });
    add(viewMenu, tr("Zoom &Out"), {Qt::Key_Minus, QKeySequence::ZoomOut}, Needs::Document,
        [this] { canvas_.zoomBy(1 / Zoom::step); });
    add(viewMenu, tr("&Fit"), {Qt::Key_0, Qt::CTRL | Qt::Key_0}, Needs::Document, [this] { canvas_.fit(); });
    QMenu* pan = viewMenu->addMenu(tr("&Pan"));
    const QStringList ways{tr("Left"), tr("Right"), tr("Up"), tr("Down")};
    for (int index = 0; const Arrow arrow : arrows)
        add(pan, ways[index++], {Qt::ALT | arrow.key}, Needs::Document,
            [this, arrow] { canvas_.pan(QPointF(arrow.step) / 4); });
}

void EditorActions::createGoMenu() {
    add(goMenu, tr("Previous F&ace"), {Qt::Key_Up}, Needs::Document, [this] { selectNeighbour(-1); });
    add(goMenu, tr("Next Fa&ce"), {Qt::Key_Down}, Needs::Document, [this] { selectNeighbour(1); });
    goMenu->addSeparator();
    play = add(goMenu, {}, {Qt::Key_Space}, Needs::Video, [this] { preview_.setPlaying(!preview_.isPlaying()); });
    frameBack = add(goMenu, tr("P&revious Frame"), {Qt::Key_Left}, Needs::Video, [this] { preview_.step(-1); });
    frameBack->setIcon(iconOf("frame-back"));
    frameOn = add(goMenu, tr("&Next Frame"), {Qt::Key_Right}, Needs::Video, [this] { preview_.step(1); });
    frameOn->setIcon(iconOf("frame-on"));
    sound =
        add(goMenu, tr("So&und"), {Qt::Key_M}, Needs::Video, [this] { preview_.setPlaysSound(sound->isChecked()); });
    sound->setCheckable(true);
    sound->setChecked(true);
    sound->setIcon(iconOf("sound"));
    add(goMenu, tr("&Back a Second"), {Qt::CTRL | Qt::Key_Left}, Needs::Video, [this] { preview_.skip(-1); });
    add(goMenu, tr("&Forward a Second"), {Qt::CTRL | Qt::Key_Right}, Needs::Video, [this] { preview_.skip(1); });
    add(goMenu, tr("Previous &Key Frame"), {Qt::Key_J}, Needs::TrackInVideo, [this] { goToKeyFrame(-1); });
    add(goMenu, tr("Next Ke&y Frame"), {Qt::Key_K}, Needs::TrackInVideo, [this] { goToKeyFrame(1); });
    add(goMenu, tr("&Start"), {Qt::Key_Home}, Needs::Video, [this] { preview_.seek(0); });
    add(goMenu, tr("&End"), {Qt::Key_End}, Needs::Video,
        [this] { preview_.seek(preview_.document()->plan().lastSeconds); });
}

void EditorActions::selectNeighbour(int rows) {
    if (const int count = tracks_.rowCount(); count > 0) {
        const int row = tracks_.indexOf(preview_.selected()).row();
        preview_.reveal(tracks_.trackAt(tracks_.index(row < 0 ? 0 : std::clamp(row + rows, 0, count - 1))));
    }
}

/// The first and last keys of each path count as key frames too.
void EditorActions::goToKeyFrame(int direction) {
    double nearest = INFINITY;
    for (const CoverPath& path : preview_.selectedTrack()->paths)
        for (const PathKey& key : path)
            if (const double ahead = (key.seconds - preview_.shot().seconds) * direction;
                ahead > preview_.document()->plan().frameSeconds() / 2 &&
                (key.isPinned || &key == &path.front() || &key == &path.back()))
                nearest = std::min(nearest, ahead);
    if (std::isfinite(nearest))
        preview_.seek(preview_.shot().seconds + nearest * direction);
}

void EditorActions::showState() {
    const CoverTrack* track = preview_.selectedTrack();
    const std::map<Needs, bool> met{{Needs::Document, preview_.document() != nullptr},
                                    {Needs::Video, preview_.isVideo()},
                                    {Needs::Track, track != nullptr},
                                    {Needs::Face, track && track->kind == CoverTrack::Kind::Face},
                                    {Needs::Tracks, preview_.isVideo() && preview_.selection().size() > 1},
                                    {Needs::Unconfirmed, isAnySelected(needsConfirming)},
                                    {Needs::TrackInVideo, track && preview_.isVideo()},
                                    {Needs::DrawnInVideo, track && preview_.isVideo() &&
                                                              track->kind == CoverTrack::Kind::Drawn &&
                                                              track->at(preview_.shot().seconds)},
                                    {Needs::Box, canvas_.hasDraft() || (track && track->at(preview_.shot().seconds))},
                                    {Needs::Draft, canvas_.hasDraft()}};
    for (const auto& [action, needs] : needs_)
        action->setEnabled(met.at(needs));
    toggle->setText(track && !isAnySelected(&CoverTrack::isVisible) ? tr("S&how") : tr("&Hide"));
    if (const QString text = preview_.isPlaying() ? tr("&Pause") : tr("&Play"); text != play->text()) {
        play->setText(text);
        play->setIcon(iconOf(preview_.isPlaying() ? "pause" : "play"));
    }
}

} // namespace mien
