#pragma once

#include "ui/editor/editor_launcher.h"
#include "ui/people/people_actions.h"
#include "ui/shell/navigation.h"
#include "ui/shell/quit_guard.h"
#include "ui/shell/settings/settings_dialog.h"
#include "ui/viewer/output_actions.h"
#include "ui/watch/corrections.h"
#include "ui/watch/watch_actions.h"

#include <QMainWindow>

class QStackedWidget;

namespace mien {

class CamerasMenu;
class HelpMenu;
class PeoplePanel;
class PhotosPage;
class SourceMenu;
class ToolBar;
class ViewerPage;

/// Composes the view, the panels and the menus, and does nothing else itself.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Launch& launch);
    ~MainWindow() override;

    ViewerParts& parts() { return parts_; }
    const Alerts& alerts() const { return watch_.alerts; }
    /// Quits for Ctrl-C or SIGTERM.
    void interrupt() { quitting_.interrupt(); }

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
    void guardWork();
    QAction* createSettingsAction(const QString& text, const char* objectName, SettingsDialog::Page page);

    Preferences preferences_ = Preferences::load();
    ViewerParts parts_;
    PeopleModel people_{parts_.gallery};
    VisitsModel visits_{parts_, people_};
    UserChoices choices_;
    OutputActions output_{parts_, this};
    EditorLauncher editors_{parts_, this};
    PeopleActions peopleActions_{parts_, people_, this};
    Corrections corrections_{parts_, people_, visits_, this};
    WatchActions watch_{parts_, preferences_, visits_, this};
    QuitGuard quitting_{parts_, visits_, preferences_, this};

    SourceMenu* sources_ = nullptr;
    CamerasMenu* cameras_ = nullptr;
    HelpMenu* help_ = nullptr;
    QAction* settings_ = nullptr;
    ViewerPage* viewer_ = nullptr;
    QDockWidget* dock_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    QStackedWidget* panels_ = nullptr;
    PhotosPage* photos_ = nullptr;
    Navigation* navigation_ = nullptr;
    ToolBar* photoTools_ = nullptr;
    ToolBar* editorTools_ = nullptr;
    QAction* sidePanel_ = nullptr;
    PeoplePanel* peoplePanel_ = nullptr;
    ToolBar* toolBar_ = nullptr;
    QAction* fullScreen_ = nullptr;
    QString launchMode_;
    bool hasTriedSource_ = false;
};

} // namespace mien
