#include "ui/watch/attendance_window.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/watch/attendance_table.h"
#include "ui/watch/csv_export.h"

#include <QComboBox>
#include <QDateEdit>
#include <QPushButton>
#include <QScreen>
#include <QScrollBar>

namespace mien {

AttendanceWindow::AttendanceWindow(GalleryService& gallery, const VisitsModel& visits, QWidget* parent)
    : QDialog(parent), gallery_(gallery), visits_(visits), model_(new AttendanceModel(this)), preset_(new QComboBox),
      from_(new QDateEdit), to_(new QDateEdit), table_(new AttendanceTable(*model_)), summary_(plainLabel()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Attendance"));
    resize(QSize(68 * fontMetrics().height(), 36 * fontMetrics().height()).boundedTo(0.9 * screen()->availableSize()));
    QLineEdit* search = searchField(tr("Search by name"), tr("Search attendance"));
    preset_->setAccessibleName(tr("Days"));
    preset_->addItem(tr("Today"), 1);
    for (const int days : {7, 30, 365})
        preset_->addItem(tr("The last %n days", nullptr, days), days);
    preset_->addItem(tr("Other days"), 0);
    preset_->setCurrentIndex(1);
    from_->setAccessibleName(tr("From"));
    to_->setAccessibleName(tr("To"));
    for (QDateEdit* field : {from_, to_}) {
        field->setCalendarPopup(true);
        field->setDisplayFormat("yyyy-MM-dd");
        field->setMinimumDate({1971, 1, 1});
        connect(field, &QDateEdit::dateChanged, this, [this] {
            preset_->setCurrentIndex(preset_->findData(0));
            reload();
        });
    }
    auto* buttons = dialogButtons(this, QDialogButtonBox::Close);
    QPushButton* save = buttons->addButton(tr("E&xport CSV…"), QDialogButtonBox::ActionRole);
    save->setObjectName("exportAttendance");

    QLayout* top = createRow({{search, 1}, preset_, from_, new QLabel("–"), to_});
    createColumn({top, {table_, 1}, createRow({{summary_, 1}, buttons})}, this);
    for (QPushButton* button : buttons->findChildren<QPushButton*>())
        button->setAutoDefault(false); // Enter in the search field must not close the window

    connect(search, &QLineEdit::textChanged, model_, &AttendanceModel::setSearch);
    connect(preset_, &QComboBox::activated, this, &AttendanceWindow::followPreset);
    connect(save, &QPushButton::clicked, this,
            [this] { askToSaveCsv(this, gallery_, jobs_, "attendance.csv", [this] { return model_->csv(); }); });
    connect(model_, &QAbstractItemModel::modelReset, this, &AttendanceWindow::summarise);
    connect(&gallery, &GalleryService::changed, this, &AttendanceWindow::reload);
    auto* refresh = new QTimer(this);
    connect(refresh, &QTimer::timeout, this, [this] {
        // Reading a year takes a second, during which cameras can't store visits.
        if (std::abs(from_->date().daysTo(to_->date())) <= 31)
            followPreset();
    });
    refresh->start(std::chrono::seconds(15));
    followPreset();
}

void AttendanceWindow::followPreset() {
    if (const int days = preset_->currentData().toInt(); days > 0) {
        const QSignalBlocker first(from_);
        const QSignalBlocker last(to_);
        from_->setDate(QDate::currentDate().addDays(1 - days));
        to_->setDate(QDate::currentDate());
    }
    reload();
}

void AttendanceWindow::reload() {
    isStale_ = std::exchange(isLoading_, true);
    if (isStale_)
        return;
    // A visit that is also stored counts once, like any other overlap.
    std::vector<StoredVisit> listed;
    for (const VisitsModel::Row& row : visits_.cameraRows())
        if (!row.isFromFile && (row.person || (row.isOutage && gallery_.state().visitDays == 0)))
            listed.push_back(row);
    const auto [first, last] = std::minmax({from_->date(), to_->date()});
    const auto read = [listed, from = first.toString(Qt::ISODate),
                       to = last.toString(Qt::ISODate)](const Gallery& file) {
        const Period days{dayOf(from.toStdString()).from, dayOf(to.toStdString()).to};
        std::vector<StoredVisit> visits = file.visits.during(days);
        std::vector<StoredVisit> outages = file.visits.outages(days);
        for (const StoredVisit& visit : listed)
            (visit.isOutage ? outages : visits).push_back(visit);
        return AttendanceModel::Record{attendanceOf(std::move(visits), days), std::move(outages),
                                       file.uptimes.gaps(days)};
    };
    const auto show = [this](AttendanceModel::Record record) {
        const int scrolled = table_->verticalScrollBar()->value();
        const int row = table_->currentIndex().row();
        const bool isAlike = std::exchange(loadedDays_, record.days.size()) == record.days.size();
        model_->setRecord(std::move(record));
        if (isAlike)
            table_->selectRow(row);
        table_->verticalScrollBar()->setValue(scrolled);
        isLoading_ = false;
        if (isStale_)
            reload();
    };
    gallery_.use(Access::Read, this, read, show, [this](const Error& error) {
        isLoading_ = false;
        summary_->setText(Text::of(error));
    });
}

void AttendanceWindow::summarise() {
    QStringList parts{
        model_->rowCount() == 0
            ? tr("No camera or stream saw anyone enrolled on these days. Videos and the demo don't count.")
            : tr("People: %L1.").arg(model_->countPeople())};
    if (!model_->outages().empty())
        parts << tr("Orange marks when a camera gave no picture.");
    if (!model_->gaps().empty())
        parts << tr("Hatching marks when Mien wasn't watching.");
    if (gallery_.state().visitDays == 0)
        parts << tr("Visits are not kept, so this shows only those since Mien started.");
    summary_->setText(parts.join(' '));
}

} // namespace mien
