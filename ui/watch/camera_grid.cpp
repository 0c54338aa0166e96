#include "ui/watch/camera_grid.h"

#include "ui/common/painting.h"
#include "ui/playback/video_view.h"

namespace mien {

CameraGrid::CameraGrid(CameraWall& wall, const Feed& shown) : wall_(wall) {
    setAccessibleName(tr("All cameras"));
    setAutoFillBackground(true);
    QPalette colours;
    colours.setColor(QPalette::Window, pictureBackdrop);
    setPalette(colours);
    connect(&wall, &CameraWall::changed, this, &CameraGrid::rebuild);
    connect(&shown, &Feed::sourceChanged, this, &CameraGrid::caption);
    rebuild();
}

void CameraGrid::rebuild() {
    for (const auto& [name, tile] : std::exchange(tiles_, {})) {
        tile->hide();
        tile->deleteLater();
    }
    for (const std::shared_ptr<CameraWall::Camera>& camera : wall_.cameras()) {
        const std::string& name = camera->saved.name;
        auto* tile = new VideoView;
        tile->setParent(this);
        tile->setAccessibleName(QString::fromStdString(name));
        tile->setToolTip(tr("Click to enlarge"));
        tile->setCursor(Qt::PointingHandCursor);
        tile->setFocusPolicy(Qt::TabFocus);
        tile->setMinimumSize(1, 1);
        tile->setFrame(camera->feed.presenter().frame());
        tile->setTrouble(camera->feed.trouble());
        connect(&camera->feed.presenter(), &Presenter::frameChanged, tile, &VideoView::setFrame);
        connect(&camera->feed, &Feed::troubleChanged, tile, &VideoView::setTrouble);
        connect(tile, &VideoView::activated, this, [this, name] { Q_EMIT chosen(name); });
        connect(tile, &VideoView::framePainted, this, [this, name](Clock::time_point captured) {
            if (wall_.shown() && wall_.shown()->saved.name == name)
                Q_EMIT framePainted(captured);
        });
        tile->show();
        tiles_.emplace_back(name, tile);
    }
    caption();
    arrange();
}

void CameraGrid::caption() {
    for (const auto& [name, tile] : tiles_)
        tile->setCaption(QString::fromStdString(name), wall_.shown() && wall_.shown()->saved.name == name);
}

void CameraGrid::arrange() {
    constexpr int gap = 4;
    const int count = static_cast<int>(tiles_.size());
    const auto cellFor = [&](int columns) {
        return QSize((width() + gap) / columns, (height() + gap) / std::max((count + columns - 1) / columns, 1));
    };
    const auto pictureWidth = [&](int columns) {
        return QSize(16, 9).scaled(cellFor(columns), Qt::KeepAspectRatio).width();
    };
    int columns = 1;
    for (int tried = 2; tried <= count; ++tried)
        columns = pictureWidth(tried) > pictureWidth(columns) ? tried : columns;
    const QSize cell = cellFor(columns);
    for (int i = 0; i < count; ++i)
        tiles_[i].second->setGeometry(i % columns * cell.width(), i / columns * cell.height(), cell.width() - gap,
                                      cell.height() - gap);
}

} // namespace mien
