#include "ui/visits/visits_panel.h"

#include "ui/common/desktop.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/messages.h"
#include "ui/common/row_list.h"
#include "ui/common/text.h"
#include "vision/output/private_file.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>

#include <ostream>

namespace mien {
namespace {

class VisitDelegate : public RowDelegate {
protected:
    int extraHeight(const QStyleOptionViewItem& /*option*/) const override { return 11; }

    void paintExtra(QPainter& painter, const QRect& place, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const override {
        constexpr double shortest = 0.025;
        const QPointF span = index.data(VisitsModel::spanRole).toPointF();
        const double from = std::min(span.x(), 1 - shortest);
        paintBar(painter, QRectF(place.left(), place.top() + 4, place.width(), 6), from,
                 std::max(span.y(), from + shortest), option);
    }
};

void showDays(QComboBox& choice, int current) {
    choice.clear();
    for (const int days : std::set{0, 1, 7, 30, 90, 365, current}) {
        choice.addItem(days == 0   ? VisitsPanel::tr("Until Mien closes")
                       : days == 1 ? VisitsPanel::tr("For 1 day")
                                   : VisitsPanel::tr("For %n days", nullptr, days),
                       days);
    }
    choice.setCurrentIndex(choice.findData(current));
}

} // namespace

VisitsPanel::VisitsPanel(VisitsModel& visits, const ViewSettings& settings, GalleryService& gallery, bool& notifies)
    : visits_(visits), gallery_(gallery) {
    auto* list = new RowList(&visits, new VisitDelegate, tr("Visits"));
    list->setPlaceholder(tr("Who comes into view, and when, is listed here."));
    list->setSelectionMode(QAbstractItemView::NoSelection);
    auto* keep = new QComboBox;
    keep->setAccessibleName(tr("Keep visits"));
    keep->setToolTip(tr("Only the name and times of visits from cameras and streams are stored"));
    auto* notify = new QCheckBox(tr("&Notify me of arrivals"));
    notify->setChecked(notifies);
    auto* save = new QPushButton(tr("E&xport CSV…"));
    save->setObjectName("exportVisits");

    auto* options = new QFormLayout;
    options->addRow(tr("&Keep visits:"), keep);
    auto* layout = new QVBoxLayout(this);
    QLabel* paused = plainLabel(tr("No visits are logged while the Names layer is off."));
    const auto showPaused = [paused, &settings] { paused->setHidden(settings.layers().names); };
    connect(&settings, &ViewSettings::changed, this, showPaused);
    layout->addWidget(paused);
    showPaused();
    layout->addWidget(list, 1);
    layout->addLayout(options);
    layout->addWidget(notify);
    layout->addWidget(save);

    const auto showKept = [this, keep] { showDays(*keep, gallery_.state().visitDays); };
    connect(&gallery, &GalleryService::changed, this, showKept);
    connect(keep, &QComboBox::activated, this, [=, this] {
        const int days = keep->currentData().toInt();
        if (days >= gallery_.state().visitDays)
            return keepFor(days);
        ask(this, days == 0 ? tr("Erase all stored visits?") : tr("Erase the stored visits that are older than that?"),
            tr("&Erase"), [=, this](bool agreed) { agreed ? keepFor(days) : showKept(); })
            ->setDefaultButton(QMessageBox::Cancel);
    });
    connect(notify, &QCheckBox::toggled, this, [&notifies](bool on) { notifies = on; });
    connect(&visits, &VisitsModel::arrived, this, [notify](const QString& name) {
        if (notify->isChecked())
            Desktop::notify(name.isEmpty() ? tr("Someone unknown has arrived") : tr("%1 has arrived").arg(name));
    });
    const auto enableExport = [this, save] { save->setEnabled(visits_.rowCount() > 0); };
    connect(&visits, &QAbstractItemModel::rowsInserted, this, enableExport);
    connect(&visits, &QAbstractItemModel::rowsRemoved, this, enableExport);
    connect(&visits, &QAbstractItemModel::modelReset, this, enableExport);
    connect(save, &QPushButton::clicked, this, &VisitsPanel::askToExport);
    showKept();
    enableExport();
}

void VisitsPanel::keepFor(int days) {
    if (days != gallery_.state().visitDays)
        gallery_.use(
            Access::Write, this, [days](Gallery& gallery) { gallery.setVisitDays(days); }, [] {});
}

void VisitsPanel::askToExport() {
    FileDialogs::save(this, tr("Export Visits"), tr("CSV (*.csv)"), "visits.csv", [this](const QString& file) {
        const auto write = [file, text = visits_.csv(), gallery = gallery_.file()] {
            PendingFile output(file.toStdString(), {gallery});
            output.write([&](std::ostream& stream) { stream << text; });
            output.commit();
        };
        runInBackground(
            pool_, this, write, [this, file] { Q_EMIT gallery_.announced(tr("Saved %1").arg(file)); },
            [this](const Error& error) { showMessage(this, Text::of(error)); });
    });
}

} // namespace mien
