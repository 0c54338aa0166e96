#pragma once

#include "ui/common/jobs.h"
#include "ui/playback/view_frame.h"
#include "ui/services/view_settings.h"

namespace mien {

/// Turns a source's results into frames to show. Faces are hidden off the GUI thread, and the frames reach it through
/// a mailbox that holds only the newest.
class Presenter : public QObject {
    Q_OBJECT

public:
    explicit Presenter(const ViewSettings& settings);

    /// Drops the current source, and returns the sink for the next source's results.
    ResultSink restart();
    /// The sink for that source's frames as they are captured. While the analysis lags by several frames, captured
    /// frames are shown with the latest results, unless faces are being hidden.
    std::function<void(const Frame&)> captureSink();
    /// Shows the leader's frames until the next `restart`.
    void follow(const Presenter& leader);
    void setShowsCamera(bool isCamera) { isCamera_ = isCamera; }
    /// While a camera gives no picture, its last one must not look live.
    void setDead(bool isDead);

    /// Gives `OverlayStyle::numbers` for each frame.
    using Numbering = std::function<std::vector<int>(const FrameResult&)>;
    void setNumbering(Numbering numbering) { numbering_ = std::move(numbering); }
    /// Presents the frame again if its numbers have changed.
    void renumber();

    /// Whether the source has given a frame.
    bool hasFrame() const { return frame_ != nullptr; }
    /// The time of the latest frame, or 0.
    double seconds() const { return frame_ ? frame_->result.frame.seconds : 0; }
    /// Also null just after the visibility has changed, until the frame has been redacted again.
    ViewFramePtr frame() const;

Q_SIGNALS:
    /// Null after `restart`.
    void frameChanged(const mien::ViewFramePtr& frame);

private:
    struct Mailbox;

    void collect();
    void followSettings();
    void present(ViewFrame frame);

    const ViewSettings& settings_;
    bool isCamera_ = false;
    bool isDead_ = false;
    Numbering numbering_;
    std::shared_ptr<Mailbox> mailbox_;
    ViewFramePtr frame_;
    QMetaObject::Connection following_;
    Jobs jobs_;
};

} // namespace mien
