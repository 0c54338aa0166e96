#pragma once

#include "tests/support/testing.h"

#include <QProcess>

// The real programs that Mien talks to, each started for one test.
namespace mien::test {

/// A child that ends with this.
class Daemon : public QProcess {
public:
    ~Daemon() override { stop(); }

    void stop() {
        terminate();
        waitForFinished();
    }
};

/// Mosquitto on a loopback port. A restart clears what it has retained.
class Mosquitto {
public:
    /// With a password, only the user "me" gets in. With TLS, it has a new self-signed `certificate`.
    explicit Mosquitto(std::string password = {}, bool usesTls = false, const std::string& certifiedHost = "127.0.0.1");

    void start();
    void stop();

    /// `login` is such as "me:password@".
    std::string url(const std::string& login = {}) const;
    /// "TOPIC PAYLOAD" for each message so far, across restarts.
    QStringList heard();
    /// What a client that came now would get for that topic.
    QString retained(const QString& topic) const;
    std::filesystem::path certificate() const { return folder_ / "certificate.pem"; }

private:
    QStringList clientOptions() const;

    Scratch folder_;
    std::string password_;
    bool usesTls_;
    int port_;
    int ownPort_; ///< for the test's own clients, without a login
    bool hasRun_ = false;
    QString heard_;
    Daemon broker_;
    Daemon listener_;
};

/// A session bus with GNOME's keyring, unlocked and empty. This process and its children use it from then on.
class Keyring {
public:
    Keyring();

    QString address() const { return "unix:path=" + toQString(folder_ / "bus"); }

private:
    Scratch folder_;
    Daemon bus_;
    Daemon keyring_;
};

/// PipeWire and WirePlumber, on a bus of their own and without any hardware. This process and its children use them.
class PipeWire {
public:
    PipeWire();
    ~PipeWire();

    void start();
    void stop();

private:
    Scratch folder_;
    Daemon bus_;
    Daemon daemon_;
    Daemon manager_;
};

/// PulseAudio without a sound card. This process uses it from then on.
class SoundServer {
public:
    SoundServer();

    /// The largest 16-bit sample that has been played so far.
    int loudest();

private:
    Scratch folder_;
    Daemon server_;
    Daemon recorder_;
    QByteArray heard_;
};

} // namespace mien::test
