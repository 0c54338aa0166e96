#include "ui/viewer/viewer_page.h"

#include "ui/common/controls.h"
#include "ui/viewer/face_view.h"
#include "ui/viewer/studio.h"
#include "ui/viewer/transport_bar.h"

#include <QMenu>
#include <QStackedWidget>

namespace mien {

ViewerPage::ViewerPage(Feed& feed, FaceChoice& choice, const Studio& studio, TransportBar* transport,
                       const Extras& extras)
    : QSplitter(Qt::Vertical), view(new FaceView(choice)), timeline(studio.timeline()),
      zoom(new QMenu(tr("&Zoom"), this)), feed_(feed), transport_(transport), markers_(studio.markerMenu()),
      extras_(extras) {
    auto* pictures = new QStackedWidget;
    pictures->addWidget(view);
    pictures->addWidget(extras.grid);
    auto* upper = new QWidget;
    QBoxLayout* layout = createColumn({{pictures, 1}, transport_}, upper);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    addWidget(upper);
    addWidget(timeline);
    setChildrenCollapsible(false);
    createZoomMenu();

    connect(this, &QSplitter::splitterMoved, this,
            [this](int top) { timelineShare_ = 1 - static_cast<double>(top) / height(); });
    connect(&feed.presenter(), &Presenter::frameChanged, view, &VideoView::setFrame);
    connect(&feed, &Feed::troubleChanged, view, &VideoView::setTrouble);
    connect(&feed, &Feed::warned, view, &VideoView::setNotice);
    connect(&feed, &Feed::sourceChanged, view, [this, &feed] {
        if (!feed.source() || feed.leader())
            view->setNotice({});
    });
    connect(extras_.showsGrid, &QAction::toggled, pictures, &QStackedWidget::setCurrentIndex);
    connect(extras_.showsGrid, &QAction::toggled, this, &ViewerPage::arrange);
    connect(timeline->shown, &QAction::toggled, this, &ViewerPage::arrange);
    connect(&feed, &Feed::sourceChanged, this, &ViewerPage::arrange);
}

void ViewerPage::createZoomMenu() {
    QAction* in = zoom->addAction(tr("Zoom &In"), this, [this] { view->zoomBy(Zoom::step); });
    in->setObjectName("zoomIn");
    in->setShortcuts({QKeySequence::ZoomIn, Qt::CTRL | Qt::Key_Equal});
    zoom->addAction(tr("Zoom &Out"), QKeySequence::ZoomOut, this, [this] { view->zoomBy(1 / Zoom::step); });
    zoom->addAction(tr("&Fit"), Qt::CTRL | Qt::Key_0, view, &FaceView::fit)->setObjectName("fit");
    zoom->addSeparator();
    const auto addPan = [this](const QString& text, Qt::Key key, QPointF way) {
        zoom->addAction(text, Qt::ALT | key, this, [this, way] { view->pan(way / 4); });
    };
    addPan(tr("Pan &Left"), Qt::Key_Left, {-1, 0});
    addPan(tr("Pan &Right"), Qt::Key_Right, {1, 0});
    addPan(tr("Pan &Up"), Qt::Key_Up, {0, -1});
    addPan(tr("Pan &Down"), Qt::Key_Down, {0, 1});
}

QList<QAction*> ViewerPage::playbackActions() const {
    return transport_->commands();
}

void ViewerPage::setState(bool isCurrent, bool showsControls) {
    for (QAction* action :
         playbackActions() + zoom->actions() + markers_->actions() + QList{zoom->menuAction(), timeline->shown})
        action->setVisible(isCurrent);
    showsControls_ = showsControls;
    arrange();
}

void ViewerPage::arrange() {
    const bool isPhoto = feed_.source() && feed_.source()->kind == SourceKind::Photo;
    transport_->setVisible(showsControls_ && !isPhoto);
    timeline->setVisible(showsControls_ && timeline->shown->isChecked() && !extras_.showsGrid->isChecked());
    shareHeight();
}

void ViewerPage::shareHeight() {
    const int lower = qRound(timelineShare_ * height());
    setSizes({height() - lower, lower});
}

void ViewerPage::resizeEvent(QResizeEvent* event) {
    QSplitter::resizeEvent(event);
    shareHeight();
}

} // namespace mien
