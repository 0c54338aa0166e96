#pragma once

#include "ui/people/enrol_dialog.h"
#include "ui/video/feed.h"
#include "vision/gallery/transfer.h"

namespace mien {

/// The ways into and out of the gallery: naming a face, guided enrolment, photos, import and export.
class PeopleActions : public QObject {
    Q_OBJECT

public:
    PeopleActions(GalleryService& gallery, PeopleModel& people, Feed& feed, QWidget* window);

    void nameFace(const std::shared_ptr<const Shown>& shown, std::size_t face);

    /// Enrols photos of one person. A single folder or gallery file is imported instead.
    void enrolFiles(const QStringList& files);

    QAction* const guided;
    QAction* const fromPhotos;
    QAction* const importFolder;
    QAction* const importFile;
    QAction* const exportGallery;
    QAction* const exportJson;
    QAction* const undo;

private:
    void guide();
    void import(const QString& path);
    void confirmImport(const std::shared_ptr<Import>& found);
    void askToExport(ExportFormat format);
    void askForName(std::vector<Candidate> candidates, const QString& name = {}, const QString& skipped = {});
    std::string originOfFeed() const;

    GalleryService& gallery_;
    PeopleModel& people_;
    Feed& feed_;
    QWidget* window_;
    QPointer<EnrolDialog> dialog_;
    Worker worker_;
};

} // namespace mien
