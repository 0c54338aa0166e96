#pragma once

#include "ui/common/row_list.h"
#include "ui/services/gallery_service.h"

#include <QCache>
#include <QImage>
#include <QTimer>

namespace mien {

/// The enrolled people in the user's alphabetical order. Portraits are loaded when a row is first painted.
class PeopleModel : public ListModel {
    Q_OBJECT

public:
    static constexpr int idRole = Qt::UserRole + 2;

    explicit PeopleModel(GalleryService& gallery);

    const std::vector<Person>& people() const { return people_; }
    QModelIndex indexOf(PersonId person) const;

    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::size_t count() const override { return people_.size(); }
    void reload();
    void loadPortraits();
    QImage portraitOf(PersonId person) const;

    GalleryService& gallery_;
    std::vector<Person> people_;
    mutable QCache<PersonId, QImage> portraits_{400};
    mutable QList<PersonId> wanted_;
    mutable QTimer batch_;
};

} // namespace mien
