#include "ui/watch/corrections.h"

#include "ui/common/messages.h"
#include "ui/common/placement.h"
#include "ui/common/text.h"

namespace mien {

Corrections::Corrections(Feed& feed, FaceChoice& choice, const SharedAnalyzer& analyzer, GalleryService& gallery,
                         PeopleModel& people, const VisitsModel& visits, QWidget* window)
    : feed_(feed), choice_(choice), analyzer_(analyzer), gallery_(gallery), people_(people), visits_(visits),
      window_(window) {}

std::shared_ptr<const Sample> Corrections::faceOf(const Visit& visit) const {
    return visit.face ? visit.face : visits_.strangerOf(visit).value_or(StrangerBook::Stranger()).face;
}

std::vector<Candidate> Corrections::facesOf(const Visit& visit) const {
    const std::shared_ptr<const Sample> face = faceOf(visit);
    if (!face)
        return {};
    Sample sample = *face;
    sample.id = sample.enrolled = 0;
    return {Candidate::of(sample)};
}

Correction Corrections::correctionOf(const Visit& visit) const {
    return {visit.person, {}, {}, visits_.visitsLike(visit), visit.person ? std::nullopt : visit.stranger};
}

void Corrections::askAboutFace(const ViewFramePtr& frame, std::size_t face) {
    choice_.choose(keyOf(frame->result.faces, face));
    // A track's descriptor may be several frames old, or not computed at all, so this frame is analysed again.
    const auto describe = [analyzer = analyzer_.get(), frame, face, origin = feed_.cameraName()] {
        Face chosen = frame->result.faces.at(face);
        analyzer->analyseFace(Picture(frame->result.frame.pixels), chosen, {Analysis::Recognition});
        return Candidate::of(chosen, origin);
    };
    const std::optional<Identity> identity = frame->result.faces.at(face).identity;
    const std::optional<PersonId> person = identity ? std::optional(identity->person) : std::nullopt;
    const Visit* visit = visits_.visitOf(frame->result.faces.at(face));
    const Correction correction = visit && visit->person == person ? correctionOf(*visit) : Correction{person, {}};
    jobs_.run(
        describe,
        [=, this](const Candidate& described) {
            if (dialog_ && dialog_->isVisible())
                return; // a double click
            identity ? offerChoices(*identity, described, correction) : askForName({described}, correction);
        },
        [this](const Error& error) { showMessage(window_, Text::of(error)); });
}

void Corrections::offerChoices(const Identity& identity, const Candidate& face, const Correction& correction) {
    const QString name = QString::fromStdString(identity.name);
    auto* box = new MessageDialog(
        window_, MessageDialog::Tone::Question,
        tr("Mien takes this face for %1.").arg(name) + "\n\n" +
            tr("If it is a stranger's, choose Not This Person. To mend the spelling, rename them under People."),
        Text::tr("Cancel"));
    box->setPicture(face.picture);
    const auto offer = [box](const QString& text, const char* objectName, const std::function<void()>& action) {
        box->addAnswer(text, action, objectName);
    };
    offer(tr("Name &Someone Else…"), "someoneElse", [=, this] { askForName({face}, correction); });
    offer(tr("&Not This Person"), "notThisPerson", [=, this] { rejectName(identity.name, {face}, correction); });
    offer(tr("&Add as a Sample…"), "addSample", [=, this] {
        dialog_ = new EnrolDialog(gallery_, people_, {face}, name, {}, window_);
        openClearOf(*dialog_, choice_.placeOnScreen());
    });
    dialog_ = box;
    openClearOf(*box, choice_.placeOnScreen());
}

void Corrections::askForName(const Visit& visit) {
    askForName(facesOf(visit), correctionOf(visit));
}

void Corrections::askForName(const std::vector<Candidate>& faces, const Correction& correction) {
    const QString note = faces.empty() ? tr("This visit's face is no longer known, so only the log is corrected. Name "
                                            "someone who is enrolled.")
                                       : QString();
    auto* dialog = new EnrolDialog(gallery_, people_, faces, {}, note, window_);
    dialog->correct(correction);
    dialog_ = dialog;
    openClearOf(*dialog, choice_.placeOnScreen());
}

void Corrections::rejectName(const Visit& visit) {
    rejectName(visit.name, facesOf(visit), correctionOf(visit));
}

void Corrections::rejectName(const std::string& name, const std::vector<Candidate>& faces, Correction correction) {
    for (const Candidate& face : faces)
        correction.faces.push_back(face.sample);
    const QString person = QString::fromStdString(name);
    const auto correct = [this, correction](const QString& summary) {
        gallery_.edit(summary, [correction](Gallery& gallery) { return gallery.correct(correction); });
    };
    if (faces.empty())
        return correct(tr("Took the visit from %1; its face is no longer known").arg(person));
    // The face may be a stranger's, and nothing about strangers is stored without asking.
    dialog_ = offer(
        window_,
        tr("So that this face isn't taken for %1 again, Mien will keep its measurements, but no picture.").arg(person),
        tr("&Correct"), [=] { correct(tr("That face is no longer taken for %1").arg(person)); });
}

} // namespace mien
