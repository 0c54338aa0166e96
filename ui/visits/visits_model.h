#pragma once

#include "ui/people/people_model.h"
#include "ui/video/view_settings.h"
#include "vision/session/visit_session.h"

namespace mien {

/// The visits of the playing video, or those of all cameras and streams, latest first. An event changes only its row.
class VisitsModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Where the visit lies between the earliest arrival and now, as a QPointF of two fractions.
    static constexpr int spanRole = Qt::UserRole + 2;

    VisitsModel(GalleryService& gallery, const PeopleModel& people, const ViewSettings& settings);

    /// Shows the list that this source's visits go to.
    void showSource(const SourceInfo& source);
    void apply(const VisitUpdate& update);

    std::string csv() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    /// Empty for a stranger.
    void arrived(const QString& name);

private:
    struct Row : Visit {
        bool isOpen = false;
        bool isFromFile = false; ///< it was read from the gallery, and not seen in this run
    };
    /// In order of arrival, and then of id.
    using Rows = std::deque<Row>;

    const Rows& rows() const { return source_.isCameraOrStream() ? liveRows_ : sourceRows_; }
    void put(Rows& rows, Row row);
    void erase(Rows& rows, std::size_t place);
    void rewind(double seconds);
    void followGallery();
    void mergeStored(const std::vector<StoredVisit>& stored);
    QString timesOf(const Row& visit) const;

    GalleryService& gallery_;
    const PeopleModel& people_;
    const ViewSettings& settings_;
    SourceInfo source_;
    double now_ = 0;
    Rows liveRows_;
    Rows sourceRows_;
};

} // namespace mien
