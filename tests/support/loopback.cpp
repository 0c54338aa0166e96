#include "tests/support/loopback.h"

#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/media/streams/stream_address.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>

namespace mien::test {

bool isReadable(int socket, int milliseconds) {
    pollfd entry{socket, POLLIN, 0};
    return poll(&entry, 1, milliseconds) > 0;
}

LoopbackPort::LoopbackPort(std::string host)
    : host(std::move(host)), socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in place{AF_INET, 0, {inet_addr(this->host.c_str())}, {}};
    socklen_t length = sizeof place;
    auto* generic = reinterpret_cast<sockaddr*>(&place);
    if (bind(socket, generic, length) != 0 || listen(socket, 8) != 0 || getsockname(socket, generic, &length) != 0)
        throw std::runtime_error("no loopback port is free");
    number = ntohs(place.sin_port);
}

LoopbackPort::~LoopbackPort() {
    close(socket);
}

int LoopbackPort::accept() const {
    return isReadable(socket, 20) ? accept4(socket, nullptr, nullptr, SOCK_CLOEXEC) : -1;
}

WebServer::WebServer(Answer answer, const std::string& host)
    : answer_(std::move(answer)), port_(host), thread_([this](const std::stop_token& stop) {
          while (!stop.stop_requested())
              if (const int client = port_.accept(); client >= 0)
                  clients_.emplace_back([this, client](const std::stop_token& own) { serve(client, own); });
      }) {}

void WebServer::serve(int client, const std::stop_token& stop) {
    std::string request;
    for (char letter = 0; !request.ends_with("\r\n\r\n") && !stop.stop_requested();) {
        if (!isReadable(client, 20))
            continue;
        if (recv(client, &letter, 1, 0) <= 0)
            break;
        request += letter;
    }
    std::unique_lock lock(mutex_);
    requests_.push_back(request);
    const std::string answer = request.empty() ? "" : answer_(request);
    lock.unlock();
    send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
    close(client);
}

std::string WebServer::reply(const std::string& status, const std::string& body) {
    return "HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: " + std::to_string(body.size()) +
           "\r\n\r\n" + body;
}

WebServer::Answer WebServer::filesIn(const std::filesystem::path& folder, bool servesRanges) {
    return [=](const std::string& request) {
        const std::string bytes = readFile(folder / request.substr(5, request.find(' ', 5) - 5));
        const std::size_t range = request.find("Range: bytes=");
        if (bytes.empty())
            return reply("404 Not Found");
        if (!servesRanges || range == std::string::npos)
            return reply(servesRanges ? "200 OK\r\nAccept-Ranges: bytes" : "200 OK", bytes);
        const std::size_t start = std::stoul(request.substr(range + 13));
        return reply("206 Partial Content\r\nContent-Range: bytes " + std::to_string(start) + '-' +
                         std::to_string(bytes.size() - 1) + '/' + std::to_string(bytes.size()),
                     bytes.substr(start));
    };
}

std::vector<std::string> WebServer::requests() const {
    const std::lock_guard lock(mutex_);
    return requests_;
}

int WebServer::countRequestsWith(const std::string& text) const {
    return static_cast<int>(
        std::ranges::count_if(requests(), [&](const std::string& one) { return one.find(text) != std::string::npos; }));
}

TlsFront::TlsFront(const std::string& plainUrl, const std::filesystem::path& folder, const std::string& certifiedHost) {
    const StreamAddress plain(plainUrl);
    const std::string port = std::to_string(LoopbackPort().number);
    url = plain.scheme + "s://" + plain.login() + "127.0.0.1:" + port + plain.path;
    certificate = folder / (port + ".pem");
    const std::filesystem::path key = folder / (port + ".key");
    const std::filesystem::path print = folder / (port + ".txt");
    runTool("openssl",
            {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=Camera",
             "-addext", "subjectAltName=IP:" + certifiedHost, "-keyout", key, "-out", certificate});
    runTool("openssl", {"x509", "-in", certificate, "-noout", "-fingerprint", "-sha256", "-out", print});
    fingerprint = toQString(readFile(print)).section('=', 1).trimmed().toStdString();

    socat_.setChildProcessModifier([] { setpgid(0, 0); });
    socat_.start("socat", {"-d", "-d",
                           toQString("OPENSSL-LISTEN:" + port + ",bind=127.0.0.1,reuseaddr,fork,verify=0,cert=" +
                                     certificate.string() + ",key=" + key.string()),
                           toQString("TCP:127.0.0.1:" + std::to_string(plain.port()))});
    socat_.setReadChannel(QProcess::StandardError);
    for (QByteArray said; !said.contains("listening on"); said += socat_.readAll())
        if (!socat_.waitForReadyRead())
            throw std::runtime_error("socat didn't start: " + said.toStdString());
}

TlsFront::~TlsFront() {
    if (socat_.processId() > 0)
        kill(-static_cast<pid_t>(socat_.processId()), SIGKILL); // with the copies that serve its clients
    socat_.waitForFinished();
}

} // namespace mien::test
