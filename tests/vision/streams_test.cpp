#include "tests/support/reading.h"
#include "tests/support/scenes.h"
#include "tests/support/stream_server.h"
#include "tests/support/testing.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"

#include <random>

using namespace mien;
using namespace mien::test;
using Behaviour = StreamServer::Behaviour;

class StreamsTest : public QObject {
    Q_OBJECT

    const cv::Mat picture_ = scene(sideBySide(0));
    std::optional<StreamServer> server_;

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<bool>("isRtsp");
        QTest::newRow("HTTP") << false;
        QTest::newRow("RTSP") << true;
    }

    void init() {
        QFETCH_GLOBAL(bool, isRtsp);
        server_.emplace(isRtsp ? StreamServer::Protocol::Rtsp : StreamServer::Protocol::Http, picture_);
    }

    void aStreamThatDropsOrStallsIsReconnected() {
        const Reading reading(server_->url("me:hunter2@"));
        MIEN_SOON(!reading.frames().empty());
        MIEN_AT_MOST(difference(reading.frames().front(), picture_), 4);
        for (const Behaviour fault : {Behaviour::Drop, Behaviour::Stall}) {
            const int connections = server_->connections;
            server_->behaviour = fault;
            MIEN_SOON(!reading.trouble().empty());
            const std::size_t frames = reading.frames().size();
            MIEN_SOON(server_->connections > connections);
            QCOMPARE(reading.frames().size(), frames); // what the decoder held back would pass for a recovery
            MIEN_CONTAINS(reading.trouble(), server_->url());
            server_->behaviour = Behaviour::Serve;
            MIEN_SOON(reading.trouble().empty());
        }
    }

    void aStreamThatNeverWorksFailsWithItsCause() {
        const std::string url = server_->url("me:hunter2@");
        const std::string shown = server_->url();
        const auto error = [&] { return errorOf([&] { openSource(url)->read({}); }); };
        server_->behaviour = Behaviour::Refuse;
        MIEN_CONTAINS(error(), shown + " wants a user name and password");
        server_->behaviour = Behaviour::Stall;
        MIEN_CONTAINS(error(), shown + " doesn't answer");
        server_.reset();
        MIEN_CONTAINS(error(), shown + " can't be opened: Connection refused");
    }

    void aStreamThatIsStillOpeningHoldsNothingUp() {
        server_->behaviour = Behaviour::Stall;
        std::optional<Reading> reading(std::in_place, server_->url());
        MIEN_SOON(server_->connections == 1);
        const Scratch scratch;
        QCOMPARE(readAll(writeVideo(scratch / "a.mp4", sideBySide, 2)).size(), 2U);
        reading.reset();
        // The server takes one client at a time, so this works only if the first has really hung up.
        server_->behaviour = Behaviour::Serve;
        QVERIFY(openSource(server_->url())->read({}));
        QCOMPARE(server_->connections.load(), 2);
    }

    void passwordsAreLeftOut() {
        const QString scheme = QString::fromStdString(server_->url()).left(7);
        const auto shown = [&](const char* rest) {
            return toQString(withoutCredentials((scheme + rest).toStdString())).mid(7);
        };
        QCOMPARE(shown("me:pa/ss:w@rd@host:554/live"), "host:554/live");
        QCOMPARE(shown("me:p@ss/w:rd@host:554/live"), "***");
        QCOMPARE(shown("host/video.cgi?user=me&PWD=hunter2&size=2"), "host/video.cgi?user=me&PWD=&size=2");
        QCOMPARE(shown("host/user=me_password=hunter2_channel=1"), "host/user=me_password=_channel=1");
        QCOMPARE(shown("host/live?token=abc"), "host/live?token=");
        QCOMPARE(shown("host/live?pwd=hun@ter2"), "host/live?pwd=");
        QCOMPARE(withoutCredentials("me:hunter2@host/live"), "host/live");
        QCOMPARE(withoutCredentials("me@home/pass=1.mp4"), "me@home/pass=1.mp4");
    }

    void aWrongPasswordIsSentOnceEvenToAStreamThatHasWorked() {
        const std::unique_ptr<Source> source = openSource(server_->url("me:wrong@"), {"", true});
        QVERIFY(source->read({}));
        server_->behaviour = Behaviour::Drop;
        MIEN_SOON(server_->connections > 1);
        server_->behaviour = Behaviour::Refuse;
        const auto readToTheEnd = [&] {
            while (source->read({})) {
            }
        };
        MIEN_CONTAINS(errorOf(readToTheEnd), "refused these");
        QVERIFY(!source->read({}));
        QCOMPARE(server_->logins.load(), 1);
        QVERIFY(openSource(server_->url("me:right@"))->read({}));
    }

    void aCertificateIsCheckedBeforeAnythingIsSent() {
        const Scratch scratch;
        const TlsFront front(server_->url("me:hunter2@"), scratch.path());
        const TlsFront misnamed(server_->url("me:hunter2@"), scratch.path(), "127.0.0.9");
        const auto error = [](const std::string& url) {
            return errorOf([&] { openSource(url, {"", true})->read({}); });
        };
        const std::string advice = "#trust=" + toQString(front.fingerprint).remove(':').toLower().toStdString();
        MIEN_CONTAINS(error(front.url), advice);
        MIEN_CONTAINS(error(misnamed.url + advice), "is not the one that you trusted");
        qputenv("SSL_CERT_FILE", misnamed.certificate.c_str());
        MIEN_CONTAINS(error(misnamed.url), "No authority vouches");
        QCOMPARE(server_->requests.load(), 0);

        for (const std::string& url : {front.url + advice, misnamed.url + "#trust=" + misnamed.fingerprint}) {
            const Reading reading(url);
            MIEN_SOON(reading.frames().size() > 10);
            MIEN_AT_MOST(difference(reading.frames().back(), picture_), 4);
        }
        qputenv("SSL_CERT_FILE", front.certificate.c_str());
        QVERIFY(openSource(front.url)->read({}));
        qunsetenv("SSL_CERT_FILE");
    }

    void noProxyAndNoOtherHostIsContacted() {
        const Scratch scratch;
        const WebServer other([](const std::string&) { return ""; }, "127.0.0.2");
        const TlsFront front(server_->url("me:hunter2@"), scratch.path());
        qputenv("no_proxy", "");
        qputenv("NO_PROXY", "");
        for (const char* variable : {"http_proxy", "https_proxy", "all_proxy"})
            qputenv(variable, other.url("/").c_str());
        QVERIFY(openSource(server_->url("me:hunter2@"))->read({}));
        QVERIFY(openSource(front.url + "#trust=" + front.fingerprint)->read({}));
        server_->redirection = other.url("/live").replace(0, 4, server_->url().substr(0, 4));
        server_->behaviour = Behaviour::Redirect;
        for (const std::string& url : {server_->url(), front.url + "#trust=" + front.fingerprint})
            MIEN_CONTAINS(errorOf([&] { openSource(url)->read({}); }), "leads on to " + server_->redirection);
        QVERIFY(other.requests().empty());
    }

    void aLateKeyFrameIsWaitedFor() {
        QFETCH_GLOBAL(bool, isRtsp);
        if (!isRtsp)
            QSKIP("Every frame of MJPEG is a key frame.");
        server_->framesBeforeKeyFrame = 270;
        MIEN_AT_MOST(difference(openSource(server_->url())->read({}).value().pixels, picture_), 4);
        QCOMPARE(server_->connections.load(), 1);
    }

    void anyLoginSurvivesTheAddress() {
        std::mt19937 random(1);
        const std::string_view letters = "a1:@/?#%&=[ \xC3";
        for (int round = 0; round < 2000; ++round) {
            StreamAddress address(round % 2 == 0 ? "RTSP://[::1]:554/a@b?c=d#trust=AB:cd" : "http://camera/a@b");
            for (unsigned count = 1 + random() % 8; count > 0; --count)
                (random() % 3 == 0 ? address.user : address.password) += letters[random() % letters.size()];
            const StreamAddress again(address.text());
            QCOMPARE(again.user, address.user);
            QCOMPARE(again.password, address.password);
            QCOMPARE(again.host(), round % 2 == 0 ? "::1" : "camera");
            QCOMPARE(again.trusted, round % 2 == 0 ? "abcd" : "");
        }
    }
};

QTEST_GUILESS_MAIN(StreamsTest)
#include "streams_test.moc"
