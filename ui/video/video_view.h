#pragma once

#include "ui/video/feed.h"

#include <QWidget>

namespace mien {

/// Shows a feed's newest frame with its overlay, as large as fits, and any trouble with the source.
class VideoView : public QWidget {
    Q_OBJECT

public:
    explicit VideoView(const Feed& feed);

    /// Where the picture is, on whole device pixels.
    QRectF pictureRect() const;

    const QString& trouble() const { return trouble_; }

    const QString& notice() const { return notice_; }

    /// A line that stays above the picture. Empty for none.
    void setNotice(const QString& text);

    void setFacesClickable(bool clickable) { facesClickable_ = clickable; }

    QSize sizeHint() const override { return {960, 540}; }

Q_SIGNALS:
    void faceClicked(const std::shared_ptr<const mien::Shown>& shown, std::size_t face);
    /// A frame has reached the screen for the first time.
    void framePainted(mien::Clock::time_point captured);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    std::optional<std::size_t> faceAt(QPointF point) const;
    void paintPicture(QPainter& painter, const Shown& shown);
    void paintBanner(QPainter& painter, const QString& text, const QColor& colour, bool centred) const;

    const Feed& feed_;
    std::shared_ptr<const Shown> painted_;
    QImage image_;
    QString trouble_;
    QString notice_;
    bool facesClickable_ = true;
};

} // namespace mien
