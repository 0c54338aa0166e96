#include "ui/shell/main_window.h"

#include "ui/common/controls.h"
#include "ui/common/drops.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/common/tool_bar.h"
#include "ui/editor/editor_page.h"
#include "ui/people/people_page.h"
#include "ui/photos/photos_page.h"
#include "ui/shell/help_menu.h"
#include "ui/viewer/face_view.h"
#include "ui/viewer/faces_panel.h"
#include "ui/viewer/rate_meter.h"
#include "ui/viewer/source_button.h"
#include "ui/viewer/source_menu.h"
#include "ui/viewer/transport_bar.h"
#include "ui/viewer/viewer_page.h"
#include "ui/viewer/welcome_card.h"
#include "ui/watch/camera_grid.h"
#include "ui/watch/cameras/cameras_page.h"
#include "ui/watch/cameras_menu.h"
#include "ui/watch/history/history_page.h"
#include "ui/watch/questions.h"
#include "ui/watch/visits_panel.h"
#include "vision/media/folders.h"

#include <QApplication>
#include <QDockWidget>
#include <QMenuBar>
#include <QScreen>
#include <QShortcut>
#include <QStackedWidget>
#include <QStatusBar>

namespace mien {

MainWindow::MainWindow(const Launch& launch)
    : gallery_(launch.gallery), choices_(preferences_, analyzer_, view_, launch, this),
      sources_(new SourceMenu(feed_, this)), cameras_(new CamerasMenu(wall_, feed_, this)), help_(new HelpMenu(this)),
      settings_(createSettingsAction(tr("Setti&ngs…"), "settings", SettingsDialog::Page::View)) {
    settings_->setIcon(iconOf("settings"));
    settings_->setIconText(tr("Settings"));
    settings_->setShortcut(Qt::CTRL | Qt::Key_Comma);
    setWindowTitle(tr("Mien"));
    QApplication::setWindowIcon(QIcon(":/mien.png"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    connectServices();
    createCentre();
    createWatchPages();
    createPanels();
    createMenus();
    createToolBar();
    createStatusBar();

    // The title bar's height isn't known yet, so on a small screen only the window manager can make it all fit.
    resize(QSize(1440, 880).boundedTo(0.9 * screen()->availableSize()));
    if (width() < 1280 || height() < 680)
        setWindowState(Qt::WindowMaximized);
    resizeDocks({dock_}, {21 * fontMetrics().height()}, Qt::Horizontal);
    restoreGeometry(preferences_.geometry);
    restoreState(preferences_.layout);
    sidePanel_->setChecked(!dock_->isHidden());

    const auto complain = [this](const QString& message) { showMessage(frontmost(this), message); };
    connect(&gallery_, &GalleryService::failed, this, complain);
    connect(photos_, &PhotosPage::failed, this, complain);
    connect(&wall_, &CameraWall::warned, this, complain);
    connect(cameras_, &CamerasMenu::emptied, sources_, [this] { sources_->openDefault({}, {}); });
    connect(sources_, &SourceMenu::cameraChosen, this, [this](const QString& id, const QString& mode) {
        preferences_.camera = id;
        preferences_.cameraMode = mode;
    });
    launchMode_ = QString::fromStdString(launch.cameraMode);
    if (isFolder(launch.source)) {
        photos_->folders().open(launch.source);
    } else {
        if (!launch.source.empty())
            feed_.open(launch.source, launchMode_);
        goTo(preferences_.panel == static_cast<int>(Place::Visits) ? Place::Visits : Place::Viewer);
        viewer_->view->setFocus();
    }
}

QAction* MainWindow::createSettingsAction(const QString& text, const char* objectName, SettingsDialog::Page page) {
    QAction* action = createAction(this, objectName, text);
    connect(action, &QAction::triggered, this, [this, page] {
        auto* dialog =
            new SettingsDialog(preferences_, choices_, analyzer_, view_, gallery_, people_, watching_.events, this);
        dialog->showPage(page);
        dialog->open();
    });
    return action;
}

/// Called only when the picture is first shown, so that opening a folder switches no camera on.
void MainWindow::openDefaultSource() {
    if (std::exchange(hasTriedSource_, true) || !feed_.address().empty() || feed_.leader())
        return;
    if (wall_.cameras().empty())
        sources_->openDefault(preferences_.camera, launchMode_.isEmpty() ? preferences_.cameraMode : launchMode_);
    else if (wall_.isWatchedElsewhere())
        viewer_->view->setNotice(tr("“mien watch” or another window is watching the saved cameras, so they are not "
                                    "opened here. The visits that it "
                                    "keeps are listed under Visits and History."));
    else // once the window is up, since a camera may ask for its password
        QTimer::singleShot(0, cameras_, &CamerasMenu::showAll);
}

void MainWindow::goTo(Place place) {
    navigation_->setPlace(place);
    if (showsPicture(place)) {
        panels_->setCurrentIndex(place == Place::Visits ? 1 : 0);
        openDefaultSource();
    }
    arrange();
}

void MainWindow::showFromPhotos(const std::filesystem::path& file, double seconds) {
    feed_.open(openedFromPhotos_ = file);
    const auto goToMoment = [this, file, seconds] {
        if (feed_.address() == file && feed_.source() && feed_.source()->kind == SourceKind::Video) {
            feed_.setPaused(true);
            feed_.seek(seconds);
        }
    };
    connect(&feed_, &Feed::sourceChanged, this, goToMoment, Qt::SingleShotConnection);
    goTo(Place::Viewer);
    viewer_->view->setFocus();
}

void MainWindow::goBack() {
    if (navigation_->place() == Place::Photos)
        photos_->groupView().goBack();
    else if (showsPicture(navigation_->place()) && !openedFromPhotos_.empty() && feed_.address() == openedFromPhotos_ &&
             !isFullScreen())
        goTo(Place::Photos);
    else if (wall_.shown() && cameras_->grid->isVisible() && !cameras_->grid->isChecked())
        cameras_->showAll();
    else
        setWindowState(windowState() & ~Qt::WindowFullScreen);
}

/// Shows what belongs to the place. Full screen leaves only the picture.
void MainWindow::arrange() {
    const Place place = navigation_->place();
    const bool isViewing = showsPicture(place);
    const bool showsControls = !isFullScreen() || !isViewing;
    pages_->setCurrentWidget(isViewing ? viewer_ : ownPages_.at(place).first);
    for (QWidget* widget : std::initializer_list<QWidget*>{menuBar(), navigation_, statusBar()})
        widget->setVisible(showsControls);
    // Every place has a toolbar, so that the navigation buttons don't shift under the pointer.
    toolBar_->setVisible(showsControls && isViewing);
    for (const auto& [own, parts] : ownPages_)
        parts.second->setVisible(own == place);
    viewer_->setState(isViewing, showsControls);
    dock_->setVisible(showsControls && isViewing && sidePanel_->isChecked());
    restUnusedSource();
}

void MainWindow::restUnusedSource() {
    const bool isOnScreen =
        showsPicture(navigation_->place()) && !cameras_->grid->isChecked() && !isMinimized() && !isInTray_;
    feed_.setWanted(isOnScreen || output_.record->isChecked() || output_.send->isChecked() || view_.isEnrolling());
}

MainWindow::~MainWindow() {
    if (!isFullScreen()) {
        dock_->setVisible(sidePanel_->isChecked());
        preferences_.geometry = saveGeometry();
        preferences_.layout = saveState();
    }
    preferences_.panel = static_cast<int>(panels_->currentIndex() == 1 ? Place::Visits : Place::Viewer);
    preferences_.save();
    // Children use the members, and would otherwise outlive them.
    while (auto* child = findChild<QWidget*>({}, Qt::FindDirectChildrenOnly))
        delete child;
}

void MainWindow::connectServices() {
    connect(&analyzer_, &SharedAnalyzer::loaded, this, [this] { gallery_.keepUpgraded(analyzer_.get()); });
    connect(&watch_, &WatchService::storingChanged, this, [this](const std::optional<Error>& trouble) {
        if (trouble)
            Q_EMIT gallery_.failed(Text::of(*trouble));
        else
            Q_EMIT gallery_.announced(tr("The visits that were waiting are stored."));
    });
    connect(&gallery_, &GalleryService::changed, this,
            [this] { view_.keepOnly([this](PersonId person) { return gallery_.state().people.contains(person); }); });
}

ToolBar& MainWindow::addPage(Place place, QWidget* page, const QString& toolsName) {
    auto* tools = new ToolBar(tr("Tools"), toolsName);
    pages_->addWidget(page);
    addToolBar(tools);
    ownPages_[place] = {page, tools};
    return *tools;
}

void MainWindow::createWatchPages() {
    auto* history =
        new HistoryPage(visits_, gallery_, people_, corrections_,
                        createSettingsAction(tr("Change…"), "keepingHistory", SettingsDialog::Page::Visits));
    connect(history, &HistoryPage::exported, &quitting_, &QuitGuard::noteExported);
    ToolBar& tools = addPage(Place::History, history, "historyTools");
    tools.addActions(history->corrections() << peopleActions_.undo);
    tools.addSeparator();
    tools.addActions({watching_.attendance, history->exportCsv});

    auto* cameras = new CamerasPage(wall_, watch_, analyzer_, view_);
    connect(cameras, &CamerasPage::forgetRequested, cameras_, &CamerasMenu::askToForget);
    ToolBar& cameraTools = addPage(Place::Cameras, cameras, "cameraTools");
    cameraTools.addActions({cameras->add, cameras->forget});
    cameraTools.addSeparator();
    cameraTools.addActions(cameras->zoneActions());

    connect(&tray_, &Tray::windowWanted, this, &MainWindow::comeForward);
    connect(&tray_, &Tray::quitWanted, this, [this] {
        comeForward(); // for any question, and since closing a hidden window doesn't end the program
        close();
    });
}

void MainWindow::comeForward() {
    isInTray_ = false;
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
    restUnusedSource();
}

void MainWindow::interrupt() {
    if (isInTray_)
        comeForward();
    quitting_.interrupt();
}

void MainWindow::createCentre() {
    grid_ = new CameraGrid(wall_, feed_);
    transport_ = new TransportBar(feed_, history_, preferences_.playsSound, studio_.timeline()->shown);
    viewer_ = new ViewerPage(feed_, choice_, studio_, transport_, {grid_, cameras_->grid});
    connect(grid_, &CameraGrid::chosen, cameras_, &CamerasMenu::enlarge);
    photos_ = new PhotosPage(analyzer_, gallery_, view_, people_, this);
    pages_ = new QStackedWidget;
    pages_->addWidget(viewer_);
    addToolBar(toolBar_ = new ToolBar(tr("Tools"), "tools"));
    ToolBar& photoTools = addPage(Place::Photos, photos_, "photoTools");
    photoTools.addActions(photos_->tools());
    addPage(Place::Editor, new EditorPage(editors_, feed_), "editorTools")
        .addActions({editors_.editFile, editors_.editFolder, editors_.reopenPlan});
    peoplePage_ = new PeoplePage(gallery_, people_, view_, peopleActions_, [this] { return visits_.lastSeen(); });
    ToolBar& peopleTools = addPage(Place::People, peoplePage_, "peopleTools");
    peopleTools.addActions({peopleActions_.guided, peopleActions_.fromPhotos, peopleActions_.importFolder});
    for (ToolBar* tools : {&photoTools, &peopleTools}) {
        tools->addSeparator();
        tools->addAction(peopleActions_.undo);
    }
    for (const QAction* action : {cameras_->grid, output_.record, output_.send})
        connect(action, &QAction::toggled, this, &MainWindow::restUnusedSource);
    connect(&view_, &ViewSettings::changed, this, &MainWindow::restUnusedSource);
    // The face in view is enrolled where it can be seen.
    connect(&peopleActions_, &PeopleActions::pictureWanted, this, [this] {
        if (!showsPicture(navigation_->place()))
            goTo(Place::Viewer);
    });
    setCentralWidget(pages_);
    navigation_ = new Navigation(settings_);
    addToolBar(Qt::LeftToolBarArea, navigation_);
    connect(navigation_, &Navigation::chosen, this, [this](Place place) {
        if (showsPicture(place))
            sidePanel_->setChecked(true);
        goTo(place);
        (showsPicture(place) ? panels_->currentWidget()->findChild<QListView*>() : pages_->currentWidget())->setFocus();
    });
    connect(&photos_->folders(), &FolderActions::opened, this, [this] { goTo(Place::Photos); });
    connect(&photos_->groupView(), &GroupView::viewerRequested, this, &MainWindow::showFromPhotos);
    connect(sources_, &SourceMenu::chosen, this, [this] {
        if (!showsPicture(navigation_->place()))
            goTo(Place::Viewer);
    });
    connect(sources_, &SourceMenu::fellBack, viewer_->view, &VideoView::setNotice);
    connect(viewer_->view, &FaceView::nameRequested, &corrections_, &Corrections::askAboutFace);
    connect(&peopleActions_, &PeopleActions::nameRequested, &corrections_, &Corrections::askAboutFace);
}

void MainWindow::createPanels() {
    const auto alias = [this](const QString& text, QAction* action) {
        auto* same = new QAction(action->icon(), text, this);
        connect(same, &QAction::triggered, action, &QAction::trigger);
        return same;
    };
    auto* welcome =
        new WelcomeCard(gallery_, preferences_.showsWelcome,
                        {alias(tr("Open a photo or video"), sources_->openFileAction()),
                         alias(tr("Find people in a folder"), photos_->folders().choose),
                         alias(tr("Hide faces in a copy"), navigation_->places().at(static_cast<int>(Place::Editor)))});
    auto* faces = new FacesPanel(choice_, welcome, new ViewQuestions(gallery_, feed_, visits_, corrections_));
    connect(&feed_.presenter(), &Presenter::frameChanged, faces, &FacesPanel::setFrame);
    connect(faces, &FacesPanel::nameRequested, &corrections_, &Corrections::askAboutFace);
    panels_ = new QStackedWidget;
    panels_->addWidget(studio_.createPanel(faces, viewer_->view));
    auto* visits =
        new VisitsPanel(feed_, gallery_, view_, visits_, corrections_, peopleActions_.undo, watching_.attendance,
                        createSettingsAction(tr("Change…"), "keeping", SettingsDialog::Page::Visits));
    panels_->addWidget(visits);
    connect(visits, &VisitsPanel::exported, &quitting_, &QuitGuard::noteExported);
    connect(&gallery_, &GalleryService::changed, faces, [this, faces] {
        faces->setTrouble(gallery_.state().trouble ? Text::of(*gallery_.state().trouble) : QString());
    });

    dock_ = new QDockWidget(tr("Side &Panel"));
    dock_->setObjectName("panel");
    dock_->setFeatures(QDockWidget::DockWidgetClosable);
    dock_->setTitleBarWidget(new QWidget);
    dock_->setWidget(panels_);
    sidePanel_ = checkable(createAction(this, "", dock_->windowTitle(), {Qt::Key_F9}, iconOf("panel")));
    sidePanel_->setChecked(true);
    connect(sidePanel_, &QAction::toggled, this, &MainWindow::arrange);
    connect(&studio_, &Studio::panelWanted, this, [this] {
        sidePanel_->setChecked(true);
        setWindowState(windowState() & ~Qt::WindowFullScreen);
        goTo(Place::Viewer);
    });
    addDockWidget(Qt::RightDockWidgetArea, dock_);
}

void MainWindow::createMenus() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addActions({sources_->openFileAction(), photos_->folders().choose});
    file->addSeparator();
    file->addActions({editors_.editFile, editors_.editFolder, editors_.reopenPlan});
    file->addSeparator();
    file->addActions({output_.snapshot, output_.record, output_.send, output_.sendOverlay});
    file->addMenu(viewer_->timeline->exportMenu);
    file->addSeparator();
    file->addAction(settings_);
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    menuBar()->addMenu(sources_);
    sources_->addSeparator();
    sources_->addActions(viewer_->playbackActions());

    menuBar()->addMenu(studio_.markerMenu());

    menuBar()->addMenu(cameras_);
    cameras_->addSeparator();
    cameras_->addActions({watching_.attendance,
                          createSettingsAction(tr("Alerts and &Events…"), "events", SettingsDialog::Page::Alerts),
                          tray_.stay});

    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addMenu(choices_.layers);
    view->addMenu(viewer_->zoom);
    view->addActions({choices_.mirror, output_.blur});
    view->addSeparator();
    view->addActions(navigation_->places());
    view->addSeparator();
    view->addActions({sidePanel_, viewer_->timeline->shown});
    fullScreen_ = view->addAction(iconOf("full-screen"), tr("&Full Screen"), Qt::Key_F11, this,
                                  [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    fullScreen_->setObjectName("fullScreen");
    new QShortcut(Qt::Key_Escape, this, [this] { goBack(); });

    QMenu* people = menuBar()->addMenu(tr("&People"));
    people->addActions({peopleActions_.guided, peopleActions_.fromPhotos});
    people->addAction(tr("&Search"), QKeySequence::Find, this, [this] {
        if (navigation_->place() == Place::Photos)
            return photos_->focusFilter();
        goTo(Place::People);
        peoplePage_->focusSearch();
    });
    people->addAction(peopleActions_.undo);
    people->addSeparator();
    people->addActions({peopleActions_.importFolder, peopleActions_.importFile, peopleActions_.exportGallery,
                        peopleActions_.exportJson});

    photos_->addActionsTo(*menuBar()->addMenu(tr("Ph&otos")));

    menuBar()->addMenu(help_);

    // Shortcuts must outlive the menu bar, which full screen hides.
    for (const QMenu* menu : std::initializer_list<QMenu*>{file, sources_, studio_.markerMenu(), cameras_, view,
                                                           choices_.layers, viewer_->zoom, people, help_})
        for (QAction* action : menu->actions())
            if (!action->shortcut().isEmpty())
                addAction(action);
}

void MainWindow::createToolBar() {
    toolBar_->addWidget(new SourceButton(feed_, sources_));
    toolBar_->addActions({cameras_->grid, sources_->openFileAction()});
    toolBar_->addSeparator();
    toolBar_->addActions({peopleActions_.guided, output_.blur});
    toolBar_->addMenu(choices_.layers);
    toolBar_->addAction(choices_.mesh);
    toolBar_->addSeparator();
    toolBar_->addActions({output_.snapshot, output_.record});
    toolBar_->addStretch();
    for (QAction* action : {fullScreen_, sidePanel_}) {
        action->setPriority(QAction::LowPriority); // shown without its text
        toolBar_->addAction(action);
    }
}

void MainWindow::createStatusBar() {
    auto* meter = new RateMeter;
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(meter);
    connect(viewer_->view, &VideoView::framePainted, meter, &RateMeter::count);
    connect(grid_, &CameraGrid::framePainted, meter, &RateMeter::count);
    auto* sending = new QLabel(tr("Sending to the virtual camera"));
    statusBar()->insertPermanentWidget(0, sending);
    sending->hide();
    connect(output_.send, &QAction::toggled, sending, &QWidget::setVisible);
    auto* upgrading = new QLabel;
    statusBar()->insertPermanentWidget(0, upgrading);
    connect(&gallery_, &GalleryService::changed, upgrading, [this, upgrading] {
        const int count = gallery_.state().samplesToUpgrade;
        upgrading->setText(count > 0 ? tr("Older samples still to update: %Ln", nullptr, count) : QString());
    });
    const auto announce = [this](const QString& message) {
        statusBar()->showMessage(fontMetrics().elidedText(message, Qt::ElideMiddle, width() * 4 / 5), 10'000);
    };
    connect(&gallery_, &GalleryService::announced, this, announce);
    connect(photos_, &PhotosPage::announced, this, announce);
    connect(&output_, &OutputActions::announced, this, announce);
    connect(&studio_, &Studio::announced, this, announce);
    connect(transport_, &TransportBar::announced, this, announce);
    connect(sources_, &SourceMenu::announced, this, announce);
    connect(help_, &HelpMenu::announced, this, announce);
    connect(&watching_.events, &EventSender::warned, this,
            [this](const QString& message) { statusBar()->showMessage(message); });
}

QStringList MainWindow::lostWork() {
    QStringList lines = editors_.losses();
    if (photos_->folders().wouldLoseCorrections())
        lines << tr("The open folder isn't remembered, so your corrections of its groups will be lost.");
    if (const auto unstored = static_cast<int>(watch().countUnstored()); unstored > 0)
        lines << tr("Visits that could not be stored yet: %Ln.", nullptr, unstored);
    return lines;
}

void MainWindow::changeEvent(QEvent* event) {
    QMainWindow::changeEvent(event);
    if (event->type() == QEvent::WindowStateChange)
        arrange();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    // Only the title bar's button is spontaneous, so Quit still quits.
    if (event->spontaneous() && tray_.takesWindow()) {
        event->ignore();
        isInTray_ = true;
        hide();
        return restUnusedSource();
    }
    event->setAccepted(quitting_.mayQuit());
    if (event->isAccepted())
        editors_.closeEditors();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    acceptFiles(*event);
}

void MainWindow::dropEvent(QDropEvent* event) {
    acceptFiles(*event);
    const std::vector<std::filesystem::path> files = filesIn(*event);
    if (files.size() == 1 && files.front().extension() == planExtension)
        editors_.openPlan(files.front());
    else if (files.size() == 1 && navigation_->place() == Place::Editor)
        editors_.open(files.front());
    else if (navigation_->place() == Place::People)
        QTimer::singleShot(0, this, [this, files] { peopleActions_.enrolFiles(files); });
    else if (navigation_->place() == Place::Photos || (files.size() == 1 && isFolder(files.front())))
        photos_->take(files);
    else if (files.size() == 1)
        feed_.open(files.front());
    else
        peopleActions_.enrolFiles(files);
}

} // namespace mien
