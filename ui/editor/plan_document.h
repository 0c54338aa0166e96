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
    /// An immutable copy, which other threads may read.
    const std::shared_ptr<const CoverPlan>& snapshot() const { return plan_; }
    QUndoStack& history() { return history_; }

    /// Null if no track has that number.
    const CoverTrack* track(int number) const;
    /// The number of tracks that Mien left visible and the user has not confirmed.
    int unconfirmed() const;

    int doubtful() const;

    /// By track. A reopened plan has none until they are set.
    const std::optional<std::map<int, Descriptors>>& faces() const { return faces_; }
    void setFaces(std::map<int, Descriptors> faces) { faces_ = std::move(faces); }

    void setStyle(const CoverStyle& style);

    // Each of these can be undone, and does nothing without such a track.
    /// What Mien shows by itself, and not the user, is left for the user to confirm.
    void setVisible(const std::set<int>& numbers, bool isVisible, bool isByUser = true);
    void confirm(const std::set<int>& numbers);
    void remove(const std::set<int>& numbers);
    /// The joined track has the lowest of the numbers. Returns false if they can't be one track.
    bool join(const std::set<int>& numbers);
    void startAt(int number, double seconds);
    void endAt(int number, double seconds);
    /// Consecutive adjustments of one key frame make a single undo step.
    void adjust(int number, double seconds, const cv::Rect2f& box);
    void replace(int number, const QString& summary, const CoverTrack& track);
    /// Returns the new track's number.
    int add(const CoverTrack& track);

Q_SIGNALS:
    void changed();

private:
    class Edit;
    using Tracks = std::map<int, std::optional<CoverTrack>>; ///< an empty one is removed

    template <typename Change>
    void edit(const QString& summary, const std::set<int>& numbers, Change change, std::optional<double> keyFrame = {});
    void put(const Tracks& tracks);

    std::filesystem::path file_;
    std::vector<Error> warnings_;
    std::shared_ptr<const CoverPlan> plan_;
    std::optional<std::map<int, Descriptors>> faces_;
    int nextNumber_;
    QUndoStack history_;
};

} // namespace mien
