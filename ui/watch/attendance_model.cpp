#include "ui/watch/attendance_model.h"

#include "vision/watch/visits/visit_csv.h"

#include <QCollator>
#include <QDateTime>

#include <set>

namespace mien {
namespace {

QString timeOfDay(const Day& day, double seconds) {
    const int minutes = static_cast<int>(hourOnClock(day, seconds) * 60 + 1e-6);
    return QString::asprintf("%02d:%02d", minutes / 60, minutes % 60);
}

QString durationText(double seconds) {
    const int minutes = qRound(seconds / 60);
    if (seconds < 59.5)
        return AttendanceModel::tr("%1 s").arg(qRound(seconds));
    return minutes < 60 ? AttendanceModel::tr("%1 min").arg(minutes)
                        : AttendanceModel::tr("%1 h %2 min").arg(minutes / 60).arg(minutes % 60);
}

} // namespace

double hourOnClock(const Day& day, double seconds) {
    if (seconds >= day.to)
        return 24;
    if (day.to - day.from == 86400)
        return std::max(seconds - day.from, 0.0) / 3600;
    return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(std::max(seconds, day.from)))
               .time()
               .msecsSinceStartOfDay() /
           3.6e6;
}

void AttendanceModel::setRecord(Record record) {
    beginResetModel();
    record_ = std::move(record);
    select();
    endResetModel();
}

void AttendanceModel::setSearch(const QString& text) {
    beginResetModel();
    search_ = text.trimmed().normalized(QString::NormalizationForm_C);
    select();
    endResetModel();
}

void AttendanceModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    sortColumn_ = column;
    sortOrder_ = order;
    select();
    endResetModel();
}

double AttendanceModel::sortKeyOf(const Attendance& entry, const std::map<PersonId, int>& ranks) const {
    switch (sortColumn_) {
    case Date:
        return entry.day.from;
    case Name:
        return ranks.at(entry.person);
    case Last:
        return hourOnClock(entry.day, entry.last());
    case InView:
        return entry.seconds();
    default:
        return hourOnClock(entry.day, entry.first());
    }
}

/// Names are matched and collated once for each person, and not for each row.
void AttendanceModel::select() {
    std::set<PersonId> met;
    std::vector<std::pair<QString, PersonId>> found;
    for (const Attendance& entry : record_.days)
        if (met.insert(entry.person).second)
            if (const QString name = QString::fromStdString(entry.name); name.contains(search_, Qt::CaseInsensitive))
                found.emplace_back(name, entry.person);
    QCollator collator;
    collator.setNumericMode(true);
    std::ranges::sort(found, collator, &std::pair<QString, PersonId>::first);
    std::map<PersonId, int> ranks;
    for (const auto& [name, person] : found)
        ranks.emplace(person, static_cast<int>(ranks.size()));

    std::vector<std::tuple<double, double, int, std::size_t>> order;
    const double sign = sortOrder_ == Qt::AscendingOrder ? 1 : -1;
    for (std::size_t i = 0; i < record_.days.size(); ++i)
        if (const Attendance& entry = record_.days[i]; ranks.contains(entry.person))
            order.emplace_back(sign * sortKeyOf(entry, ranks), -entry.day.from, ranks.at(entry.person), i);
    std::ranges::sort(order);
    shown_.clear();
    for (const auto& row : order)
        shown_.push_back(std::get<3>(row));
}

int AttendanceModel::countPeople() const {
    std::set<PersonId> people;
    for (const std::size_t index : shown_)
        people.insert(record_.days[index].person);
    return static_cast<int>(people.size());
}

std::string AttendanceModel::csv() const {
    std::vector<Attendance> days;
    for (const std::size_t index : std::set(shown_.begin(), shown_.end()))
        days.push_back(record_.days[index]);
    return attendanceCsv(days);
}

int AttendanceModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_.size());
}

QVariant AttendanceModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Attendance& entry = at(index.row());
    if (index.column() == Timeline && (role == Qt::ToolTipRole || role == Qt::AccessibleTextRole)) {
        constexpr std::size_t mostTold = 12;
        QStringList spans;
        for (const Period& span : std::span(entry.spans).first(std::min(entry.spans.size(), mostTold)))
            spans << timeOfDay(entry.day, span.from) + " – " + timeOfDay(entry.day, span.to);
        return spans.join('\n') + (entry.spans.size() > mostTold ? "\n…" : "");
    }
    if (role == Qt::TextAlignmentRole && index.column() > Name)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    switch (index.column()) {
    case Date:
        return QLocale().toString(QDate::fromString(entry.day.date.c_str(), Qt::ISODate), "ddd d MMM yyyy");
    case Name:
        return QString::fromStdString(entry.name);
    case First:
        return timeOfDay(entry.day, entry.first());
    case Last:
        return timeOfDay(entry.day, entry.last());
    case InView:
        return durationText(entry.seconds());
    default:
        return {};
    }
}

QVariant AttendanceModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::AccessibleTextRole))
        return {};
    return QStringList{tr("Date"),     tr("Name"),    tr("First in"),
                       tr("Last out"), tr("In view"), role == Qt::DisplayRole ? QString() : tr("Timeline")}
        .value(section);
}

} // namespace mien
