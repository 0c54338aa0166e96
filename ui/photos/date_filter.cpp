#include "ui/photos/date_filter.h"

#include "ui/common/controls.h"

#include <QCheckBox>
#include <QDateEdit>

namespace mien {

DateFilter::DateFilter() : isOn_(new QCheckBox(tr("Taken between"))), from_(new QDateEdit), to_(new QDateEdit) {
    isOn_->setObjectName("byDate");
    from_->setAccessibleName(tr("First day"));
    to_->setAccessibleName(tr("Last day"));
    for (QDateEdit* day : {from_, to_}) {
        day->setDisplayFormat("yyyy-MM-dd");
        day->setCalendarPopup(true);
        day->setKeyboardTracking(false);
        day->findChild<QLineEdit*>()->setAccessibleName(day->accessibleName());
        day->hide();
        connect(isOn_, &QCheckBox::toggled, day, &QWidget::setVisible);
        connect(day, &QDateEdit::dateChanged, this, [this] {
            if (isOn_->isChecked())
                Q_EMIT changed();
        });
    }
    createColumn({isOn_, createRow({from_, to_})}, this)->setContentsMargins({});
    connect(isOn_, &QCheckBox::toggled, this, &DateFilter::changed);
}

DateRange DateFilter::range() const {
    const auto [first, last] = std::minmax({from_->date(), to_->date()});
    return isOn_->isChecked()
               ? DateRange{first.toString(Qt::ISODate).toStdString(), last.toString(Qt::ISODate).toStdString()}
               : DateRange();
}

void DateFilter::follow(const Album& album) {
    if (isOn_->isChecked() || album.photos.empty())
        return;
    from_->setDate(QDate::fromString(QString::fromStdString(album.photos.front().taken).left(10), Qt::ISODate));
    to_->setDate(QDate::fromString(QString::fromStdString(album.photos.back().taken).left(10), Qt::ISODate));
}

void DateFilter::switchOff() {
    isOn_->setChecked(false);
}

} // namespace mien
