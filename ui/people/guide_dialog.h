#pragma once

#include "ui/video/feed.h"
#include "vision/gallery/guided_enrolment.h"

#include <QDialog>

class QLabel;
class QProgressBar;
class QPushButton;

namespace mien {

class ThumbnailStrip;

/// Shows the live picture with prompts while a few varied samples are gathered. It accepts itself when done.
class GuideDialog : public QDialog {
    Q_OBJECT

public:
    GuideDialog(Feed& feed, QWidget* parent);

    std::vector<Face> views() const { return guide_.views(); }

    void done(int result) override;

private:
    void watch();

    Feed& feed_;
    GuidedEnrolment guide_;
    QLabel* prompt_;
    QProgressBar* progress_;
    ThumbnailStrip* kept_;
    QPushButton* enough_ = nullptr;
    Clock::time_point promptShown_;
};

} // namespace mien
