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

    /// Forgets the last source, and returns where the next one's results go. That must not outlive this.
    ResultSink restart();
    /// Where that source's frames go as they are captured. While the analysis is several behind, they are shown with
    /// its latest results, unless faces are to be hidden.
    std::function<void(const Frame&)> captureSink();
    /// Shows the other's frames, until the next `restart`.
    void follow(const Presenter& leader);
    void describeSource(bool isCamera, Fields fields);

    /// Whether the source has given a frame.
    bool hasFrame() const { return frame_ != nullptr; }
    /// Null also for the moment that it takes to follow a change of who may be seen.
    ViewFramePtr frame() const;

Q_SIGNALS:
    /// Null when the source is forgotten.
    void frameChanged(const mien::ViewFramePtr& frame);

private:
    struct Mailbox;

    void post(const std::shared_ptr<Mailbox>& mailbox, std::optional<FrameResult> result);
    void deliver(const std::shared_ptr<Mailbox>& mailbox);
    void followSettings();
    void present(ViewFrame frame);

    const ViewSettings& settings_;
    bool isCamera_ = false;
    Fields fields_;
    std::shared_ptr<Mailbox> mailbox_;
    ViewFramePtr frame_;
    QMetaObject::Connection following_;
    Jobs jobs_;
};

} // namespace mien
