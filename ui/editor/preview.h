#pragma once

#include "ui/common/jobs.h"
#include "ui/editor/plan_document.h"

#include <QImage>
#include <QTimer>

namespace mien {

/// The state that the editor's views share: a document, a time, the chosen track, and the covered frame at that time.
/// Frames are rendered in the background, and only the latest request counts.
class Preview : public QObject {
    Q_OBJECT

public:
    struct Shot {
        double seconds = 0;
        QSize size = {}; ///< of the whole frame
        QRect part = {}; ///< the part of the frame that `image` shows
        QImage image = {};
    };

    Preview();

    void setDocument(PlanDocument* document);
    /// Null while there is none.
    PlanDocument* document() const { return document_; }
    bool isVideo() const { return document_ && document_->plan().frames > 1; }
    const Shot& shot() const { return shot_; }
    bool isBusy() const { return isBusy_; }

    /// 0 for none.
    int selected() const { return selected_; }
    const CoverTrack* selectedTrack() const { return document_ ? document_->track(selected_) : nullptr; }
    void select(int track) { selectMany(track == 0 ? std::set<int>() : std::set{track}, track); }
    /// All the selected tracks, of which `selected` is the one with handles.
    const std::set<int>& selection() const { return selection_; }
    void selectMany(std::set<int> tracks, int current = 0);
    void toggleSelection(int track);
    /// Selects the track, with any `others`, and, unless it is in this frame, seeks to its best view.
    void reveal(int track, std::set<int> others = {});

    void seek(double seconds);
    void skip(double seconds);
    void step(int frames);
    bool isPlaying() const { return ticks_.isActive(); }
    void setPlaying(bool playing);
    void setPlaysSound(bool plays);
    void setShowsCovers(bool shows);
    /// `part` is the visible area in frame pixels, and `scale` is device pixels per frame pixel.
    void setViewport(const QRectF& part, double scale);

Q_SIGNALS:
    void documentChanged();
    /// Also after `documentChanged`.
    void planChanged();
    void selectionChanged();
    void revealed();
    void shotChanged();
    void playingChanged();
    void failed(const QString& message);
    void soundFailed(const QString& message);

private:
    struct Request {
        std::optional<double> seconds = {};
        int steps = 0;
    };
    class Renderer;

    void request();
    void followWithSound();

    PlanDocument* document_ = nullptr;
    int selected_ = 0;
    std::set<int> selection_;
    bool playsSound_ = true;
    bool showsCovers_ = true;
    QRectF viewport_;
    double scale_ = 1;
    Shot shot_;
    Request wanted_;
    double lastSought_ = 0;
    bool isBusy_ = false;
    bool isStale_ = false;
    QTimer ticks_;
    Clock::time_point playedSince_;
    double playedFrom_ = 0;
    std::shared_ptr<Renderer> renderer_;
    Jobs jobs_;
    Jobs sound_;
};

} // namespace mien
