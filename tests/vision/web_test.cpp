#include "tests/support/loopback.h"
#include "tests/support/reading.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/media/live_source.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class WebTest : public QObject {
    Q_OBJECT

    Scratch site_;
    fs::path clip_ = writeVideo(site_ / "clip.mp4", crossing, 30);
    WebServer::Answer files_ = WebServer::filesIn(site_.path());

    /// Every picture, with none dropped for being late.
    static std::vector<cv::Mat> picturesAt(const std::string& url) {
        std::vector<cv::Mat> pictures;
        try {
            for (const Connection next = connectToStream(url, {}); pictures.size() < 1000;)
                pictures.push_back(next());
        } catch (const SourceEnded&) {
        }
        return pictures;
    }

    void segment(const std::string& name, const std::vector<std::string>& options = {}) {
        std::vector<std::string> all{"-g", "6", "-hls_time", "0.2", "-hls_list_size", "0"};
        all.insert(all.end(), options.begin(), options.end());
        convertVideo(clip_, all, site_ / name);
    }

private Q_SLOTS:
    void aFileIsPlayedOnceWhereverItsIndexIs() {
        for (const char* name : {"index-last.mp4", "a.ts", "a.mkv"}) {
            const std::vector<Frame> frames = readAll(convertVideo(clip_, {"-crf", "0"}, site_ / name));
            for (const bool servesRanges : {false, true}) {
                const WebServer server(WebServer::filesIn(site_.path(), servesRanges));
                const std::vector<cv::Mat> pictures = picturesAt(server.url(std::string("/") + name));
                QCOMPARE(pictures.size(), frames.size());
                QCOMPARE(difference(pictures.back(), frames.back().pixels), 0);
            }
        }
        const WebServer server(files_);
        const std::unique_ptr<Source> source = openSource(server.url("/clip.mp4"));
        int count = 0;
        while (count <= 30 && source->read({}))
            ++count;
        QVERIFY(count > 0 && count <= 30);
    }

    void aFileThatBreaksOffHasNotEnded() {
        const WebServer server([this](const std::string& request) {
            const std::string whole = files_(request);
            return whole.substr(0, whole.size() * 3 / 4);
        });
        MIEN_CONTAINS(errorOf([&] { picturesAt(server.url("/clip.mp4")); }), "was lost");
    }

    void aBodyOfUnstatedLengthIsStillAFileOrASnapshot() {
        const WebServer server([this](const std::string& request) {
            const std::string whole = files_(request);
            return "HTTP/1.1 200 OK\r\nConnection: close" + whole.substr(whole.find("\r\n\r\n"));
        });
        for (const std::string name : {"index-last.mp4", "a.ts"}) {
            convertVideo(clip_, {"-crf", "0"}, site_ / name);
            QCOMPARE(picturesAt(server.url('/' + name)).size(), 30U);
        }
        writePhoto(site_ / "still.jpg", scene({}));
        const Connection next = connectToStream(server.url("/still.jpg"), {});
        for (int picture = 0; picture < 2; ++picture)
            MIEN_AT_MOST(difference(next(), scene({})), 4);
    }

    void aDamagedFileOrAMissingSegmentIsToldOfAtTheEnd() {
        const std::string whole = readFile(convertVideo(clip_, {"-g", "3", "-movflags", "faststart"}, site_ / "a.mp4"));
        site_.write("cut.mp4", whole.substr(0, whole.size() / 2));
        segment("gap.m3u8");
        QVERIFY(fs::remove(site_ / "gap3.ts"));
        const WebServer server(files_);
        for (const char* name : {"/cut.mp4", "/gap.m3u8"})
            MIEN_CONTAINS(errorOf([&] { picturesAt(server.url(name)); }), "damaged");
    }

    void aSnapshotIsAskedForWhileItChanges() {
        const WebServer server([this, count = 0](const std::string&) mutable {
            const fs::path photo = writePhoto(site_ / "now.jpg", scene(crossing(20 * std::min(count++, 2))));
            return WebServer::reply("200 OK", readFile(photo));
        });
        const std::vector<cv::Mat> pictures = picturesAt(server.url("/snapshot.cgi"));
        QVERIFY(pictures.size() >= 3 && pictures.size() < 20);
        MIEN_AT_MOST(difference(pictures.back(), scene(crossing(40))), 4);
    }

    void everyKindOfPlaylistGivesEveryFrame() {
        site_.write("key", "0123456789abcdef");
        const fs::path keyInfo = site_.write("key.info", "key\n" + (site_ / "key").string() + '\n');
        segment("plain.m3u8", {"-b:v", "2M"});
        // FFmpeg 7 would leave so short a clip out of its own master playlist.
        site_.write("master", "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=2200000\nplain.m3u8\n");
        segment("mp4.m3u8", {"-hls_segment_type", "fmp4"});
        segment("ranges.m3u8", {"-hls_flags", "single_file"});
        segment("secret.m3u8", {"-hls_key_info_file", keyInfo});
        const WebServer server(WebServer::filesIn(site_.path(), true));
        for (const char* name : {"/master", "/mp4.m3u8", "/ranges.m3u8", "/secret.m3u8"}) {
            const std::vector<cv::Mat> pictures = picturesAt(server.url(name));
            QVERIFY2(pictures.size() == 30, name);
            MIEN_AT_MOST(difference(pictures.back(), scene(crossing(29))), 4);
        }
    }

    void aLivePlaylistIsPlayedAtItsOwnSpeed() {
        convertVideo(writeVideo(site_ / "long.mp4", crossing, 120), {"-g", "30", "-hls_time", "1"},
                     site_ / "live.m3u8");
        const WebServer server([this, segments = 0](const std::string& request) mutable {
            if (request.find("live.m3u8") == std::string::npos)
                return files_(request);
            std::string list = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n";
            segments = std::min(segments + 2, 4);
            for (int i = 0; i < segments; ++i)
                list += "#EXTINF:1.0,\nlive" + std::to_string(i) + ".ts\n";
            return WebServer::reply("200 OK", segments == 4 ? list + "#EXT-X-ENDLIST\n" : list);
        });
        const Connection next = connectToStream(server.url("/live.m3u8"), {});
        // Frames that come in a burst are dropped as stale. A slow machine can only make this longer.
        next();
        const Clock::time_point start = Clock::now();
        for (int frame = 1; frame < 120; ++frame) {
            QVERIFY(!next().empty());
            QVERIFY(Clock::now() - start > std::chrono::milliseconds(30 * frame - 500));
        }
    }

    void nothingLeadsToAnotherHostOrToAFile() {
        segment("parts.m3u8");
        const WebServer other(files_, "127.0.0.2");
        const auto listOf = [](const std::string& lines) {
            return WebServer::reply("200 OK", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n" + lines + "\n#EXT-X-ENDLIST\n");
        };
        for (const std::string& answer : {WebServer::reply("302 Found\r\nLocation: " + other.url("/clip.mp4"), "Moved"),
                                          listOf("#EXTINF:1,\n" + other.url("/parts0.ts")),
                                          listOf("#EXT-X-STREAM-INF:BANDWIDTH=1\n" + other.url("/parts.m3u8")),
                                          listOf("#EXTINF:1,\nfile://" + (site_ / "parts0.ts").string())}) {
            const WebServer server([&](const std::string&) { return answer; });
            MIEN_CONTAINS(errorOf([&] { picturesAt(server.url("/live", "me:hunter2@")); }), "leads on to");
        }
        for (const std::string& answer :
             {WebServer::reply("200 OK", "ffconcat version 1.0\nfile " + other.url("/clip.mp4") + '\n'),
              WebServer::reply("200 OK", "<?xml?><MPD><BaseURL>" + other.url("/clip.mp4") + "</BaseURL></MPD>")}) {
            const WebServer server([&](const std::string&) { return answer; });
            MIEN_CONTAINS(errorOf([&] { picturesAt(server.url("/live")); }), server.url("/live"));
        }
        QVERIFY(other.requests().empty());
    }

    void aRedirectionWithinTheHostKeepsCookiesButNotThePasswordForAnotherPort() {
        const WebServer other([](const std::string&) {
            return WebServer::reply("401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"x\"");
        });
        const WebServer server([&](const std::string& request) {
            if (request.starts_with("GET /old"))
                return WebServer::reply("302 Found\r\nSet-Cookie: seat=7\r\nLocation: /clip.mp4");
            if (request.starts_with("GET /away"))
                return WebServer::reply("302 Found\r\nLocation: " + other.url("/"));
            return request.find("seat=7") == std::string::npos ? WebServer::reply("404 Not Found") : files_(request);
        });
        QCOMPARE(picturesAt(server.url("/old")).size(), 30U);
        MIEN_CONTAINS(errorOf([&] { picturesAt(server.url("/away", "me:hunter2@")); }), "wants a user name");
        QCOMPARE(other.countRequestsWith("Authorization"), 0);
    }

    void anyPasswordIsSentAsTheServerAsksAndAWrongOneOnlyOnce() {
        const std::string right = "Basic " + QByteArray("me:p/s@s#1").toBase64().toStdString();
        const WebServer basic([&](const std::string& request) {
            return request.find(right) != std::string::npos
                       ? files_(request)
                       : WebServer::reply("401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"x\"", "No");
        });
        for (const char* login : {"me:p/s%40s#1@", "me:p%2Fs%40s%231@"})
            QVERIFY(openSource(basic.url("/clip.mp4", login))->read({}));

        const WebServer digest([](const std::string&) {
            return WebServer::reply("401 Unauthorized\r\nWWW-Authenticate: Digest realm=\"x\", nonce=\"1\"");
        });
        MIEN_CONTAINS(errorOf([&] {
                          openSource(digest.url("/", "me:wrong@"), {"", true})->read({});
                      }),
                      "refused these");
        QCOMPARE(digest.countRequestsWith("Authorization: Digest"), 1);
        QCOMPARE(digest.countRequestsWith("Authorization: Basic"), 0);
    }

    void aPasswordThatIsRefusedMidwayIsNotTriedOnEverySegment() {
        segment("locked.m3u8");
        const WebServer server([this](const std::string& request) {
            return request.starts_with("GET /locked.m3u8") || request.starts_with("GET /locked0")
                       ? files_(request)
                       : WebServer::reply("401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"x\"");
        });
        MIEN_CONTAINS(errorOf([&] { picturesAt(server.url("/locked.m3u8", "me:old@")); }), "refused these");
        QCOMPARE(server.countRequestsWith("Authorization"), 1);
    }

    void otherFaultsAreTriedEverMoreRarely() {
        std::vector<Clock::time_point> tries;
        const WebServer server([&](const std::string&) {
            tries.push_back(Clock::now());
            return WebServer::reply("503 Service Unavailable");
        });
        const Reading reading(server.url("/live"));
        MIEN_SOON(server.requests().size() >= 4);
        MIEN_CONTAINS(reading.trouble(), "the server answered 503");
        QVERIFY(tries.at(3) - tries.at(2) >= std::chrono::seconds(2));
    }
};

QTEST_GUILESS_MAIN(WebTest)
#include "web_test.moc"
