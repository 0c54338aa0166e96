#include "tests/support/loopback.h"
#include "tests/support/testing.h"
#include "vision/media/source.h"
#include "vision/media/streams/address_secrets.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"
#include "vision/watch/events/broker.h"

#include <random>

using namespace mien;
using namespace mien::test;

namespace {

template <typename Choices>
auto oneOf(std::mt19937& random, const Choices& choices) {
    return choices.at(random() % choices.size());
}

/// In one of the alphabets that servers use.
std::string randomToken(std::mt19937& random) {
    const std::string letters = "abcdefghijklmnopqrstuvwxyz";
    const std::string all = letters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    const std::string alphabet =
        oneOf(random, std::array<std::string, 5>{"0123456789", "0123456789abcdef", letters, all + "-_.", all + "+/"});
    std::string token;
    for (unsigned count = 12 + random() % 40; count > 0; --count)
        token += oneOf(random, alphabet);
    return token + std::string(alphabet.ends_with('/') ? random() % 3 : 0, '=');
}

bool showsPartOf(const std::string& text, const std::string& token) {
    constexpr std::size_t part = 8;
    for (std::size_t start = 0; start + part <= token.size(); ++start)
        if (text.find(token.substr(start, part)) != std::string::npos)
            return true;
    return false;
}

std::string completed(const std::string& address, const std::string& password) {
    StreamAddress parts(address);
    parts.setSecret(password);
    return parts.text();
}

} // namespace

class AddressesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anAddressWithTwoFingerprintsIsAMistake() {
        for (const char* address : {"rtsps://door/a#trust=ab#t:rust=cd", "rtsps://door/a#trust=ab#trust="})
            QVERIFY2(!StreamAddress(address).isUnambiguous(), address);
    }

    void anAddressWithOneReadingIsRead() {
        for (const auto& [text, user, password, host, port, path] :
             std::vector<std::tuple<std::string, std::string, std::string, std::string, int, std::string>>{
                 {"me:p@ss@Host:554/live", "me", "p@ss", "host", 554, "/live"},
                 {"me:pa/s#s?@host", "me", "pa/s#s?", "host", -1, ""},
                 {"me:open%40x%237@host/a%40b", "me", "open@x#7", "host", -1, "/a%40b"},
                 {"me@example.org:pw@host?a=b", "me@example.org", "pw", "host", -1, "?a=b"},
                 {"me:a#trust=b@host/", "me", "a#trust=b", "host", -1, "/"},
                 {"host/a@b", "", "", "host", -1, "/a@b"},
                 {"[::1]:554/a@b", "", "", "::1", 554, "/a@b"},
                 {"me:pw@[fe80::1%25eth0]/a b", "me", "pw", "fe80::1%eth0", -1, "/a b"}}) {
            const StreamAddress address("rtsp://" + text);
            QVERIFY2(std::tuple(address.user, address.password, address.host(), address.port(), address.path) ==
                         std::tuple(user, password, host, port, path),
                     text.c_str());
        }
    }

    void anyOtherIsRefusedWithoutAWordOfIt() {
        const auto refusal = [](const std::string& url) {
            return toQString(errorOf([&] { StreamAddress(url).requireUnambiguous(); }) + withoutCredentials(url));
        };
        for (const char* text : {"me:s3@x#7@host/live", "me:s3@s3/7@host", "me:2024/s3@host", "me:/s3@host",
                                 "me:s3@s3?@host", "host:80/v?pwd=s3@s3", "me:s3@s3#7@host:55a"}) {
            MIEN_CONTAINS(refusal(std::string("rtsp://") + text), "@ as %40, # as %23, / as %2F");
            QVERIFY2(!refusal(std::string("rtsp://") + text).contains("s3"), text);
        }
        for (const char* text : {"", "/live", "me:s3", "me:s3@", "me:s3@host:70000", "a b/s3", "host/s3\r\nA: b"}) {
            MIEN_CONTAINS(refusal(std::string("rtsp://") + text), "has a mistake");
            QVERIFY2(!refusal(std::string("rtsp://") + text).contains("s3"), text);
        }
    }

    void neitherOfTwoPossibleHostsIsContacted() {
        const LoopbackPort meant;
        const LoopbackPort other;
        const std::string rest = "://me:open@" + other.address() + "#7@" + meant.address() + "/live";
        for (const char* scheme : {"http", "https", "rtsp", "rtsps"})
            MIEN_CONTAINS(errorOf([&] { openSource(scheme + rest, {"", true})->read({}); }), "two ways");
        MIEN_CONTAINS(errorOf([&] { static_cast<void>(Broker("mqtt" + rest)); }), "two ways");
        QVERIFY(!isReadable(meant.socket, 0) && !isReadable(other.socket, 0));
    }

    void whatAServerSendsIsReadByTheStandard() {
        QCOMPARE(StreamAddress::strict("http://host:80/part@2.ts").path, "/part@2.ts");
        QCOMPARE(StreamAddress::strict("http://other:80#@host/").host(), "other");
        QCOMPARE(StreamAddress::strict("http://host:80@other/").host(), "other");
        QVERIFY(!StreamAddress::strict("http://me:a/b@host/").isUnambiguous());
    }

    void aPastedPasswordArrivesWholeOrNowhere() {
        std::mt19937 random(1);
        int accepted = 0;
        for (int round = 0; round < 5000; ++round) {
            std::string password;
            for (unsigned count = 1 + random() % 5; count > 0; --count)
                password += oneOf(random, std::array{"@", "/", "#", "?", ":", "2024", "s3", "x.y", "[", "]", " ", "="});
            const std::string location = oneOf(random, std::array{"cam", "cam:554/live", "[::1]/video?size=2"});
            const std::string text = std::string("rtsp://me:").append(password).append("@").append(location);
            const StreamAddress address(text);
            accepted += address.isUnambiguous() ? 1 : 0;
            QVERIFY2(!address.isUnambiguous() || (address.password == password && address.location() == location),
                     text.c_str());
            QCOMPARE(withoutCredentials(text), address.isUnambiguous() ? "rtsp://" + location : "rtsp://***");
            QCOMPARE(StreamAddress("rtsp://me:" + percentEncoded(password) + '@' + location).password, password);
        }
        QVERIFY(accepted > 3500 && accepted < 5000);
    }

    void makersAddressesNeedOnlyTheirPassword() {
        for (const std::string path : {
                 "/Streaming/Channels/1601?transportmode=unicast&profile=Profile_1",
                 "/ISAPI/Streaming/channels/101/picture",
                 "/Streaming/channels/102/httpPreview",
                 "/h264/ch1/main/av_stream",
                 "/cam/realmonitor?channel=1&subtype=0&unicast=true&proto=Onvif",
                 "/cgi-bin/snapshot.cgi?channel=1",
                 "/cgi-bin/mjpg/video.cgi?channel=0&subtype=1",
                 "/axis-media/media.amp?videocodec=h264&resolution=1280x720&fps=15",
                 "/onvif-media/media.amp?profile=profile_1_h264&sessiontimeout=60&streamtype=unicast",
                 "/h264Preview_01_main",
                 "/stream1",
                 "/videoMain",
                 "/unicast/c1/s0/live",
                 "/media/video1",
                 "/profile2/media.smp",
                 "/live1s1.sdp",
                 "/rtsp_tunnel?inst=1",
                 "/MediaInput/h264/stream_1",
                 "/nphMotionJpeg?Resolution=640x480&Quality=Standard",
                 "/ch0_0.h264",
                 "/ch01.264?dev=1",
                 "/11",
                 "/onvif1",
                 "/tcp/av0_0",
                 "/live/ch00_0",
                 "/control/faststream.jpg?stream=full",
                 "/defaultPrimary?streamType=u",
                 "/?action=stream",
                 "/api/stream.mjpeg?src=front_door",
                 "/h264_ulaw.sdp",
                 "/hls/1080p/index.m3u8",
                 "/zm/cgi-bin/nph-zms?mode=jpeg&monitor=1",
             }) {
            QCOMPARE(withoutSecrets("rtsp://me:sesame@cam:554" + path), "rtsp://me@cam:554" + path);
            QVERIFY2(!hasSecrets("rtsp://me@cam" + path), path.c_str());
        }
        for (const QString path : {
                 "/user=me_password=%1_channel=2_stream=1.sdp?real_stream",
                 "/user=me&password=%1&channel=2&stream=1.sdp?",
                 "/cgi-bin/api.cgi?cmd=Snap&channel=0&rs=wuuPhkmUCeI9WG7C&user=me&password=%1",
                 "/flv?port=1935&app=bcs&stream=channel0_main.bcs&user=me&password=%1",
                 "/cgi-bin/CGIProxy.fcgi?cmd=snapPicture2&usr=me&pwd=%1",
                 "/videostream.cgi?loginuse=me&loginpas=%1",
                 "/video?user=&pw=%1",
                 "/video?ticket=%1&size=2#trust=ab",
             }) {
            const auto with = [&](const char* password) { return "http://cam" + path.arg(password).toStdString(); };
            for (const char* password : {"sesame", "a_b", "12", "live1"})
                QCOMPARE(withoutSecrets(with(password)), with(""));
            QCOMPARE(completed(with(""), "sesame"), with("sesame"));
        }
    }

    void whatAPasswordCantRestoreIsAGap() {
        for (const auto& [whole, saved] : std::vector<std::pair<std::string, std::string>>{
                 {"rtsps://nvr:7441/bDq3xT9aKz?enableSrtp", "rtsps://nvr:7441/***?***"},
                 {"http://cam/hls/Zq9/1/k+x/index.m3u8", "http://cam/hls/***/index.m3u8"},
                 {"http://cam/4711/live", "http://cam/***/live"},
                 {"http://cam/video?sig=a&expires=1900000000", "http://cam/video?sig=***&expires=***"},
                 {"http://me:pw@cam/video?jwt=a.b.c", "http://me@cam/video?jwt=***"}}) {
            QCOMPARE(withoutSecrets(whole), saved);
            QVERIFY(hasMaskedPath(saved) && !hasMaskedPath(whole));
        }
    }

    void namesAndTopicsArePlain() {
        QVERIFY(hasSecrets("rtsp://nvr/aviary_sub", "Door") && !hasSecrets("rtsp://nvr/aviary_sub", "The Aviary"));
        QCOMPARE(withoutSecrets("mqtt://me:pw@host/flat7/xyzzy"), "mqtt://me@host/flat7/xyzzy");
        QCOMPARE(withoutSecrets("camera:Cam@usb-1"), "camera:Cam@usb-1");
    }

    void anAddressAmidOtherTextIsMaskedToo() {
        QCOMPARE(withoutCredentials("door=http://me:s3@cam/video?pw=s3"), "door=http://cam/video?pw=");
        QCOMPARE(withoutCredentials(" rtsp://cam/xyzzy"), " rtsp://cam/***");
        QCOMPARE(withoutCredentials("cam:80/video?pw=s3"), "cam:80/video?pw=");
        QCOMPARE(withoutCredentials("photos/12:30.jpg"), "photos/12:30.jpg");
    }

    void noTokenIsShownOrSavedWhereverItIs() {
        std::mt19937 random(1);
        for (int round = 0; round < 5000; ++round) {
            const std::string token = randomToken(random);
            const QString form = oneOf(random, std::array{"/%1", "/live/%1/index.m3u8", "/%1.m3u8", "/stream_%1?size=2",
                                                          "/video?%1", "/video?%2=%1", "/video?size=2&%2=%1&fps=5",
                                                          "/video?size=2;%2=%1", "/live;%2=%1", "/%2=%1/live",
                                                          "/user=me_%2=%1_channel=2.sdp", "/live#%1", "?%2=%1"});
            const char* key = oneOf(random, std::array{"pw", "sig", "X-Amz-Signature", "t", "id", "stream", "hdnts"});
            const std::string whole = oneOf(random, std::array{"https://cam", "rtsp://me:pw@cam:554"}) +
                                      QString(form).replace("%2", key).replace("%1", toQString(token)).toStdString();
            const std::string saved = withoutSecrets(whole);
            const std::string both = std::string(whole).append(" as ").append(saved);
            QVERIFY2(!showsPartOf(saved, token) && !showsPartOf(withoutCredentials(whole), token), both.c_str());
            QVERIFY2(hasSecrets(whole) && !hasSecrets(saved) && isCompletedBy(saved, whole), both.c_str());
            QCOMPARE(withoutCredentials(withoutCredentials(whole)), withoutCredentials(whole));
        }
    }

    void aKeyringsEntryServesOnlyItsOwnAddress() {
        const std::string whole = "rtsp://me:pw@cam/user=me_password=s3_channel=2.sdp";
        for (const char* saved : {"rtsp://me@cam/user=me_password=", "rtsp://me@cam/user=me_password=***_channel=2.sdp",
                                  "rtsp://me@cam/***"})
            QVERIFY2(isCompletedBy(saved, whole), saved);
        for (const char* saved : {"rtsp://me@other/***", "rtsp://me@cam:555/***", "rtsp://you@cam/***", "rtsp://me@cam",
                                  "http://me@cam/***", "rtsp://me@cam/***#trust=ab", "rtsp://me@cam/live/***",
                                  "rtsp://me@cam/user=me_password=_channel=3.sdp"})
            QVERIFY2(!isCompletedBy(saved, whole), saved);
        QVERIFY(!isCompletedBy("rtsp://me@cam/***", ""));
    }
};

QTEST_GUILESS_MAIN(AddressesTest)
#include "addresses_test.moc"
