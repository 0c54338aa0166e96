#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/visits/visit_csv.h"
#include "vision/visits/visit_keeper.h"

using namespace mien;
using namespace mien::test;

namespace {

Face seen(int track, std::int64_t person = 0) {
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

/// The visits as "name from-to", in the order in which they end.
std::string visitsIn(const std::vector<Stretch>& stretches) {
    VisitLog log;
    std::string text;
    for (int tenth = 0; tenth < 900; ++tenth) {
        std::vector<Face> faces;
        for (const Stretch& stretch : stretches)
            if (tenth >= stretch.from * 10 && tenth <= stretch.to * 10)
                faces.push_back(stretch.face);
        for (const Visit& visit : log.add(faces, tenth / 10.0))
            text += cv::format("%s %g-%g;", visit.name.c_str(), visit.arrived, visit.left);
    }
    return text;
}

/// A live log that is mirrored in a gallery of Ada and Bo.
struct KeptLog {
    KeptLog() {
        gallery.add(
            std::array{Enrolment{"Ada", {{syntheticDescriptor(1)}}}, Enrolment{"Bo", {{syntheticDescriptor(2)}}}});
        gallery.setVisitDays(1);
    }

    void see(const std::vector<Face>& faces, double seconds) {
        log.keepOnly(gallery.people());
        const std::vector<Visit> ended = log.add(faces, start + seconds);
        keeper.note(ended, log.ongoing());
    }

    std::string storedAfter(const std::vector<Face>& faces, double seconds) {
        see(faces, seconds);
        keeper.store(gallery);
        std::string text;
        for (const StoredVisit& visit : gallery.visits())
            text += cv::format("%s %g-%g;", visit.name.c_str(), visit.arrived - start, visit.left - start);
        return text;
    }

    Scratch scratch;
    Gallery gallery{scratch / "g.db", Access::Write};
    VisitLog log;
    VisitKeeper keeper;
    double start = static_cast<double>(std::time(nullptr));
};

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

    void twoPeopleWhoCrossMakeTwoVisits() {
        VisitLog log;
        for (const FrameResult& result :
             analyseScript(crossing, 120, {.matcher = matcherOf({Who::Collins, Who::Hopper})}))
            QVERIFY(log.add(result.faces, result.frame.seconds).empty());
        const std::vector<Visit> visits = log.endAll();
        QCOMPARE(visits.size(), 2U);
        for (const Visit& visit : visits)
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

    void ongoingVisitsAreStoredAndKeptUpToDate() {
        KeptLog kept;
        kept.storedAfter({seen(1, 1)}, 0);
        QCOMPARE(kept.storedAfter({seen(1, 1)}, 2), "Ada 0-2;");
        kept.storedAfter({seen(2)}, 4);
        QCOMPARE(kept.storedAfter({seen(2)}, 6), "Ada 0-2; 4-6;");
        QCOMPARE(kept.storedAfter({seen(2, 1)}, 8), "Ada 0-8;");
        QCOMPARE(kept.storedAfter({}, 60), "Ada 0-8;");
    }

    void aFailedStoreIsMadeUpFor() {
        KeptLog kept;
        kept.storedAfter({seen(1, 1)}, 0);
        kept.see({seen(1, 1), seen(2, 2)}, 2);
        kept.see({}, 60);
        Database other = openGalleryFile(kept.gallery.file(), Access::Write);
        other.execute("CREATE TRIGGER refusal BEFORE INSERT ON visits BEGIN SELECT RAISE(ABORT, 'refused'); END");
        MIEN_CONTAINS(errorOf([&] { kept.keeper.store(kept.gallery); }), "refused");
        other.execute("DROP TRIGGER refusal");
        QCOMPARE(kept.storedAfter({seen(3, 1)}, 70), "Ada 0-2;Bo 2-2;Ada 70-70;");
    }

    void aMergeByAnotherProgramLosesNoVisit() {
        KeptLog kept;
        kept.see({seen(1, 1)}, 0);
        kept.storedAfter({seen(1, 1)}, 2);
        kept.gallery.merge(1, 2);
        QCOMPARE(kept.storedAfter({}, 3), "Bo 0-2;");
    }

    void undoingAMergeGivesTheVisitBack() {
        KeptLog kept;
        kept.storedAfter({seen(1, 1)}, 0);
        const Gallery::Undo undo = kept.gallery.merge(1, 2);
        kept.log.reassign(1, 2);
        QCOMPARE(kept.storedAfter({seen(1, 2)}, 2), "Bo 0-2;");
        QVERIFY(kept.gallery.undo(undo));
        QCOMPARE(kept.storedAfter({}, 3), "Ada 0-2;");
        QCOMPARE(kept.storedAfter({seen(1, 1)}, 4), "Ada 0-4;");
    }
};

QTEST_GUILESS_MAIN(VisitsTest)
#include "visits_test.moc"
