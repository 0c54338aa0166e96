#pragma once

#include "ui/playback/video_view.h"

namespace mien {

/// A camera's picture, on which zones are drawn by dragging. A corner can be dragged, a double click on an edge adds
/// one, and Delete removes the zone that was clicked last.
class ZoneView : public VideoView {
    Q_OBJECT

public:
    ZoneView();

    /// Checked until the next drag has made a zone.
    QAction* const draw;

    /// Does not emit `edited`.
    void setZones(const std::vector<Framing::Zone>& zones);

Q_SIGNALS:
    void edited(const std::vector<mien::Framing::Zone>& zones);

protected:
    void paintZones(QPainter& painter, const ViewFrame& frame) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    cv::Point2f fractionsAt(QPointF position) const;

    std::vector<Framing::Zone> zones_;
    std::vector<Framing::Zone> before_; ///< the drag
    std::optional<std::size_t> current_;
    std::optional<std::size_t> draggedCorner_;
    bool isDrawing_ = false;
};

} // namespace mien
