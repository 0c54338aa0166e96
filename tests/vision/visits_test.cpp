#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/visits/visit_csv.h"
#include "vision/visits/visit_log.h"

using namespace mien;
using namespace mien::test;

namespace {

Face seen(int track, PersonId person = 0) {
    Face face;
    face.track = track;
    if (person != 0)
        face.identity = {person, person == 1 ? "Ada" : "Bo"};
    return face;
}

struct Stretch {
    double from;
    double to;
    Face face;
};

/// The visits as "name from-to", in the order of their events of one kind.
std::string visitsIn(const std::vector<Stretch>& stretches, VisitEvent::Kind wanted = VisitEvent::Kind::Left) {
    VisitLog log;
    std::string text;
    for (int tenth = 0; tenth < 900; ++tenth) {
        std::vector<Face> faces;
        for (const Stretch& stretch : stretches)
            if (tenth >= stretch.from * 10 && tenth <= stretch.to * 10)
                faces.push_back(stretch.face);
        log.add(faces, tenth / 10.0);
        for (const auto& [kind, visit] : log.takeEvents())
            if (kind == wanted)
                text += cv::format("%s %g-%g;", visit.name.c_str(), visit.arrived, visit.left);
    }
    return text;
}

} // namespace

class VisitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyALongAbsenceSplitsAVisit() {
        QCOMPARE(visitsIn({{0, 10, seen(1, 1)}, {14, 20, seen(2, 1)}}), "Ada 0-20;");
        QCOMPARE(visitsIn({{0, 10, seen(1, 1)}, {16, 20, seen(2, 1)}}), "Ada 0-10;Ada 16-20;");
        QCOMPARE(visitsIn({{0, 10, seen(1)}, {14, 20, seen(1)}}), " 0-20;");
    }

    void aLateNameCoversTheWholeVisit() {
        QCOMPARE(visitsIn({{0, 30, seen(1)}, {30.05, 40, seen(1, 1)}, {40.05, 45, seen(1)}}), "Ada 0-45;");
        QCOMPARE(visitsIn({{0, 10, seen(1, 1)}, {14, 19, seen(2)}, {19.05, 25, seen(2, 1)}}), "Ada 0-25;");
    }

    void peopleAreKeptApartAndGlimpsesLeftOut() {
        QCOMPARE(visitsIn({{0, 10, seen(1, 1)}, {10.05, 20, seen(1, 2)}, {30, 30.5, seen(3)}}), "Ada 0-10;Bo 10.1-20;");
    }

    void aNameArrivesAtOnceAndAStrangerAfterAWhile() {
        QCOMPARE(visitsIn({{1, 9, seen(1, 1)}, {1, 9, seen(2)}, {1, 1.5, seen(3)}}, VisitEvent::Kind::Arrived),
                 "Ada 1-1; 1-3.1;");
    }

    void twoPeopleWhoCrossMakeTwoVisits() {
        VisitLog log;
        for (const FrameResult& result :
             analyseScript(crossing, 120, {.matcher = matcherOf({Who::Collins, Who::Hopper})}))
            log.add(result.faces, result.frame.seconds);
        QVERIFY(std::ranges::count(log.takeEvents(), VisitEvent::Kind::Left, &VisitEvent::kind) == 0);
        log.endAll();
        const std::vector<VisitEvent> ended = log.takeEvents();
        QCOMPARE(ended.size(), 2U);
        for (const auto& [kind, visit] : ended)
            QVERIFY(!visit.name.empty() && visit.left - visit.arrived > 3.9);
    }

    void namesStayTextInCsv() {
        const auto field = [](const std::string& name) {
            const std::string row = visitCsvRow(name, 1, 2.5, TimeFormat::SecondsIntoFile);
            return row.substr(0, row.rfind(",1.00,2.50,1.50\n"));
        };
        QCOMPARE(field(""), "");
        QCOMPARE(field("山田 O'Brien"), "山田 O'Brien");
        QCOMPARE(field("Doe, \"J\""), "\"Doe, \"\"J\"\"\"");
        for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)"})
            QCOMPARE(field(formula), "'" + formula);
        QCOMPARE(field("a;=1"), "\"a;'=1\"");
        QCOMPARE(visitCsvHeader(false), "name,arrived,left,seconds\n");
        QVERIFY(visitCsvHeader(true).starts_with("\xEF\xBB\xBFname"));
    }

    void liveTimesHaveTheirOffset() {
        qputenv("TZ", "XYZ-5:30");
        tzset();
        QCOMPARE(visitCsvRow("A", 1'700'000'000, 1'700'000'061.5, TimeFormat::Calendar),
                 "A,2023-11-15T03:43:20+05:30,2023-11-15T03:44:21+05:30,61.50\n");
    }
};

QTEST_GUILESS_MAIN(VisitsTest)
#include "visits_test.moc"
