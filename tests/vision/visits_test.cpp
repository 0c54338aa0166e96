#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/enrolment/samples.h"
#include "vision/watch/visits/visit_csv.h"
#include "vision/watch/visits/visit_log.h"

#include <opencv2/imgproc.hpp>

#include <random>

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
        for (const auto& [kind, visit, host] : log.takeEvents())
            if (kind == wanted)
                text += cv::format("%s %g-%g;", visit.name.c_str(), visit.arrived, visit.left);
    }
    return text;
}

/// The visit of one who comes for a second and a half, and is then gone.
Visit visitOf(Who who, VisitLog& log, float x = 300) {
    const double start = log.now() + 10;
    for (const FrameResult& result : analyseScript([=](int) { return std::vector<Placed>{{who, {x, 180}}}; }, 45))
        log.add(result.faces, start + result.frame.seconds);
    log.endAll();
    return log.takeEvents().back().visit;
}

void setZone(const char* rule) {
    qputenv("TZ", rule);
    tzset();
}

const char* const centralEurope = "CET-1CEST,M3.5.0,M10.5.0/3";
const char* const changesAtMidnight = "XST4XDT,M9.1.0/0,M4.1.0/0";

double secondsNow() {
    return static_cast<double>(std::time(nullptr));
}

} // namespace

class VisitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anOutageIsNeverListedBeforeThoseInTheLastFrame() {
        for (const double early : {0.0, 1e-6, 0.5}) {
            VisitLog log;
            log.add({seen(1, 1)}, 100);
            const Visit visit = log.takeEvents().back().visit;
            log.setDown(true, 100 - early);
            const Visit outage = log.takeEvents().back().visit;
            QVERIFY(outage.isOutage && std::pair(visit.arrived, visit.id) < std::pair(outage.arrived, outage.id));
        }
    }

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
                 "Ada 1-1; 1-2.2;");
        QCOMPARE(visitsIn({{0, 3, seen(1)}, {3.05, 9, seen(1, 1)}, {0, 9, seen(2, 2)}}, VisitEvent::Kind::Named),
                 "Ada 0-3.1;");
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
        for (const auto& [kind, visit, host] : ended)
            QVERIFY(!visit.name.empty() && visit.left - visit.arrived > 3.9);
    }

    void aStrangerWhoReturnsIsTheSameOnAnyCamera() {
        StrangerBook book;
        VisitLog door("door", &book);
        VisitLog hall("hall", &book);
        const Visit first = visitOf(Who::Hopper, door);
        const Visit other = visitOf(Who::Collins, door);
        const Visit again = visitOf(Who::Hopper, hall, 420);
        QVERIFY(first.stranger && other.stranger && first.stranger != other.stranger);
        QCOMPARE(again.stranger, first.stranger);
        QCOMPARE(again.camera, "hall");
        book.forgetIf([&](const Sample& face) { return face.id == first.stranger; });
        QVERIFY(visitOf(Who::Hopper, door).stranger != first.stranger);
    }

    void aSmearOrABlurNeverBecomesANumberedStranger() {
        const cv::Mat sharp = scene({{Who::Hopper, {320, 180}, 1}});
        const float width = analyzer().analyse(sharp).at(0).detection.box.width;
        const auto isNumbered = [](const cv::Mat& picture) {
            cv::Mat noise(picture.size(), CV_16SC3);
            cv::RNG(1).fill(noise, cv::RNG::NORMAL, 0, 4);
            cv::Mat noisy;
            cv::add(picture, noise, noisy, cv::noArray(), CV_8U);
            std::vector<Face> faces = analyzer().analyse(noisy);
            faces.resize(1);
            faces[0].track = 1;
            StrangerBook strangers;
            VisitLog log({}, &strangers);
            for (int second = 0; second < 3; ++second)
                log.add(faces, second);
            return log.takeEvents().at(0).visit.stranger.has_value();
        };
        QVERIFY(isNumbered(sharp));
        for (int degrees = 0; degrees < 180; degrees += 20) {
            const cv::Point reach =
                cv::Point2d(std::cos(degrees * CV_PI / 180), std::sin(degrees * CV_PI / 180)) * width / 8;
            cv::Mat path = cv::Mat::zeros(61, 61, CV_32F);
            cv::line(path, cv::Point(30, 30) - reach, cv::Point(30, 30) + reach, 1);
            cv::Mat smeared;
            cv::filter2D(sharp, smeared, -1, path / cv::sum(path)[0]);
            QVERIFY2(!isNumbered(smeared), qPrintable(QString::number(degrees)));
        }
        cv::Mat blurred;
        cv::GaussianBlur(sharp, blurred, {}, width / 20);
        QVERIFY(!isNumbered(blurred));
    }

    void aStrangersFaceIsStoredOnlyByChoiceAndReallyErased() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        Sample face = enrolmentOf(Who::Hopper).samples.at(0);
        std::tie(face.id, face.enrolled) = std::pair(7, std::time(nullptr));
        const std::string mark(face.crop.begin() + 700, face.crop.begin() + 740);
        const auto isOnDisk = [&] { return readFile(gallery.file()).find(mark) != std::string::npos; };
        MIEN_CONTAINS(errorOf([&] { gallery.setStrangerDays(1); }), "longer than visits");
        for (const auto switchOff : {&Gallery::setStrangerDays, &Gallery::setVisitDays}) {
            gallery.setVisitDays(30);
            gallery.strangers.store(face);
            QVERIFY(!isOnDisk());
            gallery.setStrangerDays(2);
            gallery.strangers.store(face);
            QVERIFY(isOnDisk() && gallery.strangers.all().size() == 1);
            (gallery.*switchOff)(0);
            QVERIFY(!isOnDisk());
        }
        gallery.setVisitDays(30);
        QCOMPARE(gallery.strangers.days(), 0);
        gallery.setStrangerDays(2);
        face.enrolled -= std::int64_t{3} * 86400;
        gallery.strangers.store(face);
        QVERIFY(gallery.strangers.all().empty() && gallery.visits.isDueForUpkeep());
        gallery.visits.store({});
        QVERIFY(!isOnDisk());
    }

    void aCorrectionMendsTheLogIsLearntAndCanBeUndone() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{enrolmentOf(Who::Hopper)});
        gallery.setVisitDays(1);
        const PersonId hopper = gallery.people.named("Hopper").id;
        const Sample twin = sampleOf(analyzer().analyse(scene({{Who::Hopper, {300, 180}, 0.5, 12}})).at(0), "door");
        Visit listed{{1, hopper, "Hopper", secondsNow(), secondsNow(), "door"}, hopper};
        gallery.visits.store(std::array<StoredVisit, 2>{listed, {2, hopper, "", secondsNow() + 1, secondsNow() + 1}});
        const auto nameOf = [&](const Sample& face) {
            return GalleryState(gallery)
                .matcher->identify(face.descriptors, Strictness::Balanced)
                .value_or(Identity())
                .name;
        };
        const std::string before = contentsOf(gallery);

        for (const std::string name : {"", "Twin"}) {
            QCOMPARE(nameOf(twin), "Hopper");
            const GalleryChange undo = gallery.correct({hopper, name, {twin}, {1}});
            QCOMPARE(nameOf(twin), name);
            QVERIFY(GalleryState(gallery)
                        .matcher->compareWith("Hopper", twin.descriptors, Strictness::Lenient)
                        .value()
                        .margin < 0);
            QCOMPARE(nameOf(enrolmentOf(Who::Hopper).samples[0]), "Hopper");
            QVERIFY(listed.follow(GalleryState(gallery)) && listed.name == name);
            QCOMPARE(gallery.visits.during().at(0).name, name);
            QCOMPARE(gallery.visits.during().at(1).name, "Hopper");
            QVERIFY(gallery.undo(undo));
            QVERIFY(listed.follow(GalleryState(gallery)) && listed.name == "Hopper");
            QCOMPARE(contentsOf(gallery), before);
        }
        QVERIFY(errorOf([&] { gallery.correct({hopper, "Nobody", {}, {1}}); }) != "nothing was thrown");
        QCOMPARE(contentsOf(gallery), before);

        gallery.correct({hopper, "", {twin}, {1}});
        QVERIFY(gallery.undo(gallery.remove(hopper)));
        QCOMPARE(nameOf(twin), "");
        gallery.check();
        QCOMPARE(gallery.forgetCorrections(), 1);
        QCOMPARE(nameOf(twin), "Hopper");
    }

    void removalErasesAFaceThatWasTakenForAnother() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{madeUp("Ada", 1), madeUp("Cy", 3)});
        const Sample face = madeUp("Bo", 2).samples.at(0);
        const std::string mark(reinterpret_cast<const char*>(face.descriptors.begin()->values().data()), 64);
        gallery.correct({gallery.people.named("Ada").id, "Bo", {face}});
        gallery.merge(gallery.people.named("Bo").id, gallery.people.named("Cy").id);
        QVERIFY(readFile(gallery.file()).find(mark) != std::string::npos);
        gallery.remove(gallery.people.named("Cy").id);
        QVERIFY(readFile(gallery.file()).find(mark) == std::string::npos);
    }

    void undoingAnEnrolmentLosesNoVisitAndBringsTheStrangerBack() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.setVisitDays(7);
        gallery.setStrangerDays(1);
        const Sample face = madeUp("", 1).samples.at(0);
        Sample kept = face;
        std::tie(kept.id, kept.enrolled) = std::pair(7, std::time(nullptr));
        gallery.strangers.store(kept);
        gallery.visits.store(std::array{StoredVisit{1, {}, "", secondsNow(), secondsNow(), "door", 7}});
        const GalleryChange undo = gallery.correct({{}, "Bo", {face}, {}, 7});
        QVERIFY(gallery.strangers.all().empty() && gallery.visits.during().at(0).name == "Bo");
        Visit later{{2, undo.person, "Bo", secondsNow() + 1, secondsNow() + 1}, undo.person};
        gallery.visits.store(std::array<StoredVisit, 1>{later});

        QVERIFY(gallery.undo(undo) && gallery.people.all().empty());
        QVERIFY(later.follow(GalleryState(gallery)) && !later.person);
        QCOMPARE(gallery.visits.during().size(), 2U);
        QCOMPARE(gallery.visits.during()[0].stranger, gallery.strangers.all().at(0).id);
    }

    void attendanceSplitsAtMidnightAndKnowsWhenTheClocksChange() {
        setZone(centralEurope);
        const Day spring = dayOf("2026-03-29");
        const Day autumn = dayOf("2026-10-25");
        const std::vector<StoredVisit> visits{{1, 1, "Ada", spring.from - 600, spring.from + 3 * 3600, "door"},
                                              {2, 1, "Ada", spring.from + 3600, spring.from + 4 * 3600, "hall"},
                                              {3, {}, "", spring.from, spring.from + 60},
                                              {4, 2, "=Bo", autumn.from, autumn.to}};
        QCOMPARE(attendanceCsv(attendanceOf(visits)),
                 "date,name,first,last,seconds\n"
                 "2026-03-28,Ada,2026-03-28T23:50:00+01:00,2026-03-29T00:00:00+01:00,600.00\n"
                 "2026-03-29,Ada,2026-03-29T00:00:00+01:00,2026-03-29T05:00:00+02:00,14400.00\n"
                 "2026-10-25,'=Bo,2026-10-25T00:00:00+02:00,2026-10-26T00:00:00+01:00,90000.00\n");
        QCOMPARE(attendanceOf(visits, {spring.from, spring.to}).size(), 1U);
        for (const double left : {1e12, double{NAN}})
            MIEN_CONTAINS(errorOf([&] { attendanceOf({{1, 1, "A", spring.from, left}}); }), "impossible times");
        for (const char* date : {"2026-02-30", "29.03.2026", "2026-03-29x", ""})
            MIEN_CONTAINS(errorOf([&] { dayOf(date); }), "is not a date");
    }

    void attendanceCountsEachMinuteOnceInAnyZone() {
        for (const char* zone : {centralEurope, changesAtMidnight, "XYZ-12:45"}) {
            setZone(zone);
            std::mt19937 random(1);
            const double start = dayOf("2026-01-01").from;
            std::vector<StoredVisit> visits;
            std::set<std::uint64_t> minutes;
            for (int id = 0; id < 3000; ++id) {
                const std::uint64_t from = random() % 525'600;
                const std::uint64_t to = from + 1 + random() % 200;
                visits.push_back(
                    {id, 1, "Ada", start + 60 * static_cast<double>(from), start + 60 * static_cast<double>(to)});
                for (std::uint64_t minute = from; minute < to; ++minute)
                    minutes.insert(minute);
            }
            std::map<std::string, double> expected;
            for (const std::uint64_t minute : minutes)
                expected[calendarText(start + 60 * static_cast<double>(minute)).substr(0, 10)] += 60;
            std::map<std::string, double> found;
            for (const Attendance& entry : attendanceOf(visits))
                QVERIFY(found.emplace(entry.day.date, entry.seconds()).second);
            QVERIFY2(found == expected, zone);
        }
    }

    void namesStayTextInCsv() {
        const auto field = [](const std::string& name) {
            const std::string row = VisitLayout{TimeFormat::SecondsIntoFile}.row({0, {}, name, 1, 2.5});
            return row.substr(0, row.rfind(",1.00,2.50,1.50\n"));
        };
        QCOMPARE(field(""), "");
        QCOMPARE(field("山田 O'Brien"), "山田 O'Brien");
        QCOMPARE(field("Doe, \"J\""), "\"Doe, \"\"J\"\"\"");
        for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)"})
            QCOMPARE(field(formula), "'" + formula);
        QCOMPARE(field("a;=1"), "\"a;'=1\"");
        QCOMPARE(VisitLayout().header(false), "name,arrived,left,seconds\n");
        QVERIFY(VisitLayout().header(true).starts_with("\xEF\xBB\xBFname"));
    }

    void liveTimesHaveTheirOffset() {
        qputenv("TZ", "XYZ-5:30");
        tzset();
        QCOMPARE(VisitLayout().row({0, {}, "A", 1'700'000'000, 1'700'000'061.5}),
                 "A,2023-11-15T03:43:20+05:30,2023-11-15T03:44:21+05:30,61.50\n");
    }
};

QTEST_GUILESS_MAIN(VisitsTest)
#include "visits_test.moc"
