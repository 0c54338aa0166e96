#include "ui/common/controls.h"
#include "ui/shell/settings/pages.h"

#include <QCheckBox>
#include <QIdentityProxyModel>
#include <QListView>

namespace mien {
namespace {

/// The people, each checked unless muted.
class AlertedPeople : public QIdentityProxyModel {
public:
    AlertedPeople(QStringList& muted, QObject* parent) : QIdentityProxyModel(parent), muted_(muted) {}

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return QIdentityProxyModel::flags(index) | Qt::ItemIsUserCheckable;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role != Qt::CheckStateRole)
            return QIdentityProxyModel::data(index, role);
        return muted_.contains(idOf(index)) ? Qt::Unchecked : Qt::Checked;
    }

    bool setData(const QModelIndex& index, const QVariant& value, int role) override {
        if (value.toInt() == Qt::Checked)
            muted_.removeAll(idOf(index));
        else
            muted_.append(idOf(index));
        Q_EMIT dataChanged(index, index, {role});
        return true;
    }

private:
    QString idOf(const QModelIndex& index) const {
        return QString::number(mapToSource(index).data(PeopleModel::idRole).toLongLong());
    }

    QStringList& muted_;
};

template <typename Box>
Box* bindBox(Box* box, bool& value) {
    box->setChecked(value);
    QObject::connect(box, &Box::toggled, box, [&value](bool on) { value = on; });
    return box;
}

} // namespace

AlertsPage::AlertsPage(Preferences& preferences, PeopleModel& people) : QGroupBox(tr("&Alert me on the desktop")) {
    setCheckable(true);
    bindBox(this, preferences.notifies);
    auto* alerted = new AlertedPeople(preferences.mutedPeople, this);
    alerted->setSourceModel(&people);
    auto* list = new QListView;
    list->setModel(alerted);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setUniformItemSizes(true);
    list->setAccessibleName(tr("People to be alerted of"));
    QWidget* strangers = bindBox(new QCheckBox(tr("Of &strangers")), preferences.notifiesOfStrangers);
    QWidget* outages = bindBox(new QCheckBox(tr("Of a camera that is &down")), preferences.notifiesOfOutages);
    createColumn({strangers, outages, plainLabel(tr("Of these people:")), list}, this);
}

} // namespace mien
