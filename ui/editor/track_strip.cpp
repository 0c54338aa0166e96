#include "ui/editor/track_strip.h"

#include <QScopedValueRollback>

namespace mien {

TrackStrip::TrackStrip(Preview& preview, TracksModel& tracks)
    : RowList(&tracks, new RowDelegate, tr("Faces")), preview_(preview), tracks_(tracks) {
    setSelectionMode(ExtendedSelection);
    setSelectionRectVisible(true);
    setMinimumWidth(16 * fontMetrics().height());
    connect(&preview, &Preview::selectionChanged, this, &TrackStrip::showSelection);
    connect(&tracks, &TracksModel::modelReset, this, &TrackStrip::showSelection);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &TrackStrip::passSelection);
    connect(&preview, &Preview::planChanged, this,
            [this] { setPlaceholder(preview_.document() ? tr("No face was found.") : QString()); });
}

void TrackStrip::showSelection() {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    QItemSelection rows;
    for (const int track : preview_.selection())
        rows.select(tracks_.indexOf(track), tracks_.indexOf(track));
    selectionModel()->setCurrentIndex(tracks_.indexOf(preview_.selected()), QItemSelectionModel::NoUpdate);
    selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
}

void TrackStrip::passSelection() {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    std::set<int> chosen;
    for (const QModelIndex& row : selectedIndexes())
        chosen.insert(tracks_.trackAt(row));
    const int current = tracks_.trackAt(currentIndex());
    if (chosen.empty())
        preview_.select(0);
    else
        preview_.reveal(chosen.contains(current) ? current : *chosen.begin(), chosen);
}

} // namespace mien
