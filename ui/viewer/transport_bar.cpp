#include "ui/viewer/transport_bar.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/text.h"

#include <QLabel>
#include <QSlider>

namespace mien {
namespace {

constexpr int stepsPerSecond = 100;
constexpr double skipSeconds = 5;

} // namespace

TransportBar::TransportBar(Feed& feed, QAction* timeline)
    : feed_(feed), pause_(createAction(this, "pause", {}, {Qt::Key_Space, Qt::CTRL | Qt::Key_P})),
      back_(createAction(this, "", tr("&Back 5 Seconds"), {Qt::CTRL | Qt::Key_Left})),
      forward_(createAction(this, "", tr("&Forward 5 Seconds"), {Qt::CTRL | Qt::Key_Right})),
      frameBack_(createAction(this, "frameBack", tr("P&revious Frame"), {Qt::Key_Comma}, iconOf("frame-back"))),
      frameOn_(createAction(this, "frameOn", tr("Ne&xt Frame"), {Qt::Key_Period}, iconOf("frame-on"))),
      slider_(new QSlider(Qt::Horizontal)), time_(new QLabel) {
    connect(pause_, &QAction::triggered, this, [this] { feed_.setPaused(!feed_.isPaused()); });
    connect(back_, &QAction::triggered, this, [this] { skip(-skipSeconds); });
    connect(forward_, &QAction::triggered, this, [this] { skip(skipSeconds); });
    connect(frameBack_, &QAction::triggered, this, [this] { feed_.step(-1); });
    connect(frameOn_, &QAction::triggered, this, [this] { feed_.step(1); });

    time_->setObjectName("position");
    slider_->setAccessibleName(tr("Position"));
    slider_->setSingleStep(stepsPerSecond);
    slider_->setPageStep(10 * stepsPerSecond);
    connect(slider_, &QSlider::actionTriggered, this,
            [this] { feed_.seek(static_cast<double>(slider_->sliderPosition()) / stepsPerSecond); });

    QWidget* stepBack = flatButton(frameBack_);
    QWidget* stepOn = flatButton(frameOn_);
    seekingControls_ = {stepBack, stepOn, slider_};
    QBoxLayout* layout = createRow({flatButton(pause_), stepBack, stepOn, {slider_, 1}, time_}, this);
    layout->setContentsMargins(6, 2, 6, 2);
    layout->setSpacing(4);
    layout->addStretch();
    layout->addWidget(flatButton(timeline, Qt::ToolButtonTextBesideIcon));
    connect(&feed, &Feed::sourceChanged, this, &TransportBar::showState);
    connect(&feed, &Feed::pausedChanged, this, &TransportBar::showState);
    connect(&feed, &Feed::troubleChanged, this, &TransportBar::showPosition);
    connect(&feed.presenter(), &Presenter::frameChanged, this, [this](const ViewFramePtr& frame) {
        seconds_ = frame ? std::optional(frame->result.frame.seconds) : std::nullopt;
        showPosition();
    });
    showState();
}

void TransportBar::showState() {
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    const bool canSeek = source.duration > 0;
    pause_->setEnabled(source.kind != SourceKind::Photo && (!feed_.leader() || feed_.isPaused()));
    pause_->setText(feed_.isPaused() ? tr("&Play") : tr("&Pause"));
    pause_->setIcon(iconOf(feed_.isPaused() ? "play" : "pause"));
    for (QAction* action : {back_, forward_, frameBack_, frameOn_})
        action->setEnabled(canSeek);
    for (QWidget* control : std::as_const(seekingControls_))
        control->setVisible(canSeek);
    // Stopping short of the very end leaves a frame to show there.
    slider_->setMaximum(static_cast<int>(std::clamp(source.duration - 0.1, 0.0, 1e7) * stepsPerSecond));
    showPosition();
}

void TransportBar::showPosition() {
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    const double seconds = seconds_.value_or(0);
    if (!slider_->isSliderDown())
        slider_->setValue(static_cast<int>(std::min(seconds, 1e7) * stepsPerSecond));
    if (source.kind == SourceKind::Video)
        time_->setText(source.duration > 0 ? Text::clock(seconds) + " / " + Text::clock(source.duration)
                                           : Text::clock(seconds));
    else if (!source.isLive() || !seconds_)
        time_->clear();
    else if (feed_.isPaused())
        time_->setText(feed_.hasEnded() ? tr("Ended") : tr("Paused"));
    else
        time_->setText(feed_.isInTrouble() ? tr("No signal") : tr("Live"));
}

void TransportBar::skip(double seconds) {
    feed_.seek(std::clamp(slider_->value() + seconds * stepsPerSecond, 0.0, static_cast<double>(slider_->maximum())) /
               stepsPerSecond);
}

} // namespace mien
