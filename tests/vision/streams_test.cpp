#include "tests/support/reading.h"
#include "tests/support/scenes.h"
#include "tests/support/stream_server.h"
#include "tests/support/testing.h"
#include "vision/sources/urls.h"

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
            MIEN_SOON(server_->connections > connections);
            MIEN_SOON(!reading.trouble().empty());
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
            return toQString(withoutPassword((scheme + rest).toStdString())).mid(7);
        };
        QCOMPARE(shown("me:p@ss/w:rd@host:554/live"), "host:554/live");
        QCOMPARE(shown("host/video.cgi?user=me&PWD=hunter2&size=2"), "host/video.cgi?user=me&PWD=&size=2");
        QCOMPARE(shown("host/user=me_password=hunter2_channel=1"), "host/user=me_password=");
        QCOMPARE(shown("host/live?token=abc"), "host/live?token=");
        QCOMPARE(shown("host/live?pwd=hun@ter2"), "host/live?pwd=");
        QCOMPARE(withoutPassword("me:hunter2@host/live"), "host/live");
        QCOMPARE(withoutPassword("me@home/pass=1.mp4"), "me@home/pass=1.mp4");
    }
};

QTEST_GUILESS_MAIN(StreamsTest)
#include "streams_test.moc"
