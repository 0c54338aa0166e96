#include "ui/shell/settings/people_checklist.h"

#include <QIdentityProxyModel>
#include <QListView>

namespace mien {
namespace {

class CheckedPeople : public QIdentityProxyModel {
public:
    using QIdentityProxyModel::QIdentityProxyModel;

    std::function<bool(PersonId)> isChecked;
    std::function<void(PersonId, bool)> setChecked;

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return QIdentityProxyModel::flags(index) | Qt::ItemIsUserCheckable;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role != Qt::CheckStateRole)
            return QIdentityProxyModel::data(index, role);
        return isChecked(idOf(index)) ? Qt::Checked : Qt::Unchecked;
    }

    bool setData(const QModelIndex& index, const QVariant& value, int role) override {
        setChecked(idOf(index), value.toInt() == Qt::Checked);
        Q_EMIT dataChanged(index, index, {role});
        return true;
    }

private:
    PersonId idOf(const QModelIndex& index) const { return mapToSource(index).data(PeopleModel::idRole).toLongLong(); }
};

} // namespace

QListView* createPeopleChecklist(PeopleModel& people, const QString& accessibleName,
                                 std::function<bool(PersonId)> isChecked,
                                 std::function<void(PersonId, bool)> setChecked) {
    auto* list = new QListView;
    auto* model = new CheckedPeople(list);
    model->isChecked = std::move(isChecked);
    model->setChecked = std::move(setChecked);
    model->setSourceModel(&people);
    list->setModel(model);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setUniformItemSizes(true);
    list->setAccessibleName(accessibleName);
    return list;
}

} // namespace mien
