#pragma once

#include "ui/editor/editor_launcher.h"
#include "ui/people/people_actions.h"
#include "ui/shell/navigation.h"
#include "ui/shell/quit_guard.h"
#include "ui/shell/settings/settings_dialog.h"
#include "ui/shell/tray.h"
#include "ui/viewer/output_actions.h"
#include "ui/viewer/studio.h"
#include "ui/watch/corrections.h"
#include "ui/watch/watch_actions.h"

#include <QMainWindow>

class QStackedWidget;

namespace mien {

class CameraGrid;
class CamerasMenu;
class HelpMenu;
class PeoplePage;
class PhotosPage;
class SourceMenu;
class ToolBar;
class TransportBar;
class ViewerPage;

/// Composes the view, the panels and the menus, and does nothing else itself.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Launch& launch);
    ~MainWindow() override;

    GalleryService& gallery() { return gallery_; }
    ViewSettings& settings() { return view_; }
    Watch& watch() { return watch_.watch(); }
    Feed& feed() { return feed_; }
    FaceChoice& choice() { return choice_; }
    const FaceHistory& history() const { return history_; }
    CameraWall& wall() { return wall_; }
    const Alerts& alerts() const { return watching_.alerts; }
    /// Quits for Ctrl-C or SIGTERM.
    void interrupt();
    /// From the tray, or from behind other windows.
    void comeForward();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void openDefaultSource();
    void goTo(Place place);
    void showFromPhotos(const std::filesystem::path& file, double seconds);
    void goBack();
    void arrange();
    void restUnusedSource();
    void connectServices();
    void createCentre();
    void createWatchPages();
    void createPanels();
    void createMenus();
    void createToolBar();
    void createStatusBar();
    ToolBar& addPage(Place place, QWidget* page, const QString& toolsName);
    QStringList lostWork();
    QAction* createSettingsAction(const QString& text, const char* objectName, SettingsDialog::Page page);

    Preferences preferences_ = Preferences::load();
    SharedAnalyzer analyzer_;
    GalleryService gallery_;
    ViewSettings view_;
    WatchService watch_{gallery_.watcher()};
    Feed feed_{watch_, analyzer_, view_};
    FaceChoice choice_{feed_.presenter()};
    FaceHistory history_{feed_, analyzer_, gallery_, view_};
    CameraWall wall_{watch_, analyzer_, view_, feed_};
    PeopleModel people_{gallery_};
    VisitsModel visits_{feed_, history_, wall_, watch().strangers(), gallery_, view_};
    UserChoices choices_;
    Studio studio_{feed_, choice_, history_, gallery_, view_, preferences_, this};
    OutputActions output_{feed_, view_, this};
    EditorLauncher editors_{feed_, analyzer_, gallery_, view_, this};
    PeopleActions peopleActions_{gallery_, analyzer_, view_, feed_, choice_, people_, this};
    Corrections corrections_{feed_, choice_, analyzer_, gallery_, people_, visits_, this};
    WatchActions watching_{feed_, wall_, watch(), gallery_, preferences_, visits_, this};
    QuitGuard quitting_{gallery_, visits_, preferences_, [this] { return lostWork(); }, this};
    Tray tray_{preferences_};

    SourceMenu* sources_ = nullptr;
    CamerasMenu* cameras_ = nullptr;
    HelpMenu* help_ = nullptr;
    QAction* settings_ = nullptr;
    ViewerPage* viewer_ = nullptr;
    TransportBar* transport_ = nullptr;
    CameraGrid* grid_ = nullptr;
    QDockWidget* dock_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    QStackedWidget* panels_ = nullptr;
    PhotosPage* photos_ = nullptr;
    Navigation* navigation_ = nullptr;
    std::map<Place, std::pair<QWidget*, ToolBar*>> ownPages_; ///< of the places that don't show the picture
    QAction* sidePanel_ = nullptr;
    PeoplePage* peoplePage_ = nullptr;
    ToolBar* toolBar_ = nullptr;
    QAction* fullScreen_ = nullptr;
    QString launchMode_;
    std::string openedFromPhotos_; ///< the source from which Esc leads back there
    bool hasTriedSource_ = false;
    bool isInTray_ = false;
};

} // namespace mien
