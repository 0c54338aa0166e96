#pragma once

#include "ui/people/people_model.h"
#include "ui/video/feed.h"
#include "ui/visits/visit_saver.h"
#include "vision/visits/visit_csv.h"

namespace mien {

/// The visits of the playing video, or those of all cameras and streams, latest first.
class VisitsModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Where the visit lies between the earliest arrival and now, as a QPointF of two fractions.
    static constexpr int spanRole = Qt::UserRole + 2;

    VisitsModel(const Feed& feed, GalleryService& gallery, const PeopleModel& people);

    /// Ends the visits that are still open.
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
    Clock::time_point lastCaptured_;
    double now_ = 0;
    std::vector<Visit> liveHistory_;
    std::vector<Visit> sourceHistory_;
    VisitSaver saver_{gallery_};
    std::set<int> announced_;

    std::vector<Visit> rows_;
    std::set<int> ongoing_;
};

} // namespace mien
