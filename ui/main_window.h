#pragma once

#include "ui/editor/editor_launcher.h"
#include "ui/events/watch_actions.h"
#include "ui/navigation.h"
#include "ui/network_menus.h"
#include "ui/people/people_actions.h"
#include "ui/settings_menus.h"
#include "ui/video/output_actions.h"
#include "ui/visits/corrections.h"

#include <QMainWindow>

class QStackedWidget;
class QToolButton;

namespace mien {

class CameraGrid;
class CamerasMenu;
class PeoplePanel;
class PhotosPage;
class PhotoSteps;
class SourceMenu;
class TransportBar;
class VideoView;

/// What the command line asked of the viewer.
struct Launch {
    std::string source = {}; ///< empty for the saved cameras, else the last camera, else the first, else the demo
    std::string cameraMode = {};
    std::filesystem::path gallery = {};
    std::filesystem::path expressionModel = {};
    std::string detector = {};
    int minFace = 0;
    std::optional<Strictness> strictness = {};
};

/// Composes the view, the panels and the menus, and does nothing else itself.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Launch& launch);
    ~MainWindow() override;

    ViewerParts& parts() { return parts_; }
    const Alerts& alerts() const { return watch_.alerts; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void openDefaultSource();
    void goTo(Place place);
    void arrange();
    void createCentre();
    void createPanels();
    void createMenus();
    void createToolBar();
    void createStatusBar();
    void showSource();
    void showAbout();
    void copyDiagnostics();

    Preferences preferences_ = Preferences::load();
    ViewerParts parts_;
    PeopleModel people_{parts_.gallery};
    VisitsModel visits_{parts_, people_};
    SettingsMenus menus_;
    NetworkMenus networks_;
    OutputActions output_{parts_, this};
    EditorLauncher editors_{parts_, this};
    PeopleActions peopleActions_{parts_, people_, this};
    Corrections corrections_{parts_, people_, visits_, this};
    WatchActions watch_{parts_, preferences_, people_, visits_, this};
    SerialPool pool_;

    SourceMenu* sources_ = nullptr;
    CamerasMenu* cameras_ = nullptr;
    VideoView* view_ = nullptr;
    CameraGrid* grid_ = nullptr;
    TransportBar* transport_ = nullptr;
    QDockWidget* dock_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    QStackedWidget* panels_ = nullptr;
    PhotosPage* photos_ = nullptr;
    PhotoSteps* steps_ = nullptr;
    Navigation* navigation_ = nullptr;
    QToolBar* photoTools_ = nullptr;
    QAction* sidePanel_ = nullptr;
    PeoplePanel* peoplePanel_ = nullptr;
    QToolBar* toolBar_ = nullptr;
    QToolButton* sourceButton_ = nullptr;
    QAction* fullScreen_ = nullptr;
    QString launchMode_;
    bool hasTriedSource_ = false;
    bool mayLoseCorrections_ = false;
};

} // namespace mien
