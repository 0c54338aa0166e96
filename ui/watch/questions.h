#pragma once

#include "ui/enrolling/question_card.h"
#include "ui/watch/corrections.h"

#include <QElapsedTimer>

namespace mien {

/// Asks about the faces in view. A question keeps its picture, so that it can't change under the user's finger.
class ViewQuestions : public QuestionCard {
    Q_OBJECT

public:
    ViewQuestions(GalleryService& gallery, Feed& feed, const VisitsModel& visits, const Corrections& corrections);

private:
    void review() override;
    bool isOutdated(const Subject& subject);
    void askAbout(const Face& face, const Identity& person, const Subject& subject);

    const Feed& feed_;
    const VisitsModel& visits_;
    const Corrections& corrections_;
    ViewFramePtr frame_;
    QElapsedTimer sinceInView_;
};

/// Asks about the selected visit, or else the latest strangers' visits.
class VisitQuestions : public QuestionCard {
    Q_OBJECT

public:
    VisitQuestions(GalleryService& gallery, const ViewSettings& settings, const VisitsModel& visits,
                   const Corrections& corrections);

    void prefer(const Visit* selected);

private:
    using Row = VisitsModel::Row;
    struct Judged {
        std::shared_ptr<const Sample> face;
        std::optional<Identity> suggestion;
    };

    void review() override;
    std::vector<const Row*> strangersVisits() const;
    /// One answer holds for all of a stranger's visits.
    static Subject subjectOf(const Row& visit, const Identity& person) {
        return {visit.stranger.value_or(visit.id), person.person};
    }
    void judge(const std::vector<const Row*>& visits);
    void askAbout(const Row& visit, const std::shared_ptr<const Sample>& face, const Identity& person);

    const ViewSettings& settings_;
    const VisitsModel& visits_;
    const Corrections& corrections_;
    std::optional<std::int64_t> preferred_;
    std::map<std::int64_t, Judged> judged_; ///< by visit, against the present gallery
    bool isJudging_ = false;
    QTimer throttle_;
    Jobs jobs_;
};

} // namespace mien
