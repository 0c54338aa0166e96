#include "ui/watch/cameras/framing_bar.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/watch/cameras/zone_view.h"

#include <QComboBox>
#include <QLabel>

namespace mien {
namespace {

/// Leaves out what a text editor has made invalid, so that it can be set right here.
Framing readable(const Framing::Text& part) {
    try {
        return Framing::from(part);
    } catch (const Error&) {
        return {};
    }
}

} // namespace

FramingBar::FramingBar(CameraWall& wall, ZoneView& view)
    : wall_(wall), view_(view), rotation_(new QComboBox), aspect_(new QComboBox),
      clear_(createAction(this, "clearZones", tr("Remove Zones"), {}, iconOf("erase"),
                          tr("Faces then count anywhere in the picture"))) {
    rotation_->setObjectName("rotation");
    rotation_->addItems({tr("None"), tr("90° right"), tr("180°"), tr("90° left")});
    aspect_->setObjectName("aspect");
    aspect_->setToolTip(tr("The true shape of a picture that comes squeezed, as from some recorders"));
    aspect_->addItem(tr("As sent"), QString());
    for (const QString aspect : {"16:9", "4:3"})
        aspect_->addItem(aspect, aspect);
    rotation_->setAccessibleName(tr("Rotation"));
    aspect_->setAccessibleName(tr("Aspect"));
    const auto labelFor = [](const QString& text, QWidget* control) {
        auto* label = new QLabel(text);
        label->setBuddy(control);
        return label;
    };
    createRow({labelFor(tr("&Rotation:"), rotation_),
               rotation_,
               labelFor(tr("Aspec&t:"), aspect_),
               aspect_,
               {new QWidget, 1}},
              this)
        ->setContentsMargins({});

    connect(rotation_, &QComboBox::activated, this, [this](int quarterTurns) {
        change([=](Framing::Text& text) {
            Framing zoned = readable({.zones = text.zones});
            zoned.turn(quarterTurns - readable({text.rotation}).quarterTurns);
            text.rotation = std::to_string(90 * quarterTurns);
            if (!zoned.zones.empty())
                text.zones = Framing::textOf(zoned.zones);
        });
    });
    connect(aspect_, &QComboBox::activated, this, [this] {
        change([this](Framing::Text& text) { text.aspect = aspect_->currentData().toString().toStdString(); });
    });
    connect(clear_, &QAction::triggered, this, [this] { change([](Framing::Text& text) { text.zones.clear(); }); });
    connect(&view, &ZoneView::edited, this, [this](const std::vector<Framing::Zone>& zones) {
        change([&](Framing::Text& text) {
            text.zones = Framing::textOf(zones);
            Framing::from({.zones = text.zones});
        });
    });
    connect(&wall, &CameraWall::reframed, this, &FramingBar::showState);
    showState();
}

QList<QAction*> FramingBar::zoneActions() const {
    return {view_.draw, clear_};
}

void FramingBar::setCamera(const std::string& name) {
    camera_ = name;
    view_.draw->setChecked(false);
    showState();
}

void FramingBar::change(const std::function<void(Framing::Text&)>& edit) {
    try {
        if (const CameraWall::Camera* camera = wall_.find(camera_)) {
            Framing::Text text = camera->saved.framing;
            edit(text);
            wall_.reframe(camera_, text);
        }
    } catch (const Error& error) {
        Q_EMIT failed(error);
    }
    showState();
}

void FramingBar::showState() {
    const CameraWall::Camera* camera = wall_.find(camera_);
    const Framing::Text text = camera ? camera->saved.framing : Framing::Text();
    setEnabled(camera != nullptr);
    view_.draw->setEnabled(camera != nullptr);
    clear_->setEnabled(!text.zones.empty());
    rotation_->setCurrentIndex(readable({text.rotation}).quarterTurns);
    const QString aspect = QString::fromStdString(text.aspect);
    if (aspect_->findData(aspect) < 0)
        aspect_->addItem(aspect, aspect);
    aspect_->setCurrentIndex(aspect_->findData(aspect));
    view_.setZones(readable({.zones = text.zones}).zones);
}

} // namespace mien
