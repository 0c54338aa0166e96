#include "tests/support/services.h"

#include "tests/support/loopback.h"
#include "tests/support/scenes.h"

#include <QStandardPaths>

#include <QFileInfo>
#include <pwd.h>
#include <unistd.h>

namespace mien::test {
namespace {

void require(bool holds, const char* what) {
    if (!holds)
        throw std::runtime_error(std::string(what) + " did not work");
}

} // namespace

Mosquitto::Mosquitto(std::string password, bool usesTls, const std::string& certifiedHost)
    : password_(std::move(password)), usesTls_(usesTls) {
    const std::array<LoopbackPort, 2> unused;
    port_ = unused[0].number;
    ownPort_ = unused[1].number;
    std::ofstream settings(folder_ / "mosquitto.conf");
    // Saved at its end, so that the listener's subscription is there before anyone can publish again.
    settings << "user " << getpwuid(geteuid())->pw_name << "\nper_listener_settings true\npersistence true\n"
             << "persistence_location " << folder_.path().string() << "/\nlistener " << ownPort_
             << " 127.0.0.1\nallow_anonymous true\nlistener " << port_ << " 127.0.0.1\n";
    if (password_.empty()) {
        settings << "allow_anonymous true\n";
    } else {
        require(runTool("mosquitto_passwd", {"-c", "-b", folder_ / "passwords", "me", password_}), "mosquitto_passwd");
        settings << "password_file " << (folder_ / "passwords").string() << '\n';
    }
    if (usesTls) {
        require(runTool("openssl", {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                                    "-nodes", "-subj", "/CN=broker", "-addext", "subjectAltName=IP:" + certifiedHost,
                                    "-keyout", folder_ / "key.pem", "-out", certificate()}),
                "openssl");
        settings << "certfile " << certificate().string() << "\nkeyfile " << (folder_ / "key.pem").string() << '\n';
    }
}

QStringList Mosquitto::clientOptions() const {
    return {"-h", "127.0.0.1", "-p", QString::number(ownPort_)};
}

void Mosquitto::start() {
    const QString program = QStandardPaths::findExecutable("mosquitto", {"/usr/sbin", "/usr/local/sbin", "/usr/bin"});
    broker_.start(program, {"-c", toQString(folder_ / "mosquitto.conf")});
    const QStringList lasting = clientOptions() + QStringList{"-c", "-i", "listener", "-q", "1", "-t", "#"};
    require(QTest::qWaitFor(
                [&] {
                    QProcess subscribing;
                    // Under the listener's name only once, or it would take the messages that wait for that.
                    subscribing.start("mosquitto_sub",
                                      (hasRun_ ? clientOptions() : lasting) + QStringList{"-t", "#", "-E"});
                    return subscribing.waitForFinished() && subscribing.exitCode() == 0;
                },
                60'000),
            "mosquitto");
    hasRun_ = true;
    listener_.start("mosquitto_sub", lasting + QStringList{"-v"});
}

void Mosquitto::stop() {
    listener_.stop();
    heard();
    QProcess clearing;
    clearing.start("mosquitto_sub", clientOptions() + QStringList{"-t", "#", "--remove-retained", "-W", "1"});
    clearing.waitForFinished();
    broker_.stop();
}

std::string Mosquitto::url(const std::string& login) const {
    return (usesTls_ ? "mqtts://" : "mqtt://") + login + "127.0.0.1:" + std::to_string(port_);
}

QStringList Mosquitto::heard() {
    listener_.waitForReadyRead(10);
    heard_ += listener_.readAllStandardOutput();
    return heard_.left(heard_.lastIndexOf('\n') + 1).split('\n', Qt::SkipEmptyParts);
}

QString Mosquitto::retained(const QString& topic) const {
    QProcess client;
    client.start("mosquitto_sub", clientOptions() + QStringList{"-t", topic, "--retained-only", "-C", "1", "-W", "1"});
    client.waitForFinished();
    return QString(client.readAllStandardOutput()).trimmed();
}

Keyring::Keyring() {
    bus_.start("dbus-daemon",
               {"--nofork", "--print-address", "--config-file",
                toQString(folder_.write("bus.conf",
                                        "<busconfig><listen>" + address().toStdString() +
                                            "</listen>"
                                            "<policy context='default'><allow own='*'/><allow send_destination='*'/>"
                                            "<allow receive_sender='*'/></policy></busconfig>"))});
    require(bus_.waitForReadyRead(), "dbus-daemon");
    qputenv("DBUS_SESSION_BUS_ADDRESS", address().toUtf8());
    qputenv("XDG_CURRENT_DESKTOP", "GNOME");
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        environment.insert(name, toQString(folder_.path()));
    keyring_.setProcessEnvironment(environment);
    keyring_.start("gnome-keyring-daemon", {"--foreground", "--unlock", "--components=secrets"});
    keyring_.write("login");
    keyring_.closeWriteChannel();
    require(QTest::qWaitFor(
                [] {
                    QProcess asking;
                    asking.start("dbus-send",
                                 {"--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets",
                                  "org.freedesktop.Secret.Service.ReadAlias", "string:default"});
                    return asking.waitForFinished() && asking.readAllStandardOutput().contains("collection");
                },
                60'000),
            "gnome-keyring-daemon");
}

PipeWire::PipeWire() {
    // The first is for WirePlumber 0.4, and the second for 0.5. Neither may touch the machine's devices.
    folder_.write("wireplumber/main.lua.d/60-no-devices.lua",
                  "for _, one in pairs({alsa_monitor, v4l2_monitor, libcamera_monitor}) do one.enabled = false end");
    folder_.write("wireplumber/bluetooth.lua.d/60-no-devices.lua", "bluez_monitor.enabled = false");
    folder_.write("wireplumber/wireplumber.conf.d/no-devices.conf",
                  "wireplumber.profiles = { main = { hardware.audio = disabled, hardware.bluetooth = disabled, "
                  "hardware.video-capture = disabled } }");
    QProcessEnvironment own = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "PIPEWIRE_RUNTIME_DIR"})
        own.insert(name, toQString(folder_.path()));
    const QString bus = "unix:path=" + toQString(folder_ / "bus");
    own.insert("DBUS_SESSION_BUS_ADDRESS", bus);
    own.insert("DBUS_SYSTEM_BUS_ADDRESS", bus);
    own.remove("PIPEWIRE_REMOTE");
    for (Daemon* daemon : {&bus_, &daemon_, &manager_})
        daemon->setProcessEnvironment(own);
    bus_.start("dbus-daemon", {"--session", "--nofork", "--print-address", "--address=" + bus});
    if (!bus_.waitForReadyRead(30'000))
        throw std::runtime_error("dbus-daemon did not start");
    qputenv("PIPEWIRE_REMOTE", (folder_ / "pipewire-0").c_str());
    start();
}

PipeWire::~PipeWire() {
    stop();
}

void PipeWire::start() {
    daemon_.start("pipewire", QStringList());
    if (!QTest::qWaitFor([&] { return std::filesystem::exists(folder_ / "pipewire-0"); }, 30'000))
        throw std::runtime_error("pipewire did not start");
    manager_.start("wireplumber", QStringList());
    if (!manager_.waitForStarted())
        throw std::runtime_error("wireplumber did not start");
}

void PipeWire::stop() {
    daemon_.stop();
    manager_.stop();
    std::filesystem::remove(folder_ / "pipewire-0");
}

SoundServer::SoundServer() {
    const QString socket = toQString(folder_ / "sound");
    QProcessEnvironment own = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"})
        own.insert(name, toQString(folder_.path()));
    server_.setProcessEnvironment(own);
    server_.start("pulseaudio",
                  {"-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L", "module-null-sink sink_name=speakers", "-L",
                   "module-native-protocol-unix auth-anonymous=1 socket=" + socket});
    if (!QTest::qWaitFor([&] { return QFileInfo::exists(socket); }, 30'000))
        throw std::runtime_error("pulseaudio did not start");
    qputenv("PULSE_SERVER", "unix:" + socket.toUtf8());
    recorder_.start("parec", {"--device=speakers.monitor", "--format=s16ne", "--latency-msec=30"});
    if (!recorder_.waitForReadyRead(30'000))
        throw std::runtime_error("parec hears nothing");
}

int SoundServer::loudest() {
    heard_ += recorder_.readAllStandardOutput();
    int loudest = 0;
    for (const std::int16_t sample :
         std::span(reinterpret_cast<const std::int16_t*>(heard_.constData()), heard_.size() / 2))
        loudest = std::max(loudest, std::abs(sample));
    return loudest;
}

} // namespace mien::test
