#pragma once

#include "ui/common/row_list.h"
#include "ui/photos/face_sets.h"
#include "ui/photos/thumbnails.h"

namespace mien {

class FaceSetsModel : public ListModel {
    Q_OBJECT

public:
    explicit FaceSetsModel(Thumbnails& thumbnails) : thumbnails_(thumbnails) {}

    const std::vector<FaceSet>& sets() const { return sets_; }
    /// `sought` is the thumbnail for a search's result.
    void setSets(std::vector<FaceSet> sets, const QImage& sought);

    static QString titleOf(const FaceSet& set);

    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::size_t count() const override { return sets_.size(); }

    Thumbnails& thumbnails_;
    std::vector<FaceSet> sets_;
    QImage sought_;
    mutable std::map<int, std::size_t> photoCounts_; ///< of the rows that have been shown
};

/// The groups, which stay selected while they grow, move and are named.
class GroupsList : public RowList {
    Q_OBJECT

public:
    GroupsList(FaceSetsModel& model, const Thumbnails& thumbnails);

    void setSets(std::vector<FaceSet> sets, const QImage& sought);
    /// In the list's order.
    std::vector<FaceSet> chosen() const;
    /// Selects the next group that has no name, starting over at the end. False if there is none.
    bool selectNextUnnamed(bool skipsCurrent);

Q_SIGNALS:
    /// `isNewSelection` is false if the same groups are selected, and only their content has changed.
    void chosenChanged(bool isNewSelection);
    /// The selected faces were dropped on a group.
    void facesDropped(const mien::FaceSet& group);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// Invalid unless the row there is another group.
    QModelIndex dropTargetAt(const QDropEvent& event) const;

    QPersistentModelIndex target_;
    FaceSetsModel& model_;
    bool isReplacing_ = false;
    bool isUsersChoice_ = false;
};

} // namespace mien
