#include "ui/editor/plan_document.h"

#include "vision/hiding/track_edits.h"

namespace mien {

/// Adds, replaces or removes one track.
class PlanDocument::Edit : public QUndoCommand {
public:
    Edit(PlanDocument& document, const QString& summary, int number, std::optional<CoverTrack> after,
         std::optional<double> keyFrame = {})
        : QUndoCommand(summary), document_(document), number_(number), after_(std::move(after)), keyFrame_(keyFrame) {
        if (const CoverTrack* track = document.track(number))
            before_ = *track;
    }

    void redo() override { document_.put(number_, after_); }
    void undo() override { document_.put(number_, before_); }
    int id() const override { return keyFrame_ ? number_ : -1; }

    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const Edit&>(*command);
        if (next.keyFrame_ == keyFrame_)
            after_ = next.after_;
        return next.keyFrame_ == keyFrame_;
    }

private:
    PlanDocument& document_;
    int number_;
    std::optional<CoverTrack> before_;
    std::optional<CoverTrack> after_;
    std::optional<double> keyFrame_;
};

PlanDocument::PlanDocument(std::filesystem::path file, BlurResult found)
    : file_(std::move(file)), warnings_(std::move(found.warnings)),
      plan_(std::make_shared<const CoverPlan>(std::move(found.plan))), nextNumber_(plan_->nextNumber()) {}

const CoverTrack* PlanDocument::track(int number) const {
    const auto found = plan_->tracks.find(number);
    return found == plan_->tracks.end() ? nullptr : &found->second;
}

int PlanDocument::unconfirmed() const {
    return static_cast<int>(
        std::ranges::count_if(plan_->tracks, [](const auto& entry) { return entry.second.awaitsConfirmation(); }));
}

void PlanDocument::put(int number, const std::optional<CoverTrack>& track) {
    auto plan = std::make_shared<CoverPlan>(*plan_);
    if (track)
        plan->tracks[number] = *track;
    else
        plan->tracks.erase(number);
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
void PlanDocument::edit(const QString& summary, int number, Change change, std::optional<double> keyFrame) {
    const CoverTrack* before = track(number);
    if (!before)
        return;
    if (std::optional<CoverTrack> after = change(*before); after != *before)
        history_.push(new Edit(*this, summary, number, std::move(after), keyFrame));
}

void PlanDocument::toggle(int number) {
    edit(track(number) && track(number)->isVisible ? tr("Hide") : tr("Show"), number, [](CoverTrack track) {
        track.isConfirmed = track.isVisible = !track.isVisible;
        return track;
    });
}

void PlanDocument::confirm(int number) {
    edit(tr("Confirm"), number, [](CoverTrack track) {
        track.isConfirmed = track.isVisible;
        return track;
    });
}

void PlanDocument::remove(int number) {
    edit(tr("Delete"), number, [](const CoverTrack&) { return std::nullopt; });
}

void PlanDocument::startAt(int number, double seconds) {
    edit(tr("Start Here"), number, [=](const CoverTrack& track) { return startingAt(track, seconds).value_or(track); });
}

void PlanDocument::endAt(int number, double seconds) {
    edit(tr("End Here"), number, [=](const CoverTrack& track) { return endingAt(track, seconds).value_or(track); });
}

void PlanDocument::adjust(int number, double seconds, const cv::Rect2f& box) {
    edit(
        tr("Adjust"), number, [&](const CoverTrack& track) { return withKeyFrame(track, seconds, box); }, seconds);
}

void PlanDocument::replace(int number, const QString& summary, const CoverTrack& track) {
    edit(summary, number, [&](const CoverTrack&) { return track; });
}

int PlanDocument::add(const CoverTrack& track) {
    history_.push(new Edit(*this, tr("Add a Box"), nextNumber_, track));
    return nextNumber_++;
}

} // namespace mien
