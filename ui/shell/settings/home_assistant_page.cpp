#include "ui/common/controls.h"
#include "ui/shell/settings/pages.h"
#include "ui/shell/settings/people_checklist.h"

#include <QCheckBox>
#include <QListView>

namespace mien {

HomeAssistantPage::HomeAssistantPage(Preferences& preferences, GalleryService& gallery, PeopleModel& people,
                                     const std::function<void()>& reconnect) {
    QListView* list = createPeopleChecklist(
        people, tr("People who have sensors"),
        [&gallery](PersonId person) { return gallery.state().published.contains(person); },
        [&gallery](PersonId person, bool isPublished) {
            gallery.use(
                Access::Amend, &gallery, [=](Gallery& file) { file.setPublished(person, isPublished); }, [] {});
        });
    connect(&gallery, &GalleryService::changed, list->viewport(), qOverload<>(&QWidget::update));
    auto* pictures = new QCheckBox(tr("&Send each visit's picture, a stranger's too"));
    pictures->setChecked(preferences.brokerGetsPictures);
    connect(pictures, &QCheckBox::toggled, this, [&preferences, reconnect](bool isOn) {
        preferences.brokerGetsPictures = isOn;
        if (!preferences.broker.isEmpty())
            reconnect();
    });
    createColumn({plainLabel(tr("These people get an “In view” and a “Last seen” sensor:")), list, pictures,
                  hintLabel(tr("Both go through the MQTT broker that you name under Events."))},
                 this)
        ->setContentsMargins({});
}

} // namespace mien
