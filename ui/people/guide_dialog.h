#pragma once

#include "ui/playback/presenter.h"
#include "vision/gallery/enrolment/guided_enrolment.h"

#include <QDialog>

class QLabel;
class QProgressBar;
class QPushButton;

namespace mien {

class ThumbnailStrip;
class VideoView;

/// Shows the live picture with prompts while a few varied samples are gathered. It accepts itself when done.
class GuideDialog : public QDialog {
    Q_OBJECT

public:
    /// Follows `track`, or else the first face that is alone in view.
    GuideDialog(const Presenter& presenter, ViewSettings& settings, std::optional<int> track, QWidget* parent);

    VideoView& view() const { return *view_; }
    std::vector<Face> views() const { return guide_.views(); }
    std::optional<int> track() const { return guide_.track(); }

    void done(int result) override;

private:
    void watch(const ViewFramePtr& frame);

    const Presenter& presenter_;
    ViewSettings& settings_;
    VideoView* view_;
    GuidedEnrolment guide_;
    QLabel* prompt_;
    QProgressBar* progress_;
    ThumbnailStrip* kept_;
    QPushButton* enough_ = nullptr;
    Clock::time_point promptShown_;
};

} // namespace mien
