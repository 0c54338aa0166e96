#include "ui/viewer/faces_model.h"

#include "ui/common/images.h"
#include "ui/common/text.h"

namespace mien {

QString FacesModel::titleOf(const ViewFrame& frame, std::size_t face) {
    const Face& one = frame.result.faces.at(face);
    const OverlayStyle& style = frame.style;
    if (!style.visibility.shows(one))
        return tr("Hidden face");
    if (style.layers.names && one.identity)
        return QString::fromStdString(one.identity->name);
    if (style.layers.names && style.marksStrangers)
        return tr("Unknown");
    const int number = numberOf(frame.result.faces, face, style);
    return number > 0 ? tr("Face %1").arg(number) : tr("Face");
}

QModelIndex FacesModel::indexOf(std::optional<int> key) const {
    return index(static_cast<int>(std::ranges::find(rows_, key.value_or(0), &Row::track) - rows_.begin()));
}

void FacesModel::show(const ViewFramePtr& frame) {
    std::vector<Row> wanted;
    for (std::size_t i = 0; frame && i < frame->result.faces.size(); ++i)
        wanted.push_back({keyOf(frame->result.faces, i), i, frame->result.faces[i]});

    for (int row = rowCount() - 1; row >= 0; --row) {
        if (std::ranges::count(wanted, rows_[row].track, &Row::track) == 0) {
            beginRemoveRows({}, row, row);
            rows_.erase(rows_.begin() + row);
            endRemoveRows();
        }
    }
    frame_ = frame;
    for (const Row& next : wanted) {
        if (const auto present = std::ranges::find(rows_, next.track, &Row::track); present != rows_.end()) {
            *present = next;
        } else {
            beginInsertRows({}, rowCount(), rowCount());
            rows_.push_back(next);
            endInsertRows();
        }
    }
    notifyAllRowsChanged();
}

QVariant FacesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Row& row = rows_.at(index.row());
    const OverlayStyle& style = frame_->style;
    switch (role) {
    case Qt::DisplayRole:
        return titleOf(*frame_, row.index);
    case RowDelegate::subtitleRole:
    case Qt::AccessibleDescriptionRole: {
        QStringList phrases;
        if (style.layers.names && row.face.liveness && row.face.liveness->isPrint())
            phrases << tr("print or screen");
        for (const Field& field : style.fields)
            if (field.kind != Field::Kind::Shares || role == Qt::AccessibleDescriptionRole) // shares are drawn as bars
                phrases << Text::of(row.face, {field}, field.analysis);
        phrases.removeAll(QString());
        return phrases.join(", ");
    }
    case RowDelegate::thumbnailRole:
        return headshot(frame_->pixels, row.face.detection.box, 128)
            .transformed(QTransform::fromScale(style.mirrored ? -1 : 1, 1));
    default:
        return {};
    }
}

} // namespace mien
