#pragma once

#include "ui/people/people_model.h"
#include "ui/video/feed.h"
#include "vision/visits/visit_csv.h"
#include "vision/visits/visit_keeper.h"

namespace mien {

/// The visits of the playing video, or those of all cameras and streams, latest first. It keeps the live ones in the
/// gallery if the user has chosen that.
class VisitsModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Where the visit lies between the earliest arrival and now, as a QPointF of two fractions.
    static constexpr int spanRole = Qt::UserRole + 2;

    VisitsModel(const Feed& feed, GalleryService& gallery, const PeopleModel& people);

    /// Stores the visits that are still open.
    ~VisitsModel() override;

    std::string csv() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    /// Empty for a stranger.
    void arrived(const QString& name);

private:
    void startSource();
    void watch();
    void adoptGallery();
    void finish(std::vector<Visit> ended);
    void store();
    void refresh();
    QString timesOf(const Visit& visit, bool isOngoing) const;
    std::vector<Visit>& history() { return isCameraOrStream_ ? liveHistory_ : sourceHistory_; }

    const Feed& feed_;
    GalleryService& gallery_;
    const PeopleModel& people_;
    bool isCameraOrStream_ = false;
    TimeFormat format_ = TimeFormat::SecondsIntoFile;
    VisitLog log_;
    std::int64_t lastFrame_ = -1;
    double now_ = 0;
    std::vector<Visit> liveHistory_;
    std::vector<Visit> sourceHistory_;
    std::vector<Visit> unstored_;
    std::shared_ptr<VisitKeeper> keeper_ = std::make_shared<VisitKeeper>();
    bool storing_ = false;
    std::set<int> announced_;

    std::vector<Visit> rows_;
    std::set<int> ongoing_;
};

} // namespace mien
