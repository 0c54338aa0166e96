#pragma once

#include "ui/services/gallery_service.h"

#include <QAbstractListModel>
#include <QCache>
#include <QImage>
#include <QTimer>

namespace mien {

/// The enrolled people in the user's alphabetical order. Portraits are loaded when a row is first painted.
class PeopleModel : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int idRole = Qt::UserRole + 2;

    explicit PeopleModel(GalleryService& gallery);

    const std::vector<Person>& people() const { return people_; }
    QModelIndex indexOf(PersonId person) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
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
