#pragma once

#include "ui/playback/face_choice.h"
#include "ui/playback/face_history.h"

#include <QTimer>

namespace mien {

/// One person in the face table.
struct Subject {
    QString title; ///< such as "Ada (1, 4)" or "Face 2"
    std::set<int> tracks;

    bool operator==(const Subject&) const = default;
};

/// Whom the charts and the summary are about: the chosen face or else the largest, and anyone compared with them.
class Subjects : public QObject {
    Q_OBJECT

public:
    Subjects(const Feed& feed, FaceChoice& choice, const FaceHistory& history, const ViewSettings& settings);

    /// None, one or two.
    const std::vector<Subject>& studied() const { return studied_; }
    /// Those who are in view longest, at most `count`.
    std::vector<Subject> everyone(std::size_t count) const;
    /// Both take a track of the table.
    void study(int track);
    void compareWith(std::optional<int> track);

Q_SIGNALS:
    void changed();

private:
    Subject subjectOf(std::set<int> tracks) const;
    void update();

    const Feed& feed_;
    FaceChoice& choice_;
    const FaceHistory& history_;
    const ViewSettings& settings_;
    std::optional<int> first_;
    std::optional<int> second_;
    std::optional<int> followedKey_; ///< the choice on screen that `first_` came from
    std::vector<Subject> studied_;
    QTimer throttle_;
};

} // namespace mien
