#pragma once

#include "ui/people/people_actions.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QSortFilterProxyModel;
class QStackedWidget;

namespace mien {

class PersonDetails;

/// The portraits of the enrolled people, with a search, and beside them the selected person's details.
class PeoplePage : public QWidget {
    Q_OBJECT

public:
    /// In seconds since 1970.
    using Times = std::map<PersonId, double>;

    /// `seenLately` gives the sightings of this run, which the gallery may not keep.
    PeoplePage(GalleryService& gallery, PeopleModel& people, ViewSettings& settings, const PeopleActions& actions,
               std::function<Times()> seenLately);

    void focusSearch();
    /// Such as "Seen today, 14:05".
    QString lastSeenText(PersonId person) const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void select(const std::optional<Person>& person);
    void restoreSelection();
    void readLastSeen();
    void showLastSeen();

    GalleryService& gallery_;
    PeopleModel& people_;
    const std::function<Times()> seenLately_;
    Times stored_;
    Times lately_;
    QSortFilterProxyModel* filtered_;
    QLineEdit* search_;
    QLabel* count_;
    RowList* list_;
    PersonDetails* details_;
    QStackedWidget* beside_; ///< a hint, or the details
    QStackedWidget* pages_;  ///< the people, or the page for an empty gallery
};

} // namespace mien
