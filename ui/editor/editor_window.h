#pragma once

#include "ui/editor/editor_actions.h"
#include "ui/editor/editor_saving.h"
#include "ui/editor/tracks_model.h"

#include <QMainWindow>

class QLabel;
class QProgressBar;
class QStackedWidget;

namespace mien {

class TrackTimeline;

/// The window in which covers are reviewed and corrected before anything is written.
class EditorWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `folder` is the folder that the files came from, if any.
    EditorWindow(std::unique_ptr<EditorFiles> files, const std::filesystem::path& folder, QWidget* parent);
    ~EditorWindow() override;

    Preview& preview() { return preview_; }

    /// Says what closing it now would lose, or is empty.
    QString loss() const;
    void closeWithoutAsking();

Q_SIGNALS:
    void styleChosen(const mien::CoverStyle& style);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* createStrip();
    QWidget* createTimeBar();
    void createMenus();
    void createToolBar();
    void addBox(const cv::Rect2f& box);
    void followAgain();
    void choosePerson(bool isVisible);
    /// Leaves the contact sheet for the file at that position.
    void openFile(int position);
    void openNextMarked();
    void showFile();

    std::unique_ptr<EditorFiles> files_;
    std::filesystem::path folder_;
    Preview preview_;
    TracksModel tracks_{preview_};
    EditorSaving saving_;
    CoverCanvas* canvas_;
    RowList* strip_;
    TrackTimeline* timeline_;
    std::unique_ptr<EditorActions> actions_;
    QStackedWidget* pages_; ///< the file, and for a folder its contact sheet
    QAction* allFiles_ = nullptr;
    QAction* nextMarked_ = nullptr;
    QAction* previousFile_ = nullptr;
    QAction* nextFile_ = nullptr;
    QAction* saveCopy_ = nullptr;
    QAction* saveAll_ = nullptr;
    QAction* savePlan_ = nullptr;
    QLabel* advice_;
    QLabel* searching_;
    QProgressBar* progress_;
    QPointer<QDialog> question_;
    bool discardsWork_ = false;
};

} // namespace mien
