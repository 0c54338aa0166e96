#pragma once

#include "ui/playback/view_frame.h"

#include <QWidget>

namespace mien {

/// Shows a frame with its overlay, as large as fits, and any trouble with the source.
class VideoView : public QWidget {
    Q_OBJECT

public:
    VideoView();

    /// Null while a source opens.
    virtual void setFrame(const ViewFramePtr& frame);

    /// In widget coordinates, aligned to device pixels.
    virtual QRectF pictureRect() const;

    const QString& trouble() const { return trouble_; }
    void setTrouble(const QString& message);

    const QString& notice() const { return notice_; }

    /// A line that stays above the picture. Empty for none.
    void setNotice(const QString& text);

    /// A name in the picture's lower corner, highlighted if `isCurrent`.
    void setCaption(const QString& text, bool isCurrent);

    QSize sizeHint() const override { return {960, 540}; }

Q_SIGNALS:
    /// Clicked, or Enter was pressed.
    void activated();
    /// A frame has reached the screen for the first time.
    void framePainted(mien::Clock::time_point captured);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    /// The frame that the user sees, which may be older than the newest.
    const ViewFramePtr& painted() const { return painted_; }
    /// From fractions of the picture to the widget.
    QTransform fractionsToView() const;
    virtual void paintZones(QPainter& painter, const ViewFrame& frame) const;
    virtual Emphasis emphasisFor(const ViewFrame& /*frame*/) const { return {}; }

private:
    void paintCaption(QPainter& painter) const;
    void paintPicture(QPainter& painter, const ViewFrame& frame);

    ViewFramePtr frame_;
    ViewFramePtr painted_;
    QImage image_;
    QString trouble_;
    QString notice_;
    QString caption_;
    bool isCurrent_ = false;
};

} // namespace mien
