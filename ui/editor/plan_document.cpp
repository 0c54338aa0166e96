#include "ui/editor/plan_document.h"

#include "vision/hiding/track_edits.h"

namespace mien {

/// Adds, replaces or removes tracks.
class PlanDocument::Edit : public QUndoCommand {
public:
    Edit(PlanDocument& document, const QString& summary, Tracks after, std::optional<double> keyFrame = {})
        : QUndoCommand(summary), document_(document), after_(std::move(after)), keyFrame_(keyFrame) {
        for (const auto& [number, changed] : after_)
            before_[number] = document.track(number) ? std::optional(*document.track(number)) : std::nullopt;
    }

    void redo() override { document_.put(after_); }
    void undo() override { document_.put(before_); }
    int id() const override { return keyFrame_ ? after_.begin()->first : -1; }

    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const Edit&>(*command);
        if (next.keyFrame_ == keyFrame_)
            after_ = next.after_;
        return next.keyFrame_ == keyFrame_;
    }

private:
    PlanDocument& document_;
    Tracks before_;
    Tracks after_;
    std::optional<double> keyFrame_;
};

PlanDocument::PlanDocument(std::filesystem::path file, BlurResult found)
    : file_(std::move(file)), warnings_(std::move(found.warnings)),
      plan_(std::make_shared<const CoverPlan>(std::move(found.plan))), faces_(std::move(found.faces)),
      nextNumber_(plan_->nextNumber()) {}

const CoverTrack* PlanDocument::track(int number) const {
    const auto found = plan_->tracks.find(number);
    return found == plan_->tracks.end() ? nullptr : &found->second;
}

int PlanDocument::unconfirmed() const {
    return plan_->count(&CoverTrack::awaitsConfirmation);
}

int PlanDocument::doubtful() const {
    return plan_->count(&CoverTrack::isDoubtful);
}

void PlanDocument::put(const Tracks& tracks) {
    auto plan = std::make_shared<CoverPlan>(*plan_);
    for (const auto& [number, track] : tracks) {
        if (track)
            plan->tracks[number] = *track;
        else
            plan->tracks.erase(number);
    }
    plan_ = plan;
    Q_EMIT changed();
}

void PlanDocument::setStyle(const CoverStyle& style) {
    if (style == plan_->style)
        return;
    auto plan = std::make_shared<CoverPlan>(*plan_);
    plan->style = style;
    plan_ = plan;
    Q_EMIT changed();
}

template <typename Change>
void PlanDocument::edit(const QString& summary, const std::set<int>& numbers, Change change,
                        std::optional<double> keyFrame) {
    Tracks changed;
    for (const int number : numbers)
        if (const CoverTrack* before = track(number))
            if (std::optional<CoverTrack> after = change(*before); after != *before)
                changed[number] = std::move(after);
    if (!changed.empty())
        history_.push(new Edit(*this, summary, std::move(changed), keyFrame));
}

void PlanDocument::setVisible(const std::set<int>& numbers, bool isVisible, bool isByUser) {
    edit(isVisible ? tr("Show") : tr("Hide"), numbers, [=](CoverTrack track) {
        if (std::exchange(track.isVisible, isVisible) != isVisible)
            track.isConfirmed = isByUser;
        return track;
    });
}

void PlanDocument::confirm(const std::set<int>& numbers) {
    edit(tr("Confirm"), numbers, [](CoverTrack track) {
        track.isConfirmed = track.isConfirmed || track.isVisible || track.isDoubtful();
        return track;
    });
}

void PlanDocument::remove(const std::set<int>& numbers) {
    edit(tr("Delete"), numbers, [](const CoverTrack&) { return std::nullopt; });
}

bool PlanDocument::join(const std::set<int>& numbers) {
    std::vector<CoverTrack> parts;
    Tracks changed;
    for (const int number : numbers) {
        parts.push_back(plan_->tracks.at(number));
        changed[number] = std::nullopt;
    }
    if (!(changed.begin()->second = joinedTrack(std::move(parts))))
        return false;
    history_.push(new Edit(*this, tr("Join"), std::move(changed)));
    return true;
}

void PlanDocument::startAt(int number, double seconds) {
    edit(tr("Start Here"), {number},
         [=](const CoverTrack& track) { return startingAt(track, seconds).value_or(track); });
}

void PlanDocument::endAt(int number, double seconds) {
    edit(tr("End Here"), {number}, [=](const CoverTrack& track) { return endingAt(track, seconds).value_or(track); });
}

void PlanDocument::adjust(int number, double seconds, const cv::Rect2f& box) {
    edit(
        tr("Adjust"), {number}, [&](const CoverTrack& track) { return withKeyFrame(track, seconds, box); }, seconds);
}

void PlanDocument::replace(int number, const QString& summary, const CoverTrack& track) {
    edit(summary, {number}, [&](const CoverTrack&) { return track; });
}

int PlanDocument::add(const CoverTrack& track) {
    history_.push(new Edit(*this, tr("Add a Box"), {{nextNumber_, track}}));
    return nextNumber_++;
}

} // namespace mien
