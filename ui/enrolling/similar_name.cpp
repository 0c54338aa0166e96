#include "ui/enrolling/similar_name.h"

#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "vision/gallery/names.h"

#include <QPushButton>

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
    QMessageBox* box =
        createBox(parent, QMessageBox::Question,
                  Text::tr("“%1” is enrolled already. Is “%2” the same person?").arg(enrolled, typed.trimmed()), {},
                  QMessageBox::Cancel);
    const auto offer = [&](const QString& text, const char* objectName, const QString& name) {
        QPushButton* button = box->addButton(text, QMessageBox::ActionRole);
        button->setObjectName(objectName);
        QObject::connect(
            button, &QPushButton::clicked, parent, [=] { chosen(name); }, Qt::QueuedConnection);
        return button;
    };
    box->setDefaultButton(offer(Text::tr("The &Same Person"), "samePerson", enrolled));
    offer(Text::tr("Someone &Else"), "otherPerson", typed);
    box->open();
}

} // namespace mien
