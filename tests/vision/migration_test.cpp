#include "tests/support/scenes.h"
#include "tests/support/testing.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

fs::path copyOfFormat1(const fs::path& file) {
    fs::copy_file(MIEN_TEST_DATA "/gallery-v1.db", file, fs::copy_options::overwrite_existing);
    return file;
}

std::int64_t formatOf(const fs::path& file) {
    return Database(file, Database::Mode::ReadOnly).integer("PRAGMA user_version").value();
}

std::string schemaOf(const fs::path& file) {
    const Database database(file, Database::Mode::ReadOnly);
    std::string text;
    for (auto row = database.query("SELECT name, sql FROM sqlite_schema ORDER BY name"); row.next();)
        text += row.text(0) + ": " + row.text(1).substr(0, 1000) + '\n';
    return text;
}

/// Migrates in another process, in which no file can reach beyond that size. Returns whether it got through.
bool migratesWithin(const fs::path& file, rlim_t bytes, bool isKilled) {
    const pid_t child = fork();
    if (child == 0) {
        std::signal(SIGXFSZ, isKilled ? +[](int) { _exit(1); } : SIG_IGN);
        const rlimit limit{bytes, bytes};
        setrlimit(RLIMIT_FSIZE, &limit);
        _exit(errorOf([&] { Gallery(file, Access::Amend); }) == "nothing was thrown" ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status == 0;
}

} // namespace

class MigrationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void format1OpensWholeWithEveryAccess() {
        const Scratch scratch;
        const fs::path file = copyOfFormat1(scratch / "g.db");
        const std::vector<Person> people = Gallery(file, Access::Read).people.all();
        const std::string contents = contentsOf(Gallery(file, Access::Read));
        for (const Access access : {Access::Read, Access::Amend, Access::Write}) {
            const Gallery gallery(copyOfFormat1(file), access);
            gallery.check();
            QCOMPARE(people.size(), 2U);
            QVERIFY(gallery.people.all() == people); // a running viewer's ids stay right
            QCOMPARE(contentsOf(gallery), contents);
            QCOMPARE(gallery.people.named("Grace Hopper").samples, 2);
            const std::vector<Sample> samples = gallery.people.samplesOf(gallery.people.named("Eileen Collins").id);
            QCOMPARE(samples.size(), 1U);
            QCOMPARE(samples[0].origin, "collins.jpg");
            QCOMPARE(samples[0].enrolled, 1'700'000'000);
            QVERIFY(!samples[0].crop.empty() && samples[0].crop == gallery.people.portraitOf(people[0].id));
            QCOMPARE(gallery.visits.days(), 30);
            QCOMPARE(gallery.visits.during().size(), 2U);
            QCOMPARE(gallery.visits.during().at(0).name, "Grace Hopper");
            QCOMPARE(formatOf(file), access == Access::Read ? 1 : 3);
            QCOMPARE(readFile(file) == readFile(MIEN_TEST_DATA "/gallery-v1.db"), access == Access::Read);
        }
    }

    void format2OpensWholeWithEveryAccess() {
        const Scratch scratch;
        const fs::path file = scratch / "g.db";
        for (const Access access : {Access::Read, Access::Amend, Access::Write}) {
            fs::copy_file(MIEN_TEST_DATA "/gallery-v2.db", file, fs::copy_options::overwrite_existing);
            Gallery gallery(file, access);
            gallery.check();
            const Person collins = gallery.people.named("Eileen Collins");
            QVERIFY(gallery.people.all().size() == 2 && collins.samples == 2);
            QCOMPARE(gallery.people.merges().begin()->second, collins.id);
            const std::vector<StoredVisit> visits = gallery.visits.during();
            QVERIFY(visits.size() == 2 && visits[0].name == "Grace Hopper" && visits[0].blinked == true);
            QVERIFY(visits[1].camera == "door" && visits[1].stranger == gallery.strangers.all().at(0).id);
            QVERIFY(gallery.visits.outages().size() == 1 && gallery.strangers.days() == 7 &&
                    gallery.erasures.all().empty());
            QCOMPARE(readFile(file) == readFile(MIEN_TEST_DATA "/gallery-v2.db"), access == Access::Read);
            if (access == Access::Read)
                continue;
            gallery.connection().rewrite();
            QCOMPARE(gallery.people.samplesOf(collins.id).at(1).origin, "http://door.example/video?pw=");
            QCOMPARE(readFile(file).find("SESAME"), std::string::npos);
            QCOMPARE(gallery.forgetCorrections(), 1);
        }
    }

    void aMigratedFileIsLikeANewOne() {
        const Scratch scratch;
        const Gallery fresh(scratch / "new.db", Access::Write);
        for (const std::string name : {"gallery-v1.db", "gallery-v2.db"}) {
            fs::copy_file(MIEN_TEST_DATA "/" + name, scratch / name);
            QCOMPARE(schemaOf(Gallery(scratch / name, Access::Amend).file()), schemaOf(fresh.file()));
        }
    }

    void aKillOrAFullDiskAtAnyWriteLosesNothing() {
        const Scratch scratch;
        const fs::path file = copyOfFormat1(scratch / "g.db");
        const std::string contents = contentsOf(Gallery(file, Access::Read));
        for (const bool isKilled : {true, false}) {
            int halfWritten = 0;
            rlim_t bytes = 0;
            for (; !migratesWithin(copyOfFormat1(file), bytes, isKilled); bytes += 2000) {
                QVERIFY(bytes < 1'000'000);
                halfWritten += readFile(file) != readFile(MIEN_TEST_DATA "/gallery-v1.db") ? 1 : 0;
                QCOMPARE(contentsOf(Gallery(file, Access::Read)), contents);
                QCOMPARE(formatOf(file), 1);
                const Gallery again(file, Access::Amend);
                again.check();
                QCOMPARE(contentsOf(again), contents);
            }
            QVERIFY(bytes > 20'000);
            QVERIFY(halfWritten > 0 || !isKilled);
        }
    }

    void twoFormat1FilesDoNotShareAnId() {
        const Scratch scratch;
        const Gallery first(copyOfFormat1(scratch / "a.db"), Access::Read);
        Database(copyOfFormat1(scratch / "b.db"), Database::Mode::ReadWrite)
            .execute("UPDATE samples SET person = 3 - person");
        const Gallery second(scratch / "b.db", Access::Read);
        for (const Person& person : first.people.all())
            QCOMPARE(std::ranges::count(second.people.all(), person.id, &Person::id), 0);
        QVERIFY(first.connection().revision() != second.connection().revision());
    }

    void severalConnectionsMigrateAtOnce() {
        const Scratch scratch;
        const fs::path file = copyOfFormat1(scratch / "g.db");
        std::array<std::string, 3> errors;
        {
            std::vector<std::jthread> writers;
            for (unsigned writer = 0; writer < errors.size(); ++writer)
                writers.emplace_back([&, writer] {
                    errors[writer] =
                        errorOf([&] { Gallery(file, Access::Write).add(std::array{madeUp("New", writer)}); });
                });
        }
        for (const std::string& error : errors)
            QCOMPARE(error, "nothing was thrown");
        QCOMPARE(Gallery(file, Access::Read).people.named("New").samples, 3);
    }

    void removalErasesWhatTheMigrationMoved() {
        const Scratch scratch;
        Gallery gallery(copyOfFormat1(scratch / "g.db"), Access::Amend);
        const GalleryChange removed = gallery.remove(gallery.people.named("Eileen Collins").id);
        const std::vector<float>& numbers = primaryOf(removed.enrolment.samples.at(0).descriptors).values();
        const std::string bytes = readFile(gallery.file());
        QCOMPARE(bytes.find(reinterpret_cast<const char*>(numbers.data()), 0, 32), std::string::npos);
        QCOMPARE(bytes.find("Eileen"), std::string::npos);
    }
};

QTEST_GUILESS_MAIN(MigrationTest)
#include "migration_test.moc"
