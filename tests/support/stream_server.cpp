#include "tests/support/stream_server.h"

#include "tests/support/scenes.h"
#include "tests/support/testing.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <arpa/inet.h>
#include <unistd.h>

namespace mien::test {
namespace {

std::string bigEndian(std::size_t value, int bytes) {
    std::string text;
    while (bytes-- > 0)
        text += static_cast<char>(value >> (8 * bytes));
    return text;
}

/// A JPEG, or an H.264 key frame with its parameter sets.
std::string encoded(const cv::Mat& picture, StreamServer::Protocol protocol) {
    const Scratch scratch;
    const std::filesystem::path jpeg = writePhoto(scratch / "frame.jpg", picture);
    if (protocol == StreamServer::Protocol::Http)
        return readFile(jpeg);
    if (protocol == StreamServer::Protocol::RtspH265)
        return readFile(convertVideo(jpeg,
                                     {"-pix_fmt", "yuv420p", "-x265-params", "log-level=none:bframes=0:info=0:crf=18"},
                                     scratch / "frame.hevc"));
    runTool("ffmpeg",
            {"-v", "error", "-i", jpeg, "-pix_fmt", "yuv420p", "-profile:v", "baseline", scratch / "frame.h264"});
    return readFile(scratch / "frame.h264");
}

} // namespace

StreamServer::StreamServer(Protocol protocol, const cv::Mat& picture)
    : protocol_(protocol), frame_(encoded(picture, protocol)), thread_([this](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
              if (const int client = port_.accept(); client >= 0) {
                  ++connections;
                  serve(client, stop);
                  close(client);
              }
          }
      }) {}

std::string StreamServer::url(const std::string& login) const {
    return (protocol_ == Protocol::Http ? "http://" : "rtsp://") + login + port_.address() + "/live";
}

void StreamServer::serve(int client, const std::stop_token& stop) {
    const auto transmit = [client](const std::string& bytes) {
        send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    };
    std::string received;
    bool isPlaying = false;
    while (!stop.stop_requested() && behaviour != Behaviour::Drop) {
        if (isReadable(client, pauseMilliseconds)) {
            std::array<char, 2048> bytes{};
            const ssize_t count = recv(client, bytes.data(), bytes.size(), 0);
            if (count <= 0)
                return;
            received.append(bytes.data(), count);
        }
        if (behaviour == Behaviour::Stall)
            continue;
        if (received.find("\r\n\r\n") != std::string::npos)
            transmit(answer(std::exchange(received, {}), isPlaying));
        if (isPlaying)
            transmit(nextFrame());
    }
}

bool StreamServer::isLoggedIn(const std::string& request) const {
    if (challenges.empty())
        return request.find("Basic bWU6cmlnaHQ=") != std::string::npos;
    const QString text = toQString(request);
    const auto given = [&](const QString& name) {
        return QRegularExpression(' ' + name + "=\"?([^\",\r]*)").match(text).captured(1);
    };
    const auto hash = [](const QStringList& parts) {
        return QString(QCryptographicHash::hash(parts.join(':').toUtf8(), QCryptographicHash::Sha256).toHex());
    };
    QStringList parts{hash({"me", "Test", "right"}), "n", hash({text.section(' ', 0, 0), text.section(' ', 1, 1)})};
    if (challenges.find("qop") != std::string::npos)
        parts.insert(2, QStringList{given("nc"), given("cnonce"), "auth"}.join(':'));
    return given("response") == hash(parts) && text.section(' ', 1, 1).contains(toQString(port_.address()));
}

