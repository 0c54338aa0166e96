#include "ui/services/people_model.h"

#include "ui/common/images.h"
#include "ui/common/text.h"

#include <QCollator>

namespace mien {

PeopleModel::PeopleModel(GalleryService& gallery) : gallery_(gallery) {
    batch_.setSingleShot(true);
    batch_.setInterval(20);
    connect(&batch_, &QTimer::timeout, this, &PeopleModel::loadPortraits);
    connect(&gallery, &GalleryService::changed, this, &PeopleModel::reload);
    reload();
}

void PeopleModel::reload() {
    // The C locale would put every capital before "a".
    QCollator collator(QLocale().language() == QLocale::C ? QLocale(QLocale::English) : QLocale());
    collator.setNumericMode(true);
    std::vector<std::pair<QCollatorSortKey, const Person*>> order;
    for (const auto& [id, person] : gallery_.state().people)
        order.emplace_back(collator.sortKey(QString::fromStdString(person.name)), &person);
    std::ranges::sort(order, [](const auto& a, const auto& b) {
        const int comparison = a.first.compare(b.first);
        return comparison != 0 ? comparison < 0 : a.second->name < b.second->name;
    });

    beginResetModel();
    people_.clear();
    for (const auto& [key, person] : order)
        people_.push_back(*person);
    portraits_.clear();
    endResetModel();
}

QModelIndex PeopleModel::indexOf(PersonId person) const {
    return index(static_cast<int>(std::ranges::find(people_, person, &Person::id) - people_.begin()));
}

QVariant PeopleModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Person& person = people_.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return QString::fromStdString(person.name);
    case RowDelegate::subtitleRole:
    case Qt::AccessibleDescriptionRole:
        return Text::samples(person.samples);
    case RowDelegate::thumbnailRole:
        return portraitOf(person.id);
    case idRole:
        return static_cast<qint64>(person.id);
    default:
        return {};
    }
}

QImage PeopleModel::portraitOf(PersonId person) const {
    if (const QImage* known = portraits_[person])
        return *known;
    if (!wanted_.contains(person))
        wanted_ << person;
    if (!batch_.isActive())
        batch_.start();
    return {};
}

void PeopleModel::loadPortraits() {
    // While the user scrolls fast, only the rows asked for last are still on screen.
    constexpr qsizetype mostAtOnce = 60;
    const QList<PersonId> people = wanted_.last(std::min(wanted_.size(), mostAtOnce));
    wanted_.clear();
    for (const PersonId person : people)
        portraits_.insert(person, new QImage);
    const auto load = [people](const Gallery& gallery) {
        QList<QImage> images;
        for (const PersonId person : people)
            images << fromJpeg(gallery.people.portraitOf(person));
        return images;
    };
    gallery_.use(Access::Read, this, load, [this, people](const QList<QImage>& images) {
        for (qsizetype i = 0; i < people.size(); ++i)
            portraits_.insert(people[i], new QImage(images[i]));
        notifyAllRowsChanged({RowDelegate::thumbnailRole});
    });
}

} // namespace mien
