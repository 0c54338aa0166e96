#pragma once

#include "ui/services/people_model.h"
#include "ui/watch/history/history_model.h"
#include "ui/watch/visit_actions.h"

#include <QDate>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QDateEdit;
class QLabel;

namespace mien {

class DayStrips;

/// The cameras' visits as a day's strips and as cards, with filters and corrections.
class HistoryPage : public QWidget {
    Q_OBJECT

public:
    HistoryPage(const VisitsModel& visits, GalleryService& gallery, const PeopleModel& people, Corrections& corrections,
                QAction* keeping);

    QAction* const exportCsv;

    /// What can be done with the selected visit.
    QList<QAction*> corrections() const { return {actions_->name, actions_->rejectName, actions_->overrule}; }

Q_SIGNALS:
    void exported(const std::vector<mien::StoredVisit>& visits);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* createFilters();
    void applyFilters();
    void listPeople();
    void listCameras();
    void showState();
    void askToExport();
    int selectedRow() const;

    GalleryService& gallery_;
    const PeopleModel& people_;
    HistoryModel* model_;
    VisitActions* actions_;
    QDateEdit* date_;
    QCheckBox* allDays_;
    QComboBox* who_;
    QComboBox* camera_;
    DayStrips* strips_;
    RowList* cards_;
    QLabel* summary_;
    std::set<std::string> listedCameras_;
    std::int64_t selected_ = 0; ///< the visit that stays selected when the model is reset
    QDate today_ = QDate::currentDate();
    Jobs jobs_;
};

} // namespace mien