std::string StreamServer::answer(const std::string& request, bool& isPlaying) {
    ++requests;
    logins += request.find("Authorization") == std::string::npos ? 0 : 1;
    const bool refuses = behaviour == Behaviour::Refuse && !isLoggedIn(request);
    const bool redirects = behaviour == Behaviour::Redirect;
    const std::string status =
        refuses ? " 401 Unauthorized\r\n" +
                      (challenges.empty() ? "WWW-Authenticate: Basic realm=\"Test\"\r\n" : challenges) +
                      "Content-Length: 0\r\n"
        : redirects ? " 302 Found\r\nContent-Length: 0\r\nLocation: " + redirection + "\r\n"
                    : " 200 OK\r\n";
    isPlaying = !refuses && !redirects && (isPlaying || request.starts_with("PLAY") || request.starts_with("GET /"));
    if (protocol_ == Protocol::Http)
        return "HTTP/1.0" + status + "Content-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n";

    const std::size_t sequence = request.find("CSeq:");
    if (sequence == std::string::npos)
        return {}; // the client's reports on the same connection, which may hold any bytes
    const std::string head =
        "RTSP/1.0" + status + request.substr(sequence, request.find('\n', sequence) + 1 - sequence) + "Session: 1\r\n";
    if (request.starts_with("SETUP"))
        return head + "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n";
    if (!request.starts_with("DESCRIBE") || refuses || redirects)
        return head + "\r\n";
    std::string description = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=Test\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n"
                              "m=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n";
    if (protocol_ == Protocol::RtspH265) { // as some cameras do, it leaves out the VPS
        const QByteArrayList units = QByteArray::fromStdString(frame_)
                                         .replace(QByteArray("\0\0\0\1", 4), QByteArray("\0\0\1", 3))
                                         .toHex(' ')
                                         .replace("00 00 01 ", "|")
                                         .split('|');
        description.replace(description.find("H264"), 4, "H265");
        description += "a=fmtp:96 sprop-sps=" + QByteArray::fromHex(units.at(2)).toBase64().toStdString() +
                       "; sprop-pps=" + QByteArray::fromHex(units.at(3)).toBase64().toStdString() + "\r\n";
    }
    return head + "Content-Type: application/sdp\r\nContent-Length: " + std::to_string(description.size()) +
           "\r\n\r\n" + description;
}

std::string StreamServer::nextFrame() {
    if (protocol_ == Protocol::Http)
        return "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(frame_.size()) + "\r\n\r\n" +
               frame_ + "\r\n";

    // Each unit goes in fragments (RFC 6184's FU-A) of RTP packets, interleaved on the RTSP connection.
    constexpr std::size_t fragmentBytes = 1400;
    const std::string startCode("\0\0\1", 3);
    std::string bytes;
    ++frames_;
    for (std::size_t start = frame_.find(startCode); start != std::string::npos;) {
        const std::size_t next = frame_.find(startCode, start + 3);
        std::string unit = frame_.substr(start + 3, next - start - 3);
        // Until then, parameter sets are left out, and pictures pass for ones that lean on earlier ones.
        if (static_cast<int>(frames_) <= framesBeforeKeyFrame)
            unit = (unit[0] & 0x1F) == 5 ? '\x41' + unit.substr(1) : "";
        const bool isH265 = protocol_ == Protocol::RtspH265;
        const std::size_t first = isH265 ? 2 : 1;
        for (std::size_t at = first; at < unit.size(); at += fragmentBytes) {
            const bool ends = at + fragmentBytes >= unit.size();
            const int edges = (at == first ? 0x80 : 0) | (ends ? 0x40 : 0);
            const std::string payload =
                !isH265 ? bigEndian((unit[0] & 0xE0) | 28, 1) + bigEndian((unit[0] & 0x1F) | edges, 1) +
                              unit.substr(at, fragmentBytes)
                : edges == 0xC0
                    ? unit
                    : "\x62\x01" + bigEndian((unit[0] >> 1 & 0x3F) | edges, 1) + unit.substr(at, fragmentBytes);
            const std::string packet = "\x80" + bigEndian(96 | (ends && next == std::string::npos ? 0x80 : 0), 1) +
                                       bigEndian(++packets_, 2) + bigEndian(std::size_t{3000} * frames_, 4) +
                                       bigEndian(1, 4) + payload;
            bytes += '$' + bigEndian(packet.size(), 3) + packet;
        }
        start = next;
    }
    return bytes;
}

} // namespace mien::test
