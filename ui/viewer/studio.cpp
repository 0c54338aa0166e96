#include "ui/viewer/studio.h"

#include "ui/viewer/markers/summary_panel.h"

#include <QMenu>
#include <QTabBar>
#include <QTabWidget>

namespace mien {

Studio::Studio(Feed& feed, FaceChoice& choice, FaceHistory& history, GalleryService& gallery,
               const ViewSettings& settings, Preferences& preferences, QWidget* window)
    : feed_(feed), history_(history), subjects_(feed, choice, history, settings), markers_(feed, gallery),
      actions_(feed, markers_, window),
      timeline_(new Timeline(feed, history, subjects_, markers_, gallery, preferences)),
      menu_(new QMenu(tr("&Markers"), window)) {
    timeline_->addTools({actions_.mark, actions_.startRange, actions_.endRange});
    menu_->addActions(actions_.all());
    menu_->insertSeparator(actions_.previous);
    connect(&actions_, &MarkerActions::announced, this, &Studio::announced);
}

QWidget* Studio::createPanel(QWidget* faces, QWidget* picture) {
    auto* summary = new SummaryPanel(feed_, history_, subjects_, markers_, actions_, timeline_->exports().summary);
    auto* tabs = new QTabWidget;
    tabs->setObjectName("viewerTabs");
    tabs->setDocumentMode(true);
    tabs->tabBar()->setExpanding(true);
    tabs->addTab(faces, tr("Faces"));
    tabs->addTab(summary, tr("Markers and Summary"));
    const auto showSource = [this, tabs] {
        const bool isVideo = feed_.source() && feed_.source()->kind == SourceKind::Video;
        tabs->tabBar()->setVisible(isVideo);
        tabs->setTabEnabled(1, isVideo);
        if (!isVideo)
            tabs->setCurrentIndex(0);
    };
    connect(&feed_, &Feed::sourceChanged, tabs, showSource);
    connect(&actions_, &MarkerActions::used, tabs, [=] { tabs->setCurrentWidget(summary); });
    connect(actions_.editNote, &QAction::triggered, tabs, [=, this] {
        Q_EMIT panelWanted();
        tabs->setCurrentWidget(summary);
        summary->editNote();
    });
    connect(summary, &SummaryPanel::noteFinished, picture, qOverload<>(&QWidget::setFocus));
    showSource();
    return tabs;
}

} // namespace mien
