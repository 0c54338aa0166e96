#include "ui/photos/groups_list.h"

#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "ui/photos/tile_grid.h"

#include <QDropEvent>
#include <QMimeData>
#include <QScrollBar>

namespace mien {
namespace {

/// The row that has most of the faces that `before` had.
std::optional<int> successorOf(const FaceSet& before, const std::vector<FaceSet>& sets,
                               const std::unordered_map<std::int64_t, int>& rowOfFace) {
    if (before.kind != FaceSet::Kind::Group) {
        const auto found = std::ranges::find(sets, before.kind, &FaceSet::kind);
        return found == sets.end() ? std::nullopt : std::optional(static_cast<int>(found - sets.begin()));
    }
    std::map<int, int> counts;
    for (const std::size_t face : before.faces)
        if (const auto found = rowOfFace.find(before.album->faces[face].id); found != rowOfFace.end())
            ++counts[found->second];
    const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    return most == counts.end() ? std::nullopt : std::optional(most->first);
}

} // namespace

void FaceSetsModel::setSets(std::vector<FaceSet> sets, const QImage& sought) {
    beginResetModel();
    sets_ = std::move(sets);
    sought_ = sought;
    photoCounts_.clear();
    endResetModel();
}

QString FaceSetsModel::titleOf(const FaceSet& set) {
    switch (set.kind) {
    case FaceSet::Kind::Group:
    case FaceSet::Kind::Chosen:
        break;
    case FaceSet::Kind::Found:
        return tr("Like your photo");
    case FaceSet::Kind::Singles:
        return tr("Seen once");
    case FaceSet::Kind::Poor:
        return tr("Unclear");
    case FaceSet::Kind::Ignored:
        return tr("Ignored");
    case FaceSet::Kind::Videos:
        return tr("In videos");
    case FaceSet::Kind::NoFaces:
        return tr("Not faces");
    }
    return set.name().empty() ? tr("Unnamed") : QString::fromStdString(set.name());
}

QVariant FaceSetsModel::data(const QModelIndex& index, int role) const {
    const FaceSet& set = sets_.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return titleOf(set);
    case Qt::AccessibleDescriptionRole:
    case RowDelegate::subtitleRole:
        if (set.isMixed())
            return Text::faces(set.faces.size());
        if (!photoCounts_.contains(index.row()))
            photoCounts_[index.row()] = set.album->photosOf(set.faces).size();
        if (!set.tagName.empty())
            return set.person ? tr("%1 · tagged %2")
                                    .arg(Text::photos(photoCounts_[index.row()]), QString::fromStdString(set.tagName))
                              : tr("%1 · from tags").arg(Text::photos(photoCounts_[index.row()]));
        return Text::photos(photoCounts_[index.row()]);
    case RowDelegate::thumbnailRole:
        if (set.kind == FaceSet::Kind::Found)
            return sought_;
        return set.isMixed() ? QImage() : thumbnails_.of(set.album->faces[set.faces.front()]);
    default:
        return {};
    }
}

GroupsList::GroupsList(FaceSetsModel& model, const Thumbnails& thumbnails)
    : RowList(&model, new RowDelegate, tr("Groups")), model_(model) {
    setSelectionMode(ExtendedSelection);
    setAcceptDrops(true);
    setDropIndicatorShown(false);
    connect(&thumbnails, &Thumbnails::loaded, viewport(), qOverload<>(&QWidget::update));
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (isReplacing_)
            return;
        isUsersChoice_ = true;
        Q_EMIT chosenChanged(true);
    });
}

std::vector<FaceSet> GroupsList::chosen() const {
    QModelIndexList rows = selectionModel()->selectedIndexes();
    std::sort(rows.begin(), rows.end());
    std::vector<FaceSet> sets;
    for (const QModelIndex& row : std::as_const(rows))
        sets.push_back(model_.sets().at(row.row()));
    return sets;
}

