#pragma once

#include "ui/services/people_model.h"

class QListView;

namespace mien {

/// A list of the enrolled people, each with a check box.
QListView* createPeopleChecklist(PeopleModel& people, const QString& accessibleName,
                                 std::function<bool(PersonId)> isChecked,
                                 std::function<void(PersonId, bool)> setChecked);

} // namespace mien
