#include "ui/photos/groups_list.h"

#include "ui/common/text.h"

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
        break;
    case FaceSet::Kind::Found:
        return tr("Like your photo");
    case FaceSet::Kind::Singles:
        return tr("Seen once");
    case FaceSet::Kind::Poor:
        return tr("Unclear");
    case FaceSet::Kind::Ignored:
        return tr("Ignored");
    }
    return set.person ? QString::fromStdString(set.person->name) : tr("Unnamed");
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
    setAcceptDrops(false);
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
