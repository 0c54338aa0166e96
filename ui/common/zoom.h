#pragma once

#include <QRectF>
#include <QTransform>

#include <algorithm>

namespace mien {

/// The zoom and pan of a picture in a view. Panning stops at the picture's edges.
class Zoom {
public:
    static constexpr double step = 1.5;

    /// Keeps the magnification and the centre as far as possible.
    void setSizes(QSizeF picture, QSizeF view) {
        picture_ = picture.expandedTo({1, 1});
        view_ = view.expandedTo({1, 1});
        set(factor_, centre_);
    }

    bool isFitted() const { return factor_ == 1; }
    /// The point at the centre of the view, in picture pixels.
    QPointF centre() const { return centre_; }
    double scale() const {
        return factor_ * std::min(view_.width() / picture_.width(), view_.height() / picture_.height());
    }
    QTransform pictureToView() const {
        return QTransform::fromTranslate(view_.width() / 2, view_.height() / 2)
            .scale(scale(), scale())
            .translate(-centre_.x(), -centre_.y());
    }

    void fit() { set(1, centre_); }
    void centreOn(QPointF point) { set(factor_, point); }
    /// `centre` is in picture pixels.
    void magnify(double factor, QPointF centre) { set(factor_ * factor, centre); }
    /// The picture stays fixed under `point`, which is in view coordinates.
    void magnifyAt(QPointF point, double factor) {
        const QPointF under = pictureToView().inverted().map(point);
        magnify(factor, centre_);
        centreOn(centre_ + under - pictureToView().inverted().map(point));
    }
    /// `shift` is in fractions of the view's size.
    void pan(QPointF shift) {
        centreOn(centre_ + QPointF(shift.x() * view_.width(), shift.y() * view_.height()) / scale());
    }

private:
    void set(double factor, QPointF centre) {
        constexpr double largestScale = 16;
        factor = std::min(factor, largestScale * factor_ / scale());
        factor_ = factor < 1.001 ? 1 : factor;
        const QSizeF half = (view_ / scale()).boundedTo(picture_) / 2;
        centre_ = {std::clamp(centre.x(), half.width(), picture_.width() - half.width()),
                   std::clamp(centre.y(), half.height(), picture_.height() - half.height())};
    }

    QSizeF picture_{1, 1};
    QSizeF view_{1, 1};
    double factor_ = 1;
    QPointF centre_;
};

} // namespace mien
