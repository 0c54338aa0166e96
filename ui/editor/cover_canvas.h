#pragma once

#include "ui/common/zoom.h"
#include "ui/editor/preview.h"

#include <QWidget>

namespace mien {

/// The picture with its covers. A click hides or shows a face, a drag draws a box or adjusts the chosen one, and the
/// wheel zooms. With Shift, a click or a drag selects.
class CoverCanvas : public QWidget {
    Q_OBJECT

public:
    explicit CoverCanvas(Preview& preview);

    QTransform pictureToView() const { return zoom_.pictureToView(); }
    /// Shown in place of the picture while there is none, and else above it.
    void setNotice(const QString& text);

    void zoomBy(double factor);
    void fit();
    /// `shift` is in fractions of the view's size.
    void pan(QPointF shift);

    /// A draft is a box that is being placed by keyboard, and is not yet in the plan.
    bool hasDraft() const { return draft_.has_value(); }
    void startDraft();
    /// Adds the draft to the plan, or drops it.
    void endDraft(bool keeps);
    /// Moves and grows the draft, or else the chosen box, by small steps.
    void nudge(QPoint move, QSize growth);

Q_SIGNALS:
    void boxDrawn(const cv::Rect2f& box);
    void draftChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { showZoom(); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Drag {
        enum class Kind { Draw, Move, Resize, Pan, Select };

        Kind kind;
        QPointF from;    ///< in the view
        QPointF anchor;  ///< in the picture: the fixed corner of a resize, or else the grabbed point
        QRectF box = {}; ///< in the picture
        bool hasMoved = false;
    };

    void showZoom();
    void bringSelectedIntoView();
    std::optional<QRectF> selectedBox() const;
    int trackAt(QPointF point) const;
    Drag dragFrom(QPointF point) const;
    void addBox(const QRectF& box);
    void selectWithin(const QRectF& band);
    void paintOutlines(QPainter& painter) const;

    Preview& preview_;
    Zoom zoom_;
    QString notice_;
    std::optional<Drag> drag_;
    std::optional<QRectF> draft_;
};

} // namespace mien
