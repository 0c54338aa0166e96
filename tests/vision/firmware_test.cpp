// The habits of real cameras.
#include "tests/support/inbox.h"
#include "tests/support/scenes.h"
#include "tests/support/stream_server.h"
#include "tests/support/testing.h"
#include "vision/media/streams/rtsp_login.h"
#include "vision/pipeline/playback.h"

#include <random>

using namespace mien;
using namespace mien::test;

namespace {

std::string digestLine(const std::string& rest) {
    return "WWW-Authenticate: Digest realm=\"Test\", nonce=\"n\"" + rest + "\r\n";
}

/// A source that is played as a watch plays it.
struct Watching {
    explicit Watching(const std::string& address)
        : playback(analyzer(), {.address = address, .isWatched = true}, {.analyses = {}},
                   {.result = results.handler(), .trouble = troubles.handler(), .ended = [this] { hasEnded = true; }}) {
    }

    Inbox<FrameResult> results;
    Inbox<std::optional<Error>> troubles;
    std::atomic<bool> hasEnded = false;
    Playback playback;
};

} // namespace

class FirmwareTest : public QObject {
    Q_OBJECT

    const cv::Mat picture_ = scene(sideBySide(0));
    Scratch site_;

private Q_SLOTS:
    void aSha256LoginWorksAndAWrongPasswordIsSentOnce() {
        for (const std::string& challenges :
             {digestLine(", algorithm=SHA-256"), digestLine(", algorithm=\"SHA-256\", qop=\"auth\", opaque=\"a, b\""),
              digestLine("") + digestLine(", algorithm=sha-256")}) {
            StreamServer camera(StreamServer::Protocol::Rtsp, picture_);
            camera.challenges = challenges;
            camera.behaviour = StreamServer::Behaviour::Refuse;
            MIEN_CONTAINS(errorOf([&] { openSource(camera.url("me:wrong@"))->read({}); }), "refused these");
            QCOMPARE(camera.logins.load(), 1);
            MIEN_AT_MOST(difference(openSource(camera.url("me:right@"))->read({}).value().pixels, picture_), 4);
        }
    }

    void theLoginPassesMediaOnHoweverItIsCutAndRenewsAnExpiredNonce() {
        std::mt19937 random(1);
        const std::string media("$\0\0\x10RTSP/1.0 401\r\n\r\n", 20);
        const std::string accepted = "RTSP/1.0 200 OK\r\nCSeq: 1\r\ncontent-length: 5\r\n\r\n$\r\n\r\n";
        const std::string refused =
            "RTSP/1.0 401 No\r\nCSeq: 1\r\n" + digestLine(", algorithm=SHA-512-256-sess") + "\r\n";
        for (int round = 0; round < 100; ++round) {
            RtspLogin login(StreamAddress("rtsp://me:right@door/live"), "rtsp://127.0.0.1:1");
            std::string toCamera;
            std::string toClient;
            for (int request = 0; request < 2; ++request) {
                login.fromClient("OPTIONS rtsp://127.0.0.1:1/live RTSP/1.0\r\nCSeq: 1\r\n\r\n", toCamera);
                for (std::string left = std::string(refused).append(media).append(accepted); !left.empty();) {
                    const std::size_t count = 1 + random() % 40;
                    QVERIFY(login.fromCamera(left.substr(0, count), toClient, toCamera));
                    left.erase(0, count);
                }
            }
            QCOMPARE(toClient, std::string(media).append(accepted).append(media).append(accepted));
            QCOMPARE(toQString(toCamera).count("OPTIONS rtsp://door/live"), 4);
            QCOMPARE(toQString(toCamera).count("Authorization"), 3);
            QVERIFY(!toQString(toCamera).contains("right"));
        }
    }

    void h265ThatIsDescribedWithoutItsVpsPlays() {
        const StreamServer camera(StreamServer::Protocol::RtspH265, picture_);
        MIEN_AT_MOST(difference(openSource(camera.url())->read({}).value().pixels, picture_), 6);
    }

    void aSlowCameraIsDownAtMostUntilItsPaceIsKnown() {
        StreamServer camera(StreamServer::Protocol::Http, picture_);
        camera.pauseMilliseconds = 2000;
        const Watching watch(camera.url());
        MIEN_SOON(watch.results.size() >= 5);
        MIEN_AT_MOST(static_cast<double>(watch.troubles.size()), 2);
        QCOMPARE(camera.connections.load(), 1);
    }

    void aSnapshotThatSeldomChangesIsStillWatched() {
        const std::string empty = readFile(writePhoto(site_ / "empty.jpg", scene({})));
        const std::string visited = readFile(writePhoto(site_ / "visited.jpg", picture_));
        const WebServer camera([&, asked = 0](const std::string&) mutable {
            return WebServer::reply("200 OK", ++asked > 14 ? visited : empty);
        });
        const Watching watch(camera.url("/latest.jpg"));
        MIEN_SOON(watch.hasEnded || (watch.results.size() > 0 && !watch.results.last().faces.empty()));
        QVERIFY(!watch.hasEnded);
    }

    void aPlaylistThatStallsIsAnOutageAndNothingIsPlayedTwice() {
        convertVideo(writeVideo(site_ / "clip.mp4", crossing, 30), {"-g", "15", "-hls_time", "0.5"},
                     site_ / "live.m3u8");
        std::atomic<bool> goesOn = false;
        std::atomic<int> firstSegments = 0;
        const WebServer camera([&, files = WebServer::filesIn(site_.path())](const std::string& request) {
            firstSegments += request.find("live0.ts") == std::string::npos ? 0 : 1;
            const std::string list = "#EXTM3U\n#EXT-X-TARGETDURATION:0\n#EXTINF:0.001,\nlive0.ts\n";
            return request.find(".m3u8") == std::string::npos
                       ? files(request)
                       : WebServer::reply("200 OK", goesOn ? list + "#EXTINF:0.5,\nlive1.ts\n#EXT-X-ENDLIST\n" : list);
        });
        const Watching watch(camera.url("/live.m3u8"));
        MIEN_SOON(watch.hasEnded || watch.troubles.size() > 0);
        QVERIFY(!watch.hasEnded);
        goesOn = true;
        MIEN_SOON(watch.hasEnded);
        QVERIFY(!watch.troubles.last());
        QCOMPARE(firstSegments.load(), 1);
    }
};

QTEST_GUILESS_MAIN(FirmwareTest)
#include "firmware_test.moc"