bool GroupsList::selectNextUnnamed(bool skipsCurrent) {
    const std::vector<FaceSet>& sets = model_.sets();
    for (std::size_t step = 0; step < sets.size(); ++step) {
        const std::size_t row = (std::max(currentIndex().row(), 0) + step + int{skipsCurrent}) % sets.size();
        if (sets[row].kind == FaceSet::Kind::Group && sets[row].name().empty()) {
            selectionModel()->setCurrentIndex(model_.index(static_cast<int>(row)), QItemSelectionModel::ClearAndSelect);
            return true;
        }
    }
    return false;
}

QModelIndex GroupsList::dropTargetAt(const QDropEvent& event) const {
    const QModelIndex row = indexAt(event.position().toPoint());
    const bool isSource = selectionModel()->isSelected(row) && selectedIndexes().size() == 1;
    return row.isValid() && !isSource && model_.sets()[row.row()].kind == FaceSet::Kind::Group ? row : QModelIndex();
}

void GroupsList::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->hasFormat(TilesModel::mimeType));
}

void GroupsList::dragMoveEvent(QDragMoveEvent* event) {
    RowList::dragMoveEvent(event); // which scrolls near the edges
    target_ = dropTargetAt(*event);
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(target_.isValid());
    viewport()->update();
}

void GroupsList::dragLeaveEvent(QDragLeaveEvent* event) {
    target_ = QModelIndex();
    RowList::dragLeaveEvent(event);
}

void GroupsList::dropEvent(QDropEvent* event) {
    QDragLeaveEvent leaving;
    dragLeaveEvent(&leaving);
    if (const QModelIndex row = dropTargetAt(*event); row.isValid()) {
        event->accept();
        Q_EMIT facesDropped(model_.sets()[row.row()]);
    }
}

void GroupsList::paintEvent(QPaintEvent* event) {
    RowList::paintEvent(event);
    if (QPainter painter(viewport()); target_.isValid())
        paintPatch(painter, visualRect(target_), Qt::NoBrush,
                   QPen(palette().brush(QPalette::Active, QPalette::Highlight), 2));
}

void GroupsList::setSets(std::vector<FaceSet> sets, const QImage& sought) {
    std::vector<FaceSet> before = chosen();
    int formerRow = currentIndex().row();
    // Early in a scan there are only lone faces. The selection moves to the first group, unless the user chose them.
    isUsersChoice_ = isUsersChoice_ && !before.empty();
    if (!isUsersChoice_ && hasFocus() && !before.empty() && before[0].isMixed() && !sets.empty() &&
        sets[0].kind != before[0].kind) {
        before.clear();
        formerRow = 0;
    }
    const bool wasInSight = visualRect(currentIndex()).intersects(viewport()->rect());
    const int scrolled = verticalScrollBar()->value();
    std::unordered_map<std::int64_t, int> rowOfFace;
    for (int row = 0; row < std::ssize(sets); ++row)
        if (sets[row].kind == FaceSet::Kind::Group)
            for (const std::size_t face : sets[row].faces)
                rowOfFace.emplace(sets[row].album->faces[face].id, row);
    std::set<int> rows;
    for (const FaceSet& set : before)
        if (const std::optional<int> row = successorOf(set, sets, rowOfFace))
            rows.insert(*row);
    // After a group is ignored, the one that takes its place is next.
    const bool isNewSelection = rows.empty();
    if (isNewSelection && !sets.empty())
        rows.insert(std::clamp(formerRow, 0, static_cast<int>(sets.size()) - 1));

    isReplacing_ = true;
    model_.setSets(std::move(sets), sought);
    QItemSelection selection;
    for (const int row : rows)
        selection.select(model_.index(row), model_.index(row));
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (!rows.empty())
        selectionModel()->setCurrentIndex(model_.index(*rows.begin()), QItemSelectionModel::NoUpdate);
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    if (wasInSight)
        scrollTo(currentIndex());
    isReplacing_ = false;
    Q_EMIT chosenChanged(isNewSelection);
}

} // namespace mien
