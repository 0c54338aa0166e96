#pragma once

#include <QProcess>

#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace mien::test {

/// A listening socket on a free port of a loopback address.
struct LoopbackPort {
    explicit LoopbackPort(std::string host = "127.0.0.1");
    LoopbackPort(const LoopbackPort&) = delete;
    LoopbackPort& operator=(const LoopbackPort&) = delete;
    ~LoopbackPort();

    /// A client's socket, or -1 if none comes soon.
    int accept() const;
    std::string address() const { return host + ':' + std::to_string(number); }

    std::string host;
    int socket;
    int number = 0;
};

bool isReadable(int socket, int milliseconds);

/// Answers each HTTP request on a connection of its own, and remembers them all.
class WebServer {
public:
    using Answer = std::function<std::string(const std::string& request)>;

    explicit WebServer(Answer answer, const std::string& host = "127.0.0.1");

    /// Answers with a folder's files, and perhaps with the ranges of them that are asked for.
    static Answer filesIn(const std::filesystem::path& folder, bool servesRanges = false);
    /// `status` is such as "200 OK", and may go on with lines of headers.
    static std::string reply(const std::string& status, const std::string& body = {});

    std::string url(const std::string& path, const std::string& login = {}) const {
        return "http://" + login + port_.address() + path;
    }
    std::vector<std::string> requests() const;
    int countRequestsWith(const std::string& text) const;

private:
    void serve(int client, const std::stop_token& stop);

    Answer answer_;
    LoopbackPort port_;
    mutable std::mutex mutex_;
    std::vector<std::string> requests_;
    std::list<std::jthread> clients_;
    std::jthread thread_;
};

/// Puts TLS, with a new self-signed certificate for `certifiedHost`, before the server of a plain URL.
class TlsFront {
public:
    TlsFront(const std::string& plainUrl, const std::filesystem::path& folder,
             const std::string& certifiedHost = "127.0.0.1");
    TlsFront(const TlsFront&) = delete;
    TlsFront& operator=(const TlsFront&) = delete;
    ~TlsFront();

    std::string url;
    std::filesystem::path certificate;
    std::string fingerprint; ///< as openssl shows it

private:
    QProcess socat_;
};

} // namespace mien::test
