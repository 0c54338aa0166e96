// The attendance of 200 people who are seen four times on each day of a year: how long it takes to load, in the
// background, and to search, sort and paint. usage: attendance_bench [GALLERY_TO_WRITE]
// It needs a display, or QT_QPA_PLATFORM=offscreen.
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "ui/watch/attendance_table.h"

#include <QApplication>

#include <random>

using namespace mien;
using namespace mien::test;

int main(int count, char** arguments) {
    const QApplication application(count, arguments);
    const Scratch scratch;
    Gallery gallery(count > 1 ? arguments[1] : scratch / "gallery.db", Access::Write);
    std::vector<Enrolment> people(200);
    for (unsigned i = 0; i < people.size(); ++i)
        people[i] = madeUp("Person " + std::to_string(i), i);
    gallery.add(people);
    gallery.setVisitDays(366);
    std::mt19937 random(1);
    std::vector<StoredVisit> visits;
    const double today = dayAround(static_cast<double>(std::time(nullptr))).from;
    for (const Person& person : gallery.people.all()) {
        for (int visit = 0; visit < 4 * 365; ++visit) {
            const auto [day, turn] = std::div(visit, 4);
            const double arrived =
                today - 86400.0 * day + 3600 * (7.5 + 2.8 * turn) + static_cast<double>(random() % 6000);
            visits.push_back(
                {randomId(), person.id, {}, arrived, arrived + static_cast<double>(random() % 1200), "Door"});
        }
    }
    gallery.visits.store(visits);

    AttendanceModel model;
    AttendanceTable table(model);
    table.resize(1100, 650);
    table.show();
    AttendanceModel::Record record;
    const double loading = millisecondsFor([&] { record.days = attendanceOf(gallery.visits.during()); });
    const double showing = millisecondsFor([&] { model.setRecord(std::move(record)); });
    std::printf("%zu visits in %d rows: loaded in %.0f ms, shown in %.0f ms", visits.size(), model.rowCount(), loading,
                showing);
    std::printf(", searched in %.0f ms", millisecondsFor([&] { model.setSearch("person 1"); }));
    std::printf(", sorted in %.0f ms",
                millisecondsFor([&] { model.sort(AttendanceModel::First, Qt::AscendingOrder); }));
    table.grab();
    std::printf(", painted in %.0f ms\n", millisecondsFor([&] { table.grab(); }));
}
