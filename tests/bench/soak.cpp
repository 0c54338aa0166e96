// "mien watch" on two streams that keep dropping, with a hook and a broker that comes and goes: its memory along the
// way, and whether its log accounts for all the time. usage: soak_bench [MINUTES]
#include "tests/support/scenes.h"
#include "tests/support/services.h"
#include "tests/support/stream_server.h"

#include <QDir>

#include <random>

using namespace mien;
using namespace mien::test;
using namespace std::chrono_literals;

namespace {

void reportUse(const QProcess& process, long minute) {
    const QString folder = "/proc/" + QString::number(process.processId());
    const QString status = toQString(readFile((folder + "/status").toStdString()));
    const auto field = [&](const QString& name) {
        return QRegularExpression(name + ":\\s*(\\d+)").match(status).captured(1).toInt();
    };
    std::printf("minute %ld: %.0f MB, %d threads, %d open files\n", minute, field("VmRSS") * 1.024e-3, field("Threads"),
                static_cast<int>(
                    QDir(folder + "/fd").entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size()));
    std::fflush(stdout);
}

/// Someone is always in view, so the visits and outages should leave no gap.
void reportLog(const Gallery& gallery, const std::string& camera) {
    std::vector<StoredVisit> all = gallery.visits.during();
    std::ranges::copy(gallery.visits.outages(), std::back_inserter(all));
    std::erase_if(all, [&](const StoredVisit& visit) { return visit.camera != camera; });
    std::ranges::sort(all, {}, &StoredVisit::arrived);
    double covered = all.at(0).arrived;
    double longestGap = 0;
    for (const StoredVisit& visit : all) {
        longestGap = std::max(longestGap, visit.arrived - covered);
        covered = std::max(covered, visit.left);
    }
    const auto outages = std::ranges::count(all, true, &StoredVisit::isOutage);
    std::printf("%s: %td visits and %td outages over %.0f s; the longest gap between them is %.1f s\n", camera.c_str(),
                std::ssize(all) - outages, outages, covered - all[0].arrived, longestGap);
}

} // namespace

int main(int count, char** arguments) {
    const QCoreApplication application(count, arguments);
    const std::chrono::minutes length(count > 1 ? std::stoi(arguments[1]) : 30);
    const Scratch scratch;
    Gallery gallery(scratch / "gallery.db", Access::Write);
    gallery.add(std::array{enrolmentOf(Who::Hopper)});
    gallery.setVisitDays(1);
    gallery.setStrangerDays(1);
    StreamServer door(StreamServer::Protocol::Rtsp, scene({{Who::Hopper, {300, 180}}}));
    StreamServer hall(StreamServer::Protocol::Http, scene({{Who::Collins, {300, 180}}}));
    Mosquitto mosquitto;
    mosquitto.start();

    Daemon watching;
    watching.setStandardOutputFile(toQString(scratch / "events"));
    watching.setStandardErrorFile(QProcess::nullDevice());
    watching.start(MIEN_PROGRAM,
                   {"watch", toQString("door=" + door.url()), toQString("hall=" + hall.url()), "--exec", "true",
                    "--mqtt", toQString(mosquitto.url()), "--gallery", toQString(gallery.file())});
    std::mt19937 random(1);
    const Clock::time_point start = Clock::now();
    for (long step = 1; step <= length / 10s; ++step) {
        std::this_thread::sleep_until(start + step * 10s);
        using enum StreamServer::Behaviour;
        for (StreamServer* server : {&door, &hall})
            server->behaviour = server->behaviour != Serve || random() % 2 == 0 ? Serve
                                : random() % 2 == 0                             ? Drop
                                                                                : Stall;
        if (step % 30 == 10)
            mosquitto.stop();
        else if (step % 30 == 14)
            mosquitto.start();
        if (step % 18 == 0)
            reportUse(watching, step / 6);
    }
    watching.stop();

    reportLog(gallery, "door");
    reportLog(gallery, "hall");
    const QString printed = toQString(readFile(scratch / "events"));
    std::this_thread::sleep_for(1s);
    const QString published = mosquitto.heard().filter("/event {").join('\n');
    for (const char* kind :
         {"\"event\":\"arrived\"", "\"event\":\"left\"", "\"event\":\"camera-down\"", "\"event\":\"camera-up\""})
        std::printf("%s: %d printed, %d published\n", kind, static_cast<int>(printed.count(kind)),
                    static_cast<int>(published.count(kind)));
    return watching.exitCode();
}
