#pragma once

#include "ui/common/zoom.h"

#include <QWidget>

#include <optional>

namespace mien {

/// A photo with its faces' boxes and names. The user selects a box, or draws one. Boxes are in fractions of the photo.
class PhotoCanvas : public QWidget {
    Q_OBJECT

public:
    struct Box {
        std::int64_t face;
        QRectF place;
        QString label;
        bool isNamed;
    };

    PhotoCanvas();

    /// `text` is shown while there is no picture.
    void setPicture(const QImage& picture, const QString& text = {});
    void setBoxes(std::vector<Box> boxes);
    const std::vector<Box>& boxes() const { return boxes_; }
    /// Null if none is selected.
    const Box* selected() const;
    void select(std::optional<std::int64_t> face);
    /// Puts a box in the middle, for the keys to move and size.
    void startDraft();
    /// Returns whether there was one.
    bool dropDraft();
    QTransform fractionsToView() const;

Q_SIGNALS:
    void selectionChanged();
    void drawn(const QRectF& box);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { zoom_.setSizes(picture_.size(), size()); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paintBox(QPainter& painter, const Box& box) const;
    void selectNeighbour(int direction);
    void finishDraft();

    QImage picture_;
    QImage fitted_; ///< scaled without aliasing
    QString text_;
    Zoom zoom_;
    std::vector<Box> boxes_;
    std::optional<std::int64_t> selected_;
    std::optional<QPointF> pressed_; ///< in the view
    std::optional<QRectF> draft_;    ///< in the view
};

} // namespace mien
