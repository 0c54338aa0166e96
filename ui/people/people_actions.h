#pragma once

#include "ui/enrolling/enrol_dialog.h"
#include "ui/playback/face_choice.h"
#include "ui/playback/feed.h"
#include "ui/services/gallery_service.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/view_settings.h"
#include "vision/gallery/enrolment/transfer.h"

#include <QPointer>

namespace mien {

/// The ways into and out of the gallery: guided enrolment, photos, import and export.
class PeopleActions : public QObject {
    Q_OBJECT

public:
    PeopleActions(GalleryService& gallery, const SharedAnalyzer& analyzer, ViewSettings& settings, Feed& feed,
                  FaceChoice& choice, PeopleModel& people, QWidget* window);

    /// Enrols photos of one person. A single folder or gallery file is imported instead.
    void enrolFiles(const std::vector<std::filesystem::path>& files);

    QAction* const guided;
    QAction* const fromPhotos;
    QAction* const importFolder;
    QAction* const importFile;
    QAction* const exportGallery;
    QAction* const exportJson;
    QAction* const undo;

Q_SIGNALS:
    /// Emitted first by "Enrol", which needs the source on screen.
    void pictureWanted();
    /// Emitted by "Enrol" where nobody can follow prompts: in a photo, a video or the demo.
    void nameRequested(const mien::ViewFramePtr& frame, std::size_t face);

private:
    void enrolFromSource();
    void guide();
    void import(const std::filesystem::path& path);
    void confirmImport(const std::shared_ptr<Import>& found);
    void askToExport(ExportFormat format);
    void askForName(std::vector<Candidate> candidates, const QString& skipped = {});

    GalleryService& gallery_;
    PeopleModel& people_;
    const SharedAnalyzer& analyzer_;
    ViewSettings& settings_;
    Feed& feed_;
    FaceChoice& choice_;
    QWidget* window_;
    QPointer<EnrolDialog> dialog_;
};

} // namespace mien
