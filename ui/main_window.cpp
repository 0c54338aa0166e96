#include "ui/main_window.h"

#include "ui/albums/photo_steps.h"
#include "ui/albums/photos_page.h"
#include "ui/cameras/camera_grid.h"
#include "ui/cameras/cameras_menu.h"
#include "ui/common/drops.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/diagnostics.h"
#include "ui/faces/faces_panel.h"
#include "ui/manual.h"
#include "ui/people/people_panel.h"
#include "ui/video/rate_meter.h"
#include "ui/video/source_menu.h"
#include "ui/video/transport_bar.h"
#include "ui/video/video_view.h"
#include "ui/visits/visits_panel.h"
#include "vision/sources/folders.h"

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QFileInfo>
#include <QListView>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QShortcut>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace mien {

MainWindow::MainWindow(const Launch& launch)
    : parts_(launch.gallery), menus_(preferences_, parts_.settings, launch.strictness, this),
      networks_(preferences_, parts_.settings, parts_.analyzer, launch.detector, launch.expressionModel, this),
      sources_(new SourceMenu(parts_.feed, this)), cameras_(new CamerasMenu(parts_.wall, parts_.feed, this)) {
    setWindowTitle(tr("Mien"));
    QApplication::setWindowIcon(QIcon(":/mien.png"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    createCentre();
    createPanels();
    createMenus();
    createToolBar();
    createStatusBar();

    // The title bar's height isn't known yet, so on a small screen only the window manager can make it all fit.
    const QSize usual(1280, 680);
    resize(usual.boundedTo(0.9 * screen()->availableSize()));
    if (size() != usual)
        setWindowState(Qt::WindowMaximized);
    resizeDocks({dock_}, {20 * fontMetrics().height()}, Qt::Horizontal);
    restoreGeometry(preferences_.geometry);
    restoreState(preferences_.layout);
    sidePanel_->setChecked(!dock_->isHidden());

    const auto complain = [this](const QString& message) {
        showMessage(QApplication::activeModalWidget() ? QApplication::activeModalWidget() : this, message);
    };
    connect(&parts_.gallery, &GalleryService::failed, this, complain);
    connect(photos_, &PhotosPage::failed, this, complain);
    connect(&parts_.feed, &Feed::storingVisitsFailed, this, complain);
    connect(&parts_.wall, &CameraWall::warned, this, complain);
    connect(cameras_, &CamerasMenu::emptied, sources_, [this] { sources_->openDefault({}, {}); });
    connect(sources_, &SourceMenu::cameraChosen, this, [this](const QString& id, const QString& mode) {
        preferences_.camera = id;
        preferences_.cameraMode = mode;
    });
    connect(&parts_.feed, &Feed::sourceChanged, this, &MainWindow::showSource);
    parts_.settings.setMinFace(launch.minFace);
    launchMode_ = QString::fromStdString(launch.cameraMode);
    if (isFolder(launch.source)) {
        photos_->folders().open(launch.source);
    } else {
        if (!launch.source.empty())
            parts_.feed.open(launch.source, launchMode_);
        goTo(static_cast<Place>(std::clamp(preferences_.panel, 0, panels_->count() - 1)));
        view_->setFocus();
    }
    showSource();
}

/// Not before the picture is first shown, so that opening a folder switches no camera on.
void MainWindow::openDefaultSource() {
    if (std::exchange(hasTriedSource_, true) || !parts_.feed.address().empty() || parts_.feed.leader())
        return;
    if (parts_.wall.cameras().empty())
        sources_->openDefault(preferences_.camera, launchMode_.isEmpty() ? preferences_.cameraMode : launchMode_);
    else if (parts_.wall.isWatchedElsewhere())
        view_->setNotice(
            tr("“mien watch” is watching the saved cameras, so they are not opened here. The visits that it "
               "keeps are listed under Visits."));
    else // once the window is up, since a camera may ask for its password
        QTimer::singleShot(0, cameras_, &CamerasMenu::showAll);
}

void MainWindow::goTo(Place place) {
    navigation_->setPlace(place);
    if (place != Place::Photos) {
        panels_->setCurrentIndex(static_cast<int>(place));
        openDefaultSource();
    }
    arrange();
}

/// Shows what belongs to the place. Full screen leaves only the picture.
void MainWindow::arrange() {
    const bool showsPhotos = navigation_->place() == Place::Photos;
    const bool hasFrame = !isFullScreen() || showsPhotos;
    pages_->setCurrentIndex(showsPhotos ? 1 : 0);
    for (QWidget* widget : std::initializer_list<QWidget*>{menuBar(), navigation_, statusBar()})
        widget->setVisible(hasFrame);
    toolBar_->setVisible(hasFrame && !showsPhotos);
    photoTools_->setVisible(showsPhotos);
    // Their keys move among the faces there.
    for (QAction* action : transport_->commands() + QList{steps_->previous, steps_->next})
        action->setVisible(!showsPhotos);
    transport_->setVisible(hasFrame && !steps_->isActive());
    dock_->setVisible(hasFrame && !showsPhotos && sidePanel_->isChecked());
}

MainWindow::~MainWindow() {
    if (!isFullScreen()) {
        dock_->setVisible(sidePanel_->isChecked());
        preferences_.geometry = saveGeometry();
        preferences_.layout = saveState();
    }
    preferences_.panel = panels_->currentIndex();
    preferences_.save();
    // Children use the members, and would otherwise outlive them.
    while (auto* child = findChild<QWidget*>({}, Qt::FindDirectChildrenOnly))
        delete child;
}

void MainWindow::createCentre() {
    view_ = new VideoView;
    connect(&parts_.presenter, &Presenter::frameChanged, view_, &VideoView::setFrame);
    connect(&parts_.feed, &Feed::troubleChanged, view_, &VideoView::setTrouble);
    transport_ = new TransportBar(parts_.feed, parts_.presenter);
    steps_ = new PhotoSteps(parts_.feed);
    photos_ = new PhotosPage(parts_, people_, this);
    pages_ = new QStackedWidget;
    pages_->addWidget(new QWidget);
    pages_->addWidget(photos_);
    setCentralWidget(pages_);
    navigation_ = new Navigation;
    addToolBar(Qt::LeftToolBarArea, navigation_);
    connect(navigation_, &Navigation::chosen, this, [this](Place place) {
        if (place != Place::Photos)
            sidePanel_->setChecked(true);
        goTo(place);
        (place == Place::Photos ? static_cast<QWidget*>(photos_) : panels_->currentWidget()->findChild<QListView*>())
            ->setFocus();
    });
    connect(&photos_->folders(), &FolderActions::opened, this, [this] { goTo(Place::Photos); });
    connect(&photos_->groupView(), &GroupView::openRequested, steps_, &PhotoSteps::open);
    connect(&photos_->groupView(), &GroupView::openRequested, this, [this] {
        goTo(Place::Viewer);
        view_->setFocus();
    });
    connect(steps_, &PhotoSteps::activeChanged, this, &MainWindow::arrange);
    connect(steps_->back, &QAction::triggered, this, [this] { goTo(Place::Photos); });
    connect(sources_, &SourceMenu::chosen, this, [this] {
        if (navigation_->place() == Place::Photos)
            goTo(Place::Viewer);
    });
    auto* layout = new QVBoxLayout(pages_->widget(0));
    layout->setContentsMargins({});
    layout->setSpacing(0);
    grid_ = new CameraGrid(parts_.wall, parts_.feed);
    auto* pictures = new QStackedWidget;
    pictures->addWidget(view_);
    pictures->addWidget(grid_);
    connect(cameras_->grid, &QAction::toggled, pictures, &QStackedWidget::setCurrentIndex);
    connect(grid_, &CameraGrid::chosen, cameras_, &CamerasMenu::enlarge);
    layout->addWidget(pictures, 1);
    layout->addWidget(transport_);
    layout->addWidget(steps_);
    connect(view_, &VideoView::faceClicked, &corrections_, &Corrections::askAboutFace);
    connect(sources_, &SourceMenu::fellBack, view_, &VideoView::setNotice);
    connect(&parts_.feed, &Feed::warned, view_, &VideoView::setNotice);
    connect(&parts_.feed, &Feed::sourceChanged, view_, [this] {
        if (!parts_.feed.source() || parts_.feed.leader())
            view_->setNotice({});
    });
}

void MainWindow::createPanels() {
    auto* faces = new FacesPanel;
    connect(&parts_.presenter, &Presenter::frameChanged, faces, &FacesPanel::setFrame);
    peoplePanel_ = new PeoplePanel(parts_.gallery, people_, parts_.settings, peopleActions_.undo);
    connect(faces, &FacesPanel::nameRequested, &corrections_, &Corrections::askAboutFace);
    connect(peoplePanel_, &PeoplePanel::photosDropped, &peopleActions_, &PeopleActions::enrolFiles,
            Qt::QueuedConnection);
    panels_ = new QStackedWidget;
    panels_->addWidget(faces);
    panels_->addWidget(peoplePanel_);
    panels_->addWidget(new VisitsPanel(parts_, visits_, corrections_, peopleActions_.undo, watch_.attendance));
    connect(&parts_.gallery, &GalleryService::changed, this, [this] {
        if (parts_.gallery.state().trouble)
            goTo(Place::People);
    });

    dock_ = new QDockWidget(tr("Side &Panel"));
    dock_->setObjectName("panel");
    dock_->setFeatures(QDockWidget::DockWidgetClosable);
    dock_->setTitleBarWidget(new QWidget);
    dock_->setWidget(panels_);
    sidePanel_ = new QAction(iconOf("panel"), dock_->windowTitle(), this);
    sidePanel_->setShortcut(Qt::Key_F9);
    sidePanel_->setCheckable(true);
    connect(sidePanel_, &QAction::toggled, this, &MainWindow::arrange);
    addDockWidget(Qt::RightDockWidgetArea, dock_);
}

void MainWindow::createMenus() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addActions({sources_->openFileAction(), photos_->folders().choose});
    file->addSeparator();
    file->addActions({editors_.editFile, editors_.editFolder, editors_.reopenPlan});
    file->addSeparator();
    file->addActions({output_.snapshot, output_.record, output_.send, output_.sendOverlay});
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    menuBar()->addMenu(sources_);
    sources_->addSeparator();
    sources_->addActions(transport_->commands() + QList{steps_->previous, steps_->next});

    menuBar()->addMenu(cameras_);
    cameras_->addSeparator();
    cameras_->addActions({watch_.attendance, watch_.configure});

    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addMenu(menus_.layers);
    view->addMenu(networks_.detector);
    view->addMenu(networks_.classifier);
    view->addActions({menus_.mirror, output_.blur});
    view->addMenu(menus_.covers);
    view->addSeparator();
    view->addActions(navigation_->places());
    view->addAction(sidePanel_);
    view->addSeparator();
    view->addMenu(menus_.appearance);
    fullScreen_ = view->addAction(iconOf("full-screen"), tr("&Full Screen"), Qt::Key_F11, this,
                                  [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    fullScreen_->setObjectName("fullScreen");
    new QShortcut(Qt::Key_Escape, this, [this] {
        if (steps_->isVisible() && !isFullScreen())
            goTo(Place::Photos);
        else if (parts_.wall.shown() && cameras_->grid->isVisible() && !cameras_->grid->isChecked())
            cameras_->showAll();
        else
            setWindowState(windowState() & ~Qt::WindowFullScreen);
    });

    QMenu* people = menuBar()->addMenu(tr("&People"));
    people->addActions({peopleActions_.guided, peopleActions_.fromPhotos});
    people->addAction(tr("&Search"), QKeySequence::Find, this, [this] {
        if (navigation_->place() == Place::Photos)
            return photos_->focusFilter();
        sidePanel_->setChecked(true);
        goTo(Place::People);
        peoplePanel_->focusSearch();
    });
    people->addAction(peopleActions_.undo);
    people->addSeparator();
    people->addMenu(menus_.matching);
    people->addSeparator();
    people->addActions({peopleActions_.importFolder, peopleActions_.importFile, peopleActions_.exportGallery,
                        peopleActions_.exportJson});

    photos_->addActionsTo(*menuBar()->addMenu(tr("Ph&otos")));

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&User Guide"), QKeySequence::HelpContents, this, [this] { Manual::open(this); })
        ->setObjectName("manual");
    help->addAction(tr("Copy &Diagnostics"), this, &MainWindow::copyDiagnostics)->setObjectName("diagnostics");
    help->addAction(tr("&About Mien"), this, &MainWindow::showAbout);

    // Shortcuts must outlive the menu bar, which full screen hides.
    for (const QMenu* menu : std::initializer_list<QMenu*>{file, sources_, cameras_, view, menus_.layers, people, help})
        for (QAction* action : menu->actions())
            if (!action->shortcut().isEmpty())
                addAction(action);
}

void MainWindow::createToolBar() {
    const auto addTools = [this](const char* name) {
        QToolBar* bar = addToolBar(tr("Tools"));
        bar->setObjectName(name);
        bar->setMovable(false);
        bar->setIconSize({20, 20});
        bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        return bar;
    };
    toolBar_ = addTools("tools");
    photoTools_ = addTools("photoTools");
    photoTools_->addActions(photos_->tools());
    photoTools_->addSeparator();
    photoTools_->addAction(peopleActions_.undo);
    const auto addMenuButton = [this](QMenu* menu, const QString& icon, const QString& name) {
        auto* button = new QToolButton;
        button->setMenu(menu);
        button->setIcon(iconOf(icon));
        button->setText(name + "  ");
        button->setAccessibleName(name);
        button->setPopupMode(QToolButton::InstantPopup);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        toolBar_->addWidget(button);
        return button;
    };
    sourceButton_ = addMenuButton(sources_, "camera", tr("Source"));
    toolBar_->addActions({cameras_->grid, sources_->openFileAction()});
    toolBar_->addSeparator();
    toolBar_->addActions({peopleActions_.guided, output_.blur});
    addMenuButton(menus_.layers, "layers", tr("Layers"));
    toolBar_->addSeparator();
    toolBar_->addActions({output_.snapshot, output_.record});

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    toolBar_->addWidget(gap);
    for (QAction* action : {fullScreen_, sidePanel_}) {
        action->setPriority(QAction::LowPriority); // shown without its text
        toolBar_->addAction(action);
    }
}

void MainWindow::createStatusBar() {
    auto* meter = new RateMeter;
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(meter);
    connect(view_, &VideoView::framePainted, meter, &RateMeter::count);
    connect(grid_, &CameraGrid::framePainted, meter, &RateMeter::count);
    auto* sending = new QLabel(tr("Sending to the virtual camera"));
    statusBar()->insertPermanentWidget(0, sending);
    sending->hide();
    connect(output_.send, &QAction::toggled, sending, &QWidget::setVisible);
    auto* upgrading = new QLabel;
    statusBar()->insertPermanentWidget(0, upgrading);
    connect(&parts_.gallery, &GalleryService::changed, upgrading, [this, upgrading] {
        const int count = parts_.gallery.state().samplesToUpgrade;
        upgrading->setText(count > 0 ? tr("Older samples still to update: %Ln", nullptr, count) : QString());
    });
    const auto announce = [this](const QString& message) { statusBar()->showMessage(message, 10'000); };
    connect(&parts_.gallery, &GalleryService::announced, this, announce);
    connect(photos_, &PhotosPage::announced, this, announce);
    connect(&output_, &OutputActions::announced, this, announce);
    connect(sources_, &SourceMenu::announced, this, announce);
    connect(&watch_.events, &EventSender::warned, this,
            [this](const QString& message) { statusBar()->showMessage(message); });
}

void MainWindow::showSource() {
    QString name = tr("Source");
    if (parts_.feed.leader()) {
        name = QString::fromStdString(parts_.feed.cameraName());
    } else if (const std::optional<SourceInfo>& source = parts_.feed.source()) {
        name = source->kind == SourceKind::Demo ? tr("Demo") : QString::fromStdString(source->name);
        if (!source->isLive())
            name = QFileInfo(name).fileName();
        else if (source->name == source->cameraId) // it is absent, so its name is unknown
            name = tr("Camera %1").arg(name);
    }
    sourceButton_->setText(Text::literal(fontMetrics().elidedText(name, Qt::ElideMiddle, 12 * fontMetrics().height())) +
                           "  ");
}

void MainWindow::showAbout() {
    const QString text = tr("Mien %1\nReal-time face analysis that works offline, under the MIT licence.\n\n"
                            "Click a face to name it. Strangers are stored only if you ask for that.\n\n"
                            "Age, gender and expression are estimates. A photo held to the camera is recognised too, "
                            "so Mien is not for logins or locks.\n\n"
                            "The trained networks are those of face-api.js, MTCNN, dlib, MobileFaceNet and YuNet.");
    const std::optional<Error> missing = warningOfMissingYuNet();
    showMessage(
        this, text.arg(QApplication::applicationVersion()) + (missing ? "\n\n" + Text::of(*missing) : QString()), false)
        ->setIconPixmap(QApplication::windowIcon().pixmap(64));
}

void MainWindow::copyDiagnostics() {
    runInBackground(pool_, this, diagnosticsReport, [this](const QString& report) {
        QGuiApplication::clipboard()->setText(report);
        statusBar()->showMessage(tr("Copied, to paste into a bug report. It holds no names or passwords."), 10'000);
    });
}

void MainWindow::changeEvent(QEvent* event) {
    QMainWindow::changeEvent(event);
    if (event->type() == QEvent::WindowStateChange)
        arrange();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const auto agree = [this] {
        mayLoseCorrections_ = true;
        QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
    };
    if (!mayLoseCorrections_ && photos_->folders().wouldLoseCorrections()) {
        event->ignore();
        return photos_->folders().confirmLeaving(agree);
    }
    mayLoseCorrections_ = false;
    event->setAccepted(editors_.closeEditors());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    acceptFiles(*event);
}

void MainWindow::dropEvent(QDropEvent* event) {
    acceptFiles(*event);
    const std::vector<std::filesystem::path> files = filesIn(*event);
    if (files.size() == 1 && files.front().extension() == planExtension)
        editors_.openPlan(files.front());
    else if (navigation_->place() == Place::Photos || (files.size() == 1 && isFolder(files.front())))
        photos_->take(files);
    else if (files.size() == 1)
        parts_.feed.open(files.front());
    else
        peopleActions_.enrolFiles(files);
}

} // namespace mien
