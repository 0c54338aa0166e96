#include "ui/watch/questions.h"

#include "ui/common/images.h"
#include "vision/gallery/enrolment/samples.h"

namespace mien {

ViewQuestions::ViewQuestions(GalleryService& gallery, Feed& feed, const VisitsModel& visits,
                             const Corrections& corrections)
    : QuestionCard(gallery), feed_(feed), visits_(visits), corrections_(corrections) {
    setObjectName("viewQuestion");
    connect(&feed.presenter(), &Presenter::frameChanged, this, [this](const ViewFramePtr& frame) {
        frame_ = frame;
        review();
    });
    connect(&feed, &Feed::sourceChanged, this, [this] {
        frame_.reset();
        forgetAnswers();
        withdraw();
    });
}

/// A face that has left is still asked about for a while, since people pass a door quickly.
bool ViewQuestions::isOutdated(const Subject& subject) {
    constexpr qint64 lingerMilliseconds = 15'000;
    const std::vector<Face>& faces = frame_->result.faces;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (keyOf(faces, i) != subject.first)
            continue;
        if (faces[i].identity)
            return true;
        sinceInView_.start();
    }
    return sinceInView_.hasExpired(lingerMilliseconds);
}

void ViewQuestions::review() {
    // While faces are hidden, the card would show a stranger's.
    if (!frame_ || !frame_->style.layers.names || !frame_->style.visibility.shows(std::optional<PersonId>()))
        return withdraw();
    if (asked() && isOutdated(*asked()))
        withdraw();
    const std::vector<Face>& faces = frame_->result.faces;
    for (std::size_t i = 0; i < faces.size() && !asked(); ++i) {
        const Face& face = faces[i];
        if (!face.suggestion || (face.track && !isFitForNaming(face)))
            continue;
        if (const Subject subject(keyOf(faces, i), face.suggestion->person); !isSettled(subject))
            askAbout(face, *face.suggestion, subject);
    }
}

void ViewQuestions::askAbout(const Face& face, const Identity& person, const Subject& subject) {
    const Visit* visit = visits_.visitOf(face);
    const auto yes = [=, this, origin = feed_.cameraName(),
                      visits = visit && !visit->person ? corrections_.correctionOf(*visit) : Correction()] {
        // The visit may have begun since.
        const Visit* now = visits_.visitOf(face);
        confirmSuggestion(
            gallery_, person, [=] { return std::vector{sampleOf(face, origin)}; },
            now && !now->person ? corrections_.correctionOf(*now) : visits);
    };
    sinceInView_.start();
    ask({subject, toImage(face.portrait.pixels), yes,
         [=, this] { denySuggestion(gallery_, person, {{face.descriptors}}); }});
}

VisitQuestions::VisitQuestions(GalleryService& gallery, const ViewSettings& settings, const VisitsModel& visits,
                               const Corrections& corrections)
    : QuestionCard(gallery), settings_(settings), visits_(visits), corrections_(corrections) {
    setObjectName("visitQuestion");
    throttle_.setSingleShot(true);
    throttle_.setInterval(300);
    connect(&throttle_, &QTimer::timeout, this, &VisitQuestions::review);
    const auto reviewSoon = [this] {
        if (!throttle_.isActive())
            throttle_.start();
    };
    const auto judgeAgain = [this, reviewSoon] {
        jobs_.cancel();
        isJudging_ = false;
        judged_.clear();
        reviewSoon();
    };
    connect(&visits, &QAbstractItemModel::rowsInserted, this, reviewSoon);
    connect(&visits, &QAbstractItemModel::rowsRemoved, this, reviewSoon);
    connect(&visits, &QAbstractItemModel::modelReset, this, reviewSoon);
    connect(&visits, &QAbstractItemModel::dataChanged, this, reviewSoon);
    connect(&gallery, &GalleryService::changed, this, judgeAgain);
    connect(&settings, &ViewSettings::changed, this, judgeAgain);
    connect(&settings, &ViewSettings::changed, this, &VisitQuestions::review);
}

void VisitQuestions::prefer(const Visit* selected) {
    const std::optional<std::int64_t> id = selected ? std::optional(selected->id) : std::nullopt;
    if (std::exchange(preferred_, id) == id || !id)
        return;
    withdraw();
    review();
}

/// The selected one first.
std::vector<const VisitsModel::Row*> VisitQuestions::strangersVisits() const {
    constexpr int latest = 200;
    std::vector<const Row*> found;
    for (int row = 0; row < std::min(visits_.rowCount(), latest); ++row)
        if (const Row& visit = visits_.at(visits_.index(row)); !visit.person && corrections_.faceOf(visit))
            found.insert(visit.id == preferred_ ? found.begin() : found.end(), &visit);
    return found;
}

void VisitQuestions::judge(const std::vector<const Row*>& visits) {
    std::map<std::int64_t, Judged> known = std::exchange(judged_, {});
    std::map<std::int64_t, Judged> due;
    for (const Row* visit : visits) {
        const std::shared_ptr<const Sample> face = corrections_.faceOf(*visit);
        if (known[visit->id].face == face)
            judged_.insert(known.extract(visit->id));
        else
            due[visit->id].face = face;
    }
    if (due.empty() || std::exchange(isJudging_, true))
        return;
    const auto work = [due, matcher = gallery_.state().matcher,
                       strictness = settings_.analysis().strictness]() mutable {
        // A match is asked about too: the visit was over before it could be made.
        for (auto& [id, one] : due) {
            const Naming naming = matcher->judge(one.face->descriptors, strictness);
            one.suggestion = naming.identity ? naming.identity : naming.suggestion;
        }
        return due;
    };
    jobs_.run(work, [this](const std::map<std::int64_t, Judged>& results) {
        isJudging_ = false;
        judged_.insert(results.begin(), results.end());
        review();
    });
}

void VisitQuestions::review() {
    if (!gallery_.state().matcher || !settings_.visibility().shows(std::optional<PersonId>()))
        return withdraw();
    const std::vector<const Row*> visits = strangersVisits();
    judge(visits);
    if (isJudging_)
        return;
    const Row* first = nullptr;
    for (const Row* visit : visits) {
        const std::optional<Identity>& person = judged_[visit->id].suggestion;
        if (!person || isSettled(subjectOf(*visit, *person)))
            continue;
        if (asked() && *asked() == subjectOf(*visit, *person))
            return;
        first = first ? first : visit;
    }
    withdraw();
    if (const Judged judged = first ? judged_[first->id] : Judged(); judged.suggestion)
        askAbout(*first, judged.face, *judged.suggestion);
}

void VisitQuestions::askAbout(const Row& visit, const std::shared_ptr<const Sample>& face, const Identity& person) {
    Sample sample = *face;
    sample.id = sample.enrolled = 0;
    const auto yes = [=, this, visits = corrections_.correctionOf(visit)] {
        confirmSuggestion(
            gallery_, person, [sample] { return std::vector{sample}; }, visits);
    };
    ask({subjectOf(visit, person), fromJpeg(sample.crop), yes,
         [=, this] { denySuggestion(gallery_, person, {sample}); },
         tr("Listed as %1.").arg(visits_.titleOf(visit, visits_.showsCameras()))});
}

} // namespace mien
