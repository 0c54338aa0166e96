#include "ui/common/controls.h"
#include "ui/shell/settings/pages.h"
#include "ui/shell/settings/people_checklist.h"

#include <QCheckBox>
#include <QListView>

namespace mien {
namespace {

template <typename Box>
Box* bindBox(Box* box, bool& value) {
    box->setChecked(value);
    QObject::connect(box, &Box::toggled, box, [&value](bool on) { value = on; });
    return box;
}

} // namespace

AlertsPage::AlertsPage(Preferences& preferences, PeopleModel& people) : QGroupBox(tr("&Alert me on the desktop")) {
    setCheckable(true);
    bindBox(this, preferences.notifies);
    QStringList& muted = preferences.mutedPeople;
    QListView* list = createPeopleChecklist(
        people, tr("People to be alerted of"),
        [&muted](PersonId person) { return !muted.contains(QString::number(person)); },
        [&muted](PersonId person, bool isAlerted) {
            muted.removeAll(QString::number(person));
            if (!isAlerted)
                muted.append(QString::number(person));
        });
    QWidget* strangers = bindBox(new QCheckBox(tr("Of &strangers")), preferences.notifiesOfStrangers);
    QWidget* outages = bindBox(new QCheckBox(tr("Of a camera that is &down")), preferences.notifiesOfOutages);
    createColumn({strangers, outages, plainLabel(tr("Of these people:")), list}, this);
}

} // namespace mien
