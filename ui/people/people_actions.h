#pragma once

#include "ui/people/enrol_dialog.h"
#include "ui/shell/viewer_parts.h"
#include "vision/gallery/enrolment/transfer.h"

#include <QPointer>

namespace mien {

/// The ways into and out of the gallery: guided enrolment, photos, import and export.
class PeopleActions : public QObject {
    Q_OBJECT

public:
    PeopleActions(ViewerParts& parts, PeopleModel& people, QWidget* window);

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
    /// "Enrol" asks for this where nobody can follow prompts: in a photo, a video or the demo.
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
    ViewerParts& parts_;
    QWidget* window_;
    QPointer<EnrolDialog> dialog_;
};

} // namespace mien
