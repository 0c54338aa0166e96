#pragma once

#include "ui/watch/camera_wall.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace mien {

class FramingBar;
class ZoneView;

/// Adds, edits and tests the saved cameras, with a live preview.
class CamerasPage : public QWidget {
    Q_OBJECT

public:
    CamerasPage(CameraWall& wall, WatchService& watch, const SharedAnalyzer& analyzer, const ViewSettings& settings);

    QAction* const add;
    QAction* const forget;

    QList<QAction*> zoneActions() const;

Q_SIGNALS:
    void forgetRequested(const std::string& name);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* createForm();
    void listCameras();
    void listDevices();
    /// An empty name begins a new camera.
    void edit(const std::string& name);
    void preview(Feed* feed);
    void showStatus();
    void showProblem(const Error& error);
    std::string typedAddress() const;
    bool isAddressAsSaved() const;
    void test();
    void save();

    CameraWall& wall_;
    Feed trial_; ///< plays an address that isn't saved yet, and logs nothing
    QListWidget* list_;
    ZoneView* view_;
    FramingBar* framing_;
    QLineEdit* name_;
    QComboBox* address_;
    QPushButton* save_;
    QLabel* problem_;
    QLabel* note_;
    std::string edited_;
    std::string tried_;                   ///< what was typed for the trial, whose address may have gained a password
    std::unique_ptr<QObject> previewing_; ///< the context of the connections to the feed that is shown
    Jobs jobs_;
};

} // namespace mien
