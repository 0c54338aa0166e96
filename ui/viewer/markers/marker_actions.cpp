#include "ui/viewer/markers/marker_actions.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

namespace mien {

MarkerActions::MarkerActions(Feed& feed, MarkerBook& book, QWidget* window)
    : mark(
          createAction(this, "mark", tr("&Mark This Frame"), {Qt::Key_M}, iconOf("marker"), tr("Mark this frame (M)"))),
      startRange(createAction(this, "startRange", tr("&Start a Range"), {Qt::Key_I}, iconOf("range-start"),
                              tr("Start a range here (I)"))),
      endRange(createAction(this, "endRange", tr("&End the Range"), {Qt::Key_O}, iconOf("range-end"),
                            tr("End the range here (O)"))),
      editNote(createAction(this, "editNote", tr("&Write a Note"), {Qt::Key_W})),
      remove(createAction(this, "removeMarker", tr("&Remove the Marker"), {Qt::Key_Delete}, iconOf("erase"))),
      previous(createAction(this, "previousMarker", tr("&Previous Marker"), {Qt::CTRL | Qt::Key_Up})),
      next(createAction(this, "nextMarker", tr("&Next Marker"), {Qt::CTRL | Qt::Key_Down})), feed_(feed), book_(book),
      window_(window) {
    connect(mark, &QAction::triggered, this, [this] {
        book_.add({now(), now()});
        Q_EMIT announced(tr("Marked %1. Press W to write a note.").arg(Text::moment(now())));
        Q_EMIT used();
    });
    connect(startRange, &QAction::triggered, this, [this] {
        book_.setRangeStart(now());
        Q_EMIT announced(tr("The range starts at %1. Press O where it ends.").arg(Text::moment(now())));
    });
    connect(endRange, &QAction::triggered, this, &MarkerActions::finishRange);
    connect(remove, &QAction::triggered, this, &MarkerActions::removeChosen);
    connect(previous, &QAction::triggered, this, [this] { goToNeighbour(false); });
    connect(next, &QAction::triggered, this, [this] { goToNeighbour(true); });
    connect(&book, &MarkerBook::changed, this, &MarkerActions::showState);
    connect(&book, &MarkerBook::failed, this,
            [this](const QString& message) { showMessage(frontmost(window_), message); });
    showState();
}

double MarkerActions::now() const {
    return feed_.presenter().seconds();
}

void MarkerActions::finishRange() {
    const std::optional<double> start = book_.rangeStart();
    if (!start || *start == now()) {
        Q_EMIT announced(tr("Press I where the range starts, and O on a later frame."));
        return;
    }
    const Marker range{std::min(*start, now()), std::max(*start, now())};
    book_.setRangeStart(std::nullopt);
    book_.add(range);
    Q_EMIT announced(tr("Marked %1. Press W to write a note.").arg(Text::span(range.from, range.to)));
    Q_EMIT used();
}

void MarkerActions::removeChosen() {
    const std::optional<Marker> marker = book_.chosen();
    if (!marker)
        return book_.setRangeStart(std::nullopt);
    book_.remove(*marker);
}

void MarkerActions::goToNeighbour(bool isForwards) {
    // While the video plays, the marker just left doesn't count as the previous one.
    const double slack = feed_.isPaused() || isForwards ? 1e-3 : 0.7 * feed_.speed();
    const Markers& all = book_.markers();
    auto found = std::ranges::upper_bound(all, isForwards ? now() + slack : now() - slack, {}, &Marker::from);
    // A marker needn't be exactly on a frame, and several may start together.
    if (const auto chosen = std::ranges::find(all, book_.chosen());
        chosen != all.end() && std::abs(chosen->from - now()) < std::max(slack, 0.05))
        found = isForwards ? chosen + 1 : chosen;
    if (found == (isForwards ? all.end() : all.begin()))
        return;
    const Marker marker = isForwards ? *found : *(found - 1);
    book_.choose(marker);
    feed_.seek(marker.from);
}

void MarkerActions::showState() {
    for (QAction* action : {mark, startRange, endRange, editNote})
        action->setEnabled(book_.isUsable());
    remove->setEnabled(book_.chosen() || book_.rangeStart());
    previous->setEnabled(!book_.markers().empty());
    next->setEnabled(!book_.markers().empty());
}

} // namespace mien
