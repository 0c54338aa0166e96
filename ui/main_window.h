#pragma once

#include "ui/editor/editor_launcher.h"
#include "ui/network_menus.h"
#include "ui/people/people_actions.h"
#include "ui/settings_menus.h"
#include "ui/video/output_actions.h"
#include "ui/visits/visits_model.h"

#include <QMainWindow>

class QTabWidget;
class QToolButton;

namespace mien {

class PeoplePanel;
class SourceMenu;
class TransportBar;
class VideoView;

/// What the command line asked of the viewer.
struct Launch {
    std::string source = {}; ///< empty for the last camera, else the first, else the demo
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

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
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
    VisitsModel visits_{parts_.gallery, people_, parts_.settings};
    SettingsMenus menus_;
    NetworkMenus networks_;
    OutputActions output_{parts_, this};
    EditorLauncher editors_{parts_, this};
    PeopleActions peopleActions_{parts_, people_, this};
    SerialPool pool_;

    SourceMenu* sources_ = nullptr;
    VideoView* view_ = nullptr;
    TransportBar* transport_ = nullptr;
    QDockWidget* dock_ = nullptr;
    QTabWidget* tabs_ = nullptr;
    PeoplePanel* peoplePanel_ = nullptr;
    QToolBar* toolBar_ = nullptr;
    QToolButton* sourceButton_ = nullptr;
    QAction* fullScreen_ = nullptr;
    QList<QWidget*> hiddenForFullScreen_;
};

} // namespace mien
