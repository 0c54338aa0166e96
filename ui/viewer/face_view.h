#pragma once

#include "ui/common/zoom.h"
#include "ui/playback/face_choice.h"
#include "ui/playback/video_view.h"

namespace mien {

/// The window's main picture. A click or the arrow keys choose a face, and another click or Enter asks to name it. The
/// wheel zooms, and a drag pans.
class FaceView : public VideoView {
    Q_OBJECT

public:
    explicit FaceView(FaceChoice& choice);
    ~FaceView() override;

    void setFrame(const ViewFramePtr& frame) override;
    QRectF pictureRect() const override;

    /// Centres on the chosen face, if there is one.
    void zoomBy(double factor);
    void fit();
    /// `shift` is in fractions of the view's size.
    void pan(QPointF shift);

Q_SIGNALS:
    void nameRequested(const mien::ViewFramePtr& frame, std::size_t face);

protected:
    Emphasis emphasisFor(const ViewFrame& frame) const override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF boxOf(const ViewFrame& frame, std::size_t face) const;
    QRectF chosenBox() const;
    std::optional<std::size_t> faceAt(const ViewFrame& frame, QPointF point) const;
    void chooseNeighbour(int step);

    FaceChoice& choice_;
    Zoom zoom_;
    QSizeF picture_;
    std::optional<QPointF> pointer_;
    QPointF pressedAt_;
    bool isPanning_ = false;
    bool hasTabFocus_ = false;
};

} // namespace mien
