#include "ui/viewer/transport_bar.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/text.h"
#include "ui/viewer/go_to_dialog.h"

#include <QMenu>
#include <QSlider>

namespace mien {
namespace {

constexpr int stepsPerSecond = 100;
constexpr double skipSeconds = 5;
constexpr std::array<double, 6> playbackSpeeds{0.25, 0.5, 1, 1.5, 2, 4};

QString speedText(double speed) {
    return (speed == 0.25 ? "¼" : speed == 0.5 ? "½" : speed == 1.5 ? "1½" : QString::number(speed)) + "×";
}

} // namespace

TransportBar::TransportBar(Feed& feed, const FaceHistory& history, bool& playsSound, QAction* timeline)
    : feed_(feed), history_(history), pause_(createAction(this, "pause", {}, {Qt::Key_Space, Qt::CTRL | Qt::Key_P})),
      back_(createAction(this, "", tr("&Back 5 Seconds"), {Qt::CTRL | Qt::Key_Left})),
      forward_(createAction(this, "", tr("&Forward 5 Seconds"), {Qt::CTRL | Qt::Key_Right})),
      frameBack_(createAction(this, "frameBack", tr("P&revious Frame"), {Qt::Key_Comma}, iconOf("frame-back"))),
      frameOn_(createAction(this, "frameOn", tr("Ne&xt Frame"), {Qt::Key_Period}, iconOf("frame-on"))),
      goTo_(createAction(this, "goTo", tr("&Go to a Time or Frame…"), {Qt::Key_G})),
      slower_(createAction(this, "slower", tr("S&lower"), {Qt::Key_Minus})),
      faster_(createAction(this, "faster", tr("Fast&er"), {Qt::Key_Plus, Qt::Key_Equal})),
      sound_(checkable(createAction(this, "sound", tr("So&und"), {Qt::Key_0}))), slider_(new QSlider(Qt::Horizontal)),
      time_(new QToolButton) {
    connect(pause_, &QAction::triggered, this, [this] { feed_.setPaused(!feed_.isPaused()); });
    connect(back_, &QAction::triggered, this, [this] { skip(-skipSeconds); });
    connect(forward_, &QAction::triggered, this, [this] { skip(skipSeconds); });
    connect(frameBack_, &QAction::triggered, this, [this] { feed_.step(-1); });
    connect(frameOn_, &QAction::triggered, this, [this] { feed_.step(1); });

    connect(goTo_, &QAction::triggered, this, [this] { (new GoToDialog(feed_, history_, window()))->open(); });
    connectSound(playsSound);

    speed_ = menuButton(createSpeedMenu());
    speed_->setToolTip(tr("Speed (− and +)"));
    time_->setObjectName("position");
    time_->setAutoRaise(true);
    connect(time_, &QToolButton::clicked, goTo_, &QAction::trigger);
    slider_->setAccessibleName(tr("Position"));
    slider_->setSingleStep(stepsPerSecond);
    slider_->setPageStep(10 * stepsPerSecond);
    connect(slider_, &QSlider::actionTriggered, this,
            [this] { feed_.seek(static_cast<double>(slider_->sliderPosition()) / stepsPerSecond); });

    QWidget* stepBack = flatButton(frameBack_);
    QWidget* stepOn = flatButton(frameOn_);
    QWidget* sound = flatButton(sound_);
    seekingControls_ = {stepBack, stepOn, slider_, speed_, sound};
    QBoxLayout* layout = createRow({flatButton(pause_), stepBack, stepOn, {slider_, 1}, time_, speed_, sound}, this);
    layout->setContentsMargins(6, 2, 6, 2);
    layout->setSpacing(4);
    layout->addStretch();
    layout->addWidget(flatButton(timeline, Qt::ToolButtonTextBesideIcon));
    connect(&feed, &Feed::sourceChanged, this, &TransportBar::showState);
    connect(&feed, &Feed::pausedChanged, this, &TransportBar::showState);
    connect(&feed, &Feed::speedChanged, this, &TransportBar::showState);
    connect(&history, &FaceHistory::changed, this, &TransportBar::showPosition);
    connect(&feed, &Feed::troubleChanged, this, &TransportBar::showPosition);
    connect(&feed.presenter(), &Presenter::frameChanged, this, [this](const ViewFramePtr& frame) {
        seconds_ = frame ? std::optional(frame->result.frame.seconds) : std::nullopt;
        showPosition();
    });
    showState();
}

QMenu* TransportBar::createSpeedMenu() {
    auto* menu = new QMenu(tr("Speed"), this);
    for (const double speed : playbackSpeeds) {
        QAction* action = checkable(menu->addAction(speedText(speed), this, [this, speed] { feed_.setSpeed(speed); }));
        connect(menu, &QMenu::aboutToShow, action, [=, this] { action->setChecked(feed_.speed() == speed); });
    }
    const auto shift = [this](int steps) {
        const auto now = std::ranges::find(playbackSpeeds, feed_.speed()) - playbackSpeeds.begin();
        feed_.setSpeed(playbackSpeeds.at(std::clamp<std::ptrdiff_t>(now + steps, 0, playbackSpeeds.size() - 1)));
    };
    connect(slower_, &QAction::triggered, this, [shift] { shift(-1); });
    connect(faster_, &QAction::triggered, this, [shift] { shift(1); });
    return menu;
}

void TransportBar::connectSound(bool& playsSound) {
    const auto play = [this](bool on) {
        sound_->setChecked(on);
        feed_.setPlaysSound(on);
        showState();
    };
    sound_->setIconVisibleInMenu(false);
    sound_->setChecked(playsSound);
    feed_.setPlaysSound(playsSound);
    connect(sound_, &QAction::triggered, this, [play, &playsSound](bool on) { play(playsSound = on); });
    connect(&feed_, &Feed::sourceChanged, this, [play, &playsSound] { play(playsSound); });
    connect(&feed_, &Feed::soundFailed, this, [this, play](const QString& message) {
        play(false); // for this video only
        Q_EMIT announced(message);
    });
}

void TransportBar::showState() {
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    const bool canSeek = source.duration > 0;
    pause_->setEnabled(source.kind != SourceKind::Photo && (!feed_.leader() || feed_.isPaused()));
    pause_->setText(feed_.isPaused() ? tr("&Play") : tr("&Pause"));
    pause_->setIcon(iconOf(feed_.isPaused() ? "play" : "pause"));
    for (QAction* action : {back_, forward_, frameBack_, frameOn_, goTo_, slower_, faster_})
        action->setEnabled(canSeek);
    sound_->setEnabled(source.hasSound);
    sound_->setIcon(iconOf(source.hasSound && sound_->isChecked() ? "sound" : "mute"));
    sound_->setToolTip(source.hasSound ? tr("Sound on or off (0)") : tr("This video has no sound"));
    speed_->setText(speedText(feed_.speed()));
    time_->setEnabled(canSeek);
    time_->setMinimumWidth(0);
    time_->setToolTip(canSeek ? tr("Go to a time or frame (G)") : QString());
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
    if (source.kind == SourceKind::Video) {
        const QString time = Text::moment(seconds) + (source.duration > 0 ? " / " + Text::clock(source.duration) : "");
        const FaceTable& table = history_.table();
        time_->setText((table.reaches(seconds) ? tr("%1 · frame %2") : tr("%1 · frame ≈%2"))
                           .arg(time)
                           .arg(table.frameAt(seconds)));
        // It only ever grows, so that the slider doesn't twitch.
        time_->setMinimumWidth(std::max(time_->minimumWidth(), time_->sizeHint().width()));
        return;
    }
    if (!source.isLive() || !seconds_)
        time_->setText({});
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
