#include "tests/support/testing.h"
#include "vision/base/log.h"
#include "vision/media/library_reports.h"

#include <opencv2/imgcodecs.hpp>

#include <random>

using namespace mien;
using namespace mien::test;

class DiagnosticsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { captureLibraryMessages(); }

    void theCauseStays() {
        QCOMPARE(withoutUserText("moov atom not found\n"), "moov atom not found");
        QCOMPARE(withoutUserText("Connection to tcp://door.local:554?timeout=0 failed: Connection refused\n"),
                 "Connection to tcp:… failed: Connection refused");
        QCOMPARE(withoutUserText("VIDEOIO(V4L2:/dev/video0): can't open camera by index"),
                 "VIDEOIO(V4L2:video0): can't open camera by index");
    }

    void noNameOrPasswordDoes() {
        const std::string_view awkward = " '\"@/:?%\n";
        std::mt19937 random(1);
        for (int round = 0; round < 300; ++round) {
            std::string secret = "Q";
            for (int part = 0; part < 3; ++part)
                secret += awkward[random() % awkward.size()] + std::string("Q");
            for (const std::string& message :
                 {"Failed to open rtsp://me:" + secret + "@host/live: refused",
                  "imread_('" + secret + ".jpg'): can't open", "open(/home/" + secret + "/g.db) - denied",
                  "Impossible to open file:" + secret + ".mp4", "no such table \"" + secret + '"'})
                QVERIFY2(withoutUserText(message).find('Q') == std::string::npos, withoutUserText(message).c_str());
        }
        QCOMPARE(withoutUserText("Failed to resolve hostname door.local: Name or service not known"),
                 "Failed to resolve hostname …: Name or service not known");
    }

    void openCvsMessagesAreLogged() {
        QVERIFY(cv::imread("Ada Lovelace.jpg").empty());
        MIEN_CONTAINS(recentLog().at(recentLog().size() - 1), "imread");
        QVERIFY(recentLog().back().find("Ada") == std::string::npos);
    }

    void onlyTheLatestLinesAreKept() {
        for (int line = 0; line < 500; ++line)
            logEvent("test", std::to_string(line));
        QCOMPARE(recentLog().size(), 200U);
        QVERIFY(recentLog().back().ends_with("test: 499"));
    }
};

QTEST_GUILESS_MAIN(DiagnosticsTest)
#include "diagnostics_test.moc"
