#pragma once

#include "ui/editor/editor_files.h"
#include "ui/playback/feed.h"
#include "ui/services/gallery_service.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/view_settings.h"
#include "vision/hiding/plan_file.h"

class QAction;

namespace mien {

/// Opens editors from the main window: for the playing file, a folder, or a saved plan.
class EditorLauncher : public QObject {
    Q_OBJECT

public:
    EditorLauncher(Feed& feed, const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings,
                   QWidget* window);

    void chooseFile();
    /// A photo, a video or a folder of them.
    void open(const std::filesystem::path& path);
    void openFolder(const std::filesystem::path& folder);
    void openPlan(const std::filesystem::path& file);
    /// What closing the editors would lose.
    QStringList losses() const;
    /// Discards unsaved work without asking.
    void closeEditors();

    QAction* const editFile;
    QAction* const editFolder;
    QAction* const reopenPlan;

Q_SIGNALS:
    void launched(QWidget* editor);

private:
    /// `folder` is the folder that the files came from, if any.
    void openFiles(const std::vector<std::filesystem::path>& files, const std::filesystem::path& folder = {});
    void adopt(const SavedPlan& saved);
    void launch(std::vector<EditorFiles::Entry> entries, const CoverStyle& style,
                const std::filesystem::path& folder = {});

    Feed& feed_;
    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    ViewSettings& settings_;
    QWidget* window_;
};

} // namespace mien
