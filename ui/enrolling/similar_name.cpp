#include "ui/enrolling/similar_name.h"

#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "vision/gallery/names.h"

namespace mien {

void settleName(QWidget* parent, const GalleryState& gallery, const QString& typed,
                const std::function<void(const QString&)>& chosen, std::optional<PersonId> renamed) {
    SimilarNames names;
    for (const auto& [id, person] : gallery.people)
        if (id != renamed)
            names.add(person.name);
    const std::optional<std::string> similar =
        names.find(typed.trimmed().normalized(QString::NormalizationForm_C).toStdString());
    if (!similar)
        return chosen(typed);
    const QString enrolled = QString::fromStdString(*similar);
    auto* box =
        new MessageDialog(parent, MessageDialog::Tone::Question,
                          Text::tr("“%1” is enrolled already. Is “%2” the same person?").arg(enrolled, typed.trimmed()),
                          Text::tr("Cancel"));
    box->prefer(box->addAnswer(
        Text::tr("&Use the Enrolled Name"), [=] { chosen(enrolled); }, "samePerson"));
    box->addAnswer(
        Text::tr("&Keep Them Apart"), [=] { chosen(typed); }, "otherPerson");
    box->open();
}

} // namespace mien
