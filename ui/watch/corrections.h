#pragma once

#include "ui/enrolling/enrol_dialog.h"
#include "ui/playback/face_choice.h"
#include "ui/watch/visits_model.h"

#include <QPointer>

namespace mien {

/// Lets the user name a visit or a face in view, or reject the name that it was given.
class Corrections : public QObject {
    Q_OBJECT

public:
    Corrections(Feed& feed, FaceChoice& choice, const SharedAnalyzer& analyzer, GalleryService& gallery,
                PeopleModel& people, const VisitsModel& visits, QWidget* window);

    /// Asks for a stranger's name, or what is to be done about a named face.
    void askAboutFace(const ViewFramePtr& frame, std::size_t face);

    /// Whether the visit is that of someone enrolled, or its face is still known.
    bool canName(const Visit& visit) const { return visit.person || faceOf(visit); }
    void askForName(const Visit& visit);
    void rejectName(const Visit& visit);

    /// Null if the face is no longer known.
    std::shared_ptr<const Sample> faceOf(const Visit& visit) const;
    /// Applies to the visit and, for a stranger, to all of theirs.
    Correction correctionOf(const Visit& visit) const;

private:
    std::vector<Candidate> facesOf(const Visit& visit) const;
    void offerChoices(const Identity& identity, const Candidate& face, const Correction& correction);
    void askForName(const std::vector<Candidate>& faces, const Correction& correction);
    void rejectName(const std::string& name, const std::vector<Candidate>& faces, Correction correction);

    Feed& feed_;
    FaceChoice& choice_;
    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    PeopleModel& people_;
    const VisitsModel& visits_;
    QWidget* window_;
    QPointer<QDialog> dialog_;
    Jobs jobs_;
};

} // namespace mien
