#include "ui/watch/visit_actions.h"

#include "ui/common/controls.h"

namespace mien {

VisitActions::VisitActions(Corrections& corrections, GalleryService& gallery, std::function<const Visit*()> selected,
                           const QByteArray& suffix, QObject* parent)
    : QObject(parent), name(createAction(this, ("name" + suffix).constData(), {})),
      rejectName(createAction(this, ("disown" + suffix).constData(), tr("Not This Person"), {}, {},
                              tr("Make this a stranger's visit, and never give that face this name again"))),
      overrule(createAction(this, ("overrule" + suffix).constData(), {}, {}, {},
                            tr("A print or a screen doesn't count as attendance"))),
      corrections_(corrections), selected_(std::move(selected)) {
    connect(name, &QAction::triggered, this, [this, &corrections] {
        if (const Visit* visit = selected_())
            corrections.askForName(*visit);
    });
    connect(rejectName, &QAction::triggered, this, [this, &corrections] {
        if (const Visit* visit = selected_(); visit && visit->person)
            corrections.rejectName(*visit);
    });
    connect(overrule, &QAction::triggered, this, [this, &gallery] {
        if (const Visit* visit = selected_())
            gallery.edit(
                visit->isPrint() ? tr("That visit now counts") : tr("Marked that visit as a print or screen"),
                [id = visit->id, isLive = visit->isPrint()](Gallery& file) { return file.overrule(id, isLive); }, [] {},
                Access::Write);
    });
}

void VisitActions::refresh(bool isOfCamera) {
    const Visit* visit = selected_();
    name->setText(visit && visit->person ? tr("Someone Else…") : tr("Enrol…"));
    name->setEnabled(visit && corrections_.canName(*visit));
    rejectName->setEnabled(visit && visit->person);
    overrule->setText(visit && visit->isPrint() ? tr("It Was a Person") : tr("It Was a Print"));
    overrule->setEnabled(visit && isOfCamera);
}

} // namespace mien
