#pragma once

#include "vision/hiding/blur_file.h"

#include <QUndoStack>

namespace mien {

/// One file's plan, with the history of the user's corrections.
class PlanDocument : public QObject {
    Q_OBJECT

public:
    PlanDocument(std::filesystem::path file, BlurResult found);

    const std::filesystem::path& file() const { return file_; }
    const std::vector<Error>& warnings() const { return warnings_; }
    const CoverPlan& plan() const { return *plan_; }
    /// It never changes, so other threads may read it.
    const std::shared_ptr<const CoverPlan>& snapshot() const { return plan_; }
    QUndoStack& history() { return history_; }

    /// Null if there is none of that number.
    const CoverTrack* track(int number) const;
    /// The tracks that Mien left visible, and the user has yet to agree to.
    int unconfirmed() const;

    void setStyle(const CoverStyle& style);

    // Each of these can be undone, and does nothing without such a track.
    void toggle(int number);
    void confirm(int number);
    void remove(int number);
    void startAt(int number, double seconds);
    void endAt(int number, double seconds);
    /// Adjustments of one key frame, one after another, are one step.
    void adjust(int number, double seconds, const cv::Rect2f& box);
    void replace(int number, const QString& summary, const CoverTrack& track);
    /// Returns its number.
    int add(const CoverTrack& track);

Q_SIGNALS:
    void changed();

private:
    class Edit;

    template <typename Change>
    void edit(const QString& summary, int number, Change change, std::optional<double> keyFrame = {});
    void put(int number, const std::optional<CoverTrack>& track);

    std::filesystem::path file_;
    std::vector<Error> warnings_;
    std::shared_ptr<const CoverPlan> plan_;
    int nextNumber_;
    QUndoStack history_;
};

} // namespace mien
