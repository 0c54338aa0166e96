#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/watch/upright_check.h"

#include <random>

using namespace mien;
using namespace mien::test;

class FramingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void textAsPeopleWriteItIsReadAndTheRestRefusedByName() {
        const Framing framing = Framing::from({"270", "16 : 9", " 0,0  .5, 0 0.5,1 |0.8,0 1,0 1,1| "});
        QVERIFY(framing.quarterTurns == 3 && std::abs(framing.aspect - 16.0 / 9) < 1e-6 && framing.zones.size() == 2);
        QVERIFY(Framing::from({.zones = Framing::textOf(framing.zones)}).zones == framing.zones);
        for (const char* rotation : {"45", "-90", "90x"})
            MIEN_CONTAINS(errorOf([=] { Framing::from({rotation}); }), "rotation");
        for (const char* aspect : {"16", "16:0", "-16:9", "16x9", "99:1", "16:9:1", "nan:1"})
            MIEN_CONTAINS(errorOf([=] { Framing::from({.aspect = aspect}); }), "aspect");
        for (const char* zone : {"0,0 1,1", "0,0 0.5,0.5 1,1", "0,0 640,0 640,360", "0,0 0,5,0 1,1", "0,0 1,0 1,",
                                 "0,0 1,0 1,1; 0,0 1,0 0,1"})
            MIEN_CONTAINS(errorOf([=] { Framing::from({.zones = zone}); }), "zone");
    }

    void anyTextIsRefusedOrGivesZonesWithinThePicture() {
        std::mt19937 random(1);
        int accepted = 0;
        for (int round = 0; round < 3000; ++round) {
            std::string text = "0.1,0.2 0.9,0.1 0.5,0.8| 0,0 1,0 1,1";
            for (int edit = 0; edit < 2; ++edit)
                text[random() % text.size()] = "0159.,| -e\n"[random() % 11];
            Framing framing;
            errorOf([&] { framing = Framing::from({.zones = text}); });
            accepted += framing.zones.empty() ? 0 : 1;
            for (const Framing::Zone& zone : framing.zones)
                for (const cv::Point2f& corner : zone)
                    QVERIFY(zone.size() >= 3 && cv::Rect2f(0, 0, 1.001F, 1.001F).contains(corner));
        }
        QVERIFY(accepted > 100 && accepted < 2900);
    }

    void aZoneStaysOnItsPartOfTheSceneAsThePictureTurns() {
        cv::Mat pixels(90, 80, CV_8UC3, cv::Scalar());
        pixels(cv::Rect(0, 0, 20, 30)) = cv::Scalar::all(255);
        Framing framing = Framing::from({"0", "16:9", "0,0 0.25,0 0.25,0.33 0,0.33"});
        for (int quarters = 0; quarters < 5; ++quarters, framing.turn(1)) {
            const cv::Mat framed = framing.applyTo(pixels);
            QCOMPARE(framed.size(), quarters % 2 == 0 ? cv::Size(160, 90) : cv::Size(90, 160));
            QVERIFY(cv::mean(framed(cv::Rect(framing.bounds(framed.size())) & cv::Rect({}, framed.size())))[0] > 220);
        }
    }

    void onlyFacesInAZoneAreFollowedButAllAreHidden() {
        const Framing left = Framing::from({.zones = "0,0 0.5,0 0.5,1 0,1"});
        const std::vector<FrameResult> results = analyseScript(crossing, 120, {.framing = left});
        for (const FrameResult& result : results)
            for (const Face& face : result.faces)
                QVERIFY(centreOf(face.detection.box).x <= 320);
        // They have changed sides, so the one at the end was found after walking in.
        QVERIFY(results.front().faces.size() == 1 && results.back().faces.size() == 1);
        QVERIFY(results.front().faces[0].track != results.back().faces[0].track);
        QCOMPARE(analyseScript(sideBySide, 5, {.forHiding = true, .framing = left}).back().faces.size(), 2U);
    }

    void aCameraOnItsSideIsNoticedOnceAndAnUprightOneNever() {
        for (int mounted = 0; mounted < 4; ++mounted) {
            UprightCheck check(analyzer());
            std::vector<int> advice;
            for (int frame = 0; frame < 20; ++frame)
                if (const int turns = check.add(Framing{mounted}.applyTo(scene(sideBySide(7 * frame))), frame / 2.0))
                    advice.push_back(turns);
            QCOMPARE(advice, mounted == 0 ? std::vector<int>() : std::vector{4 - mounted});
        }
        UprightCheck check(analyzer());
        const cv::Mat magazine = Framing{2}.applyTo(scene(sideBySide(0)));
        for (int frame = 0; frame < 20; ++frame)
            QCOMPARE(check.add(magazine, frame), 0);
    }
};

QTEST_GUILESS_MAIN(FramingTest)
#include "framing_test.moc"
