#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/enrolment/transfer.h"
#include "vision/gallery/names.h"
#include "vision/media/folders.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

StoredVisit visitOf(std::optional<PersonId> who, double daysAgo) {
    const double left = static_cast<double>(std::time(nullptr)) - daysAgo * 86400;
    return {randomId(), who, {}, left - 60, left};
}

/// Such as "Ada 3, Bo 1, ", with each one's samples.
std::string listed(const Gallery& gallery) {
    std::string text;
    for (const Person& person : gallery.people.all())
        text += person.name + ' ' + std::to_string(person.samples) + ", ";
    return text;
}

/// Whether another process finds a lock on the file.
bool isLockedForOthers(const fs::path& file) {
    const pid_t child = fork();
    if (child == 0) {
        struct flock lock {};
        lock.l_type = F_WRLCK;
        _exit(fcntl(open(file.c_str(), O_RDWR), F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK ? 1 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status != 0;
}

} // namespace

class GalleryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itIsCreatedOnFirstWriteForItsOwnerAlone() {
        const Scratch scratch;
        const fs::path file = scratch / "new/folder/gallery.db";
        QVERIFY(Gallery(file, Access::Read).people.all().empty());
        QVERIFY(!fs::exists(scratch / "new"));
        Gallery(file, Access::Write).add(std::array{madeUp("Ada", 1, 2)});
        QCOMPARE(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        QCOMPARE(fs::status(scratch / "new").permissions(), fs::perms::owner_all);
        QCOMPARE(Gallery(file, Access::Read).people.everyone(false).at(0).samples.at(1).descriptors,
                 madeUp("Ada", 1, 2).samples[1].descriptors);
    }

    void namesAreComparedNormalisedAndStayText() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        const std::string odd = "Robert'); DROP TABLE people;-- %1";
        const Gallery::Added added = gallery.add(
            std::array{madeUp("Zo\u00EB", 1), madeUp("\u3000 Zoe\u0308\t", 2), madeUp("Zo\u00EB", 1), madeUp(odd, 3)});
        QCOMPARE((std::array{added.people, added.samples, added.repeats}), (std::array{2, 3, 1}));
        QCOMPARE(gallery.people.named("Zoe\u0308 ").samples, 2);
        QCOMPARE(gallery.people.named(odd).name, odd);
        MIEN_CONTAINS(errorOf([&] { gallery.people.named("zoe"); }), "Nobody called \"zoe\"");
        MIEN_CONTAINS(errorOf([] { normalisedName(" \u00A0"); }), "empty");
        MIEN_CONTAINS(errorOf([] { normalisedName("a\nb"); }), "control");
        MIEN_CONTAINS(errorOf([] { normalisedName("caf\xE9"); }), "UTF-8");
        for (const int length : {201, 5000})
            MIEN_CONTAINS(errorOf([&] { normalisedName(std::string(length, 'a')); }), "200");
    }

    void everyEditCanBeUndone() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{madeUp("Ada", 1, 3), madeUp("Bo", 2), madeUp("Cy", 1, 1)});
        gallery.setVisitDays(7);
        const PersonId ada = gallery.people.named("Ada").id;
        const PersonId bo = gallery.people.named("Bo").id;
        const PersonId cy = gallery.people.named("Cy").id;
        const std::vector<Person> everyone = gallery.people.all();
        gallery.visits.store(std::array{visitOf(ada, 1), visitOf(bo, 2), visitOf({}, 3)});
        const std::string before = contentsOf(gallery);

        using Edit = std::function<GalleryChange()>;
        const std::vector<std::pair<Edit, std::string>> edits{
            {[&] { return gallery.rename(ada, "Di"); }, "Bo 1, Cy 1, Di 3, "},
            {[&] { return gallery.merge(ada, bo); }, "Bo 4, Cy 1, "},
            {[&] { return gallery.merge(ada, cy); }, "Bo 1, Cy 3, "}, // they share a sample
            {[&] { return gallery.remove(ada); }, "Bo 1, Cy 1, "},
            {[&] { return gallery.removeSample(ada, 2); }, "Ada 2, Bo 1, Cy 1, "},
            {[&] { return gallery.removeSample(bo, 4); }, "Ada 3, Cy 1, "},
            {[&] { return gallery.removeSample(bo, 2); }, "Ada 3, Bo 1, Cy 1, "}}; // it isn't his
        for (const auto& [edit, people] : edits) {
            const std::int64_t revision = gallery.connection().revision();
            const GalleryChange undo = edit();
            QCOMPARE(listed(gallery), people);
            QVERIFY(gallery.connection().revision() != revision);
            QVERIFY(gallery.undo(undo));
            QCOMPARE(contentsOf(gallery), before);
            QVERIFY(gallery.people.all() == everyone && gallery.people.merges().empty());
        }
        MIEN_CONTAINS(errorOf([&] { gallery.rename(ada, "Bo"); }), "already called");
        MIEN_CONTAINS(errorOf([&] { gallery.merge(ada, ada); }), "themselves");
        MIEN_CONTAINS(errorOf([&] { gallery.merge(ada, 99); }), "no longer");
        MIEN_CONTAINS(errorOf([&] { gallery.add(std::array{madeUp("Ed", 5), madeUp("", 6)}); }), "empty");
        QCOMPARE(contentsOf(gallery), before);
    }

    void noUndoBringsBackSomeoneWhoWasErasedSince() {
        using Edit = std::function<GalleryChange(Gallery&, PersonId)>;
        const std::vector<std::pair<Edit, std::string>> editsAndOwners{
            {[](Gallery& gallery, PersonId ada) { return gallery.rename(ada, "Di"); }, "Di"},
            {[](Gallery& gallery, PersonId ada) { return gallery.removeSample(ada, 2); }, "Ada"},
            {[](Gallery& gallery, PersonId ada) { return gallery.merge(ada, gallery.people.named("Bo").id); }, "Bo"}};
        for (const auto& [edit, owner] : editsAndOwners) {
            const Scratch scratch;
            Gallery gallery(scratch / "g.db", Access::Write);
            gallery.add(std::array{madeUp("Ada", 1, 3), madeUp("Bo", 2)});
            const GalleryChange undo = edit(gallery, gallery.people.named("Ada").id);
            const GalleryChange removal = gallery.remove(gallery.people.named(owner).id);
            const std::string erased = contentsOf(gallery);
            QVERIFY(!gallery.undo(undo));
            QCOMPARE(contentsOf(gallery), erased);
            QVERIFY(gallery.undo(removal) && gallery.undo(undo));
            QCOMPARE(gallery.people.named("Ada").samples, 3);
        }
    }

    void removalErasesEveryByte() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        std::vector<Enrolment> people;
        std::mt19937 random(1);
        for (unsigned seed = 1; seed <= 300; ++seed)
            people.push_back(madeUp("Name-" + std::to_string(random()) + '!', seed, 2));
        gallery.add(people);
        for (std::size_t i = 0; i < people.size(); i += 13) {
            const auto traces = [&] {
                const std::string bytes = readFile(scratch / "g.db");
                const std::string_view numbers(
                    reinterpret_cast<const char*>(people[i].samples[1].descriptors.at(0).values().data()), 32);
                return std::pair(bytes.find(people[i].name) != std::string::npos,
                                 bytes.find(numbers) != std::string::npos);
            };
            QVERIFY(traces() == std::pair(true, true));
            gallery.remove(gallery.people.named(people[i].name).id);
            QVERIFY(traces() == std::pair(false, false));
        }
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
    }

    void badFilesAreRefusedByNameAndLeftUntouched() {
        const Scratch scratch;
        const auto made = [&](const std::string& name, const std::string& statements) {
            Gallery(scratch / name, Access::Write).add(std::array{madeUp("Ada", 1, 40)});
            Database(scratch / name, Database::Mode::ReadWrite).execute(statements);
            return readFile(scratch / name);
        };
        const std::string whole = made("whole", "");
        std::string scrambled = whole;
        std::fill(scrambled.begin() + 60'000, scrambled.end(), 'x');
        const std::vector<std::pair<std::string, const char*>> cases{
            {"some notes", "not a Mien gallery"},
            {made("foreign", "PRAGMA application_id = 7; PRAGMA journal_mode = WAL"), "not a Mien gallery"},
            {made("newer", "PRAGMA user_version = 4"), "newer Mien"},
            {made("model", "UPDATE settings SET value = 'other' WHERE key = 'model'"), "another recognition model"},
            {made("tables", "DROP TABLE crops"), "damaged"},
            {whole.substr(0, whole.size() / 2), "damaged"},
            {scrambled, "damaged"}};
        for (const auto& [bytes, cause] : cases) {
            const fs::path file = scratch.write("bad.db", bytes);
            const std::string error = errorOf([&] { Gallery(file, Access::Write).add(std::array{madeUp("Bo", 2)}); });
            MIEN_CONTAINS(error, file.string());
            MIEN_CONTAINS(error, cause);
            QVERIFY(readFile(file) == bytes);
        }
    }

    void eachAccessMeansWhatItSays() {
        const Scratch scratch;
        const fs::path file = scratch / "g.db";
        Gallery(file, Access::Amend).setVisitDays(7);
        QVERIFY(!fs::exists(file));
        Gallery(file, Access::Write).add(std::array{madeUp("Ada", 1)});
        const std::string bytes = readFile(file);
        MIEN_CONTAINS(errorOf([&] { Gallery(file, Access::Read).setVisitDays(7); }), "readonly");
        QVERIFY(readFile(file) == bytes);
        Gallery(file, Access::Amend).setVisitDays(7);
        QCOMPARE(Gallery(file, Access::Read).visits.days(), 7);
    }

    void lookingAtTheFileKeepsTheLocksOnIt() {
        const Scratch scratch;
        const fs::path file = scratch / "g.db";
        Gallery gallery(file, Access::Write);
        fs::create_hard_link(file, scratch / "link");
        const std::vector<std::function<void()>> looks{
            [&] { Gallery(file, Access::Read).people.all(); }, [&] { Gallery(file, Access::Write).people.all(); },
            [&] { readImportFile(file); }, [&] { photosBelow(scratch.path()); }, [&] { openSource(scratch / "link"); }};
        QVERIFY(!isLockedForOthers(file));
        for (const auto& look : looks) {
            bool isLocked = false;
            gallery.connection().reading([&] {
                gallery.people.all();
                errorOf(look);
                isLocked = isLockedForOthers(file);
            });
            QVERIFY(isLocked);
        }
    }

    void aFullDiskLosesNothing() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{madeUp("Ada", 1, 3)});
        const std::string before = contentsOf(gallery);

        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{fs::file_size(scratch / "g.db") + 20'000, usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
        const std::string error = errorOf([&] { gallery.add(std::array{madeUp("Bo", 2, 90)}); });
        setrlimit(RLIMIT_FSIZE, &usual);
        MIEN_CONTAINS(error, "Nothing was changed");
        QCOMPARE(contentsOf(Gallery(scratch / "g.db", Access::Write)), before);
    }

    void severalConnectionsWriteAtOnce() {
        const Scratch scratch;
        std::array<std::string, 3> errors;
        {
            std::vector<std::jthread> writers;
            for (unsigned writer = 0; writer < errors.size(); ++writer) {
                writers.emplace_back([&, writer] {
                    errors[writer] = errorOf([&] {
                        for (unsigned i = 0; i < 8; ++i)
                            Gallery(scratch / "g.db", Access::Write).add(std::array{madeUp("Shared", writer * 8 + i)});
                    });
                });
            }
        }
        for (const std::string& error : errors)
            QCOMPARE(error, "nothing was thrown");
        QCOMPARE(Gallery(scratch / "g.db", Access::Read).people.named("Shared").samples, 24);
    }

    void visitsAreKeptOnlyByChoiceAndForTheirTime() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{madeUp("Ada", 1)});
        const auto rows = [&] {
            return Database(scratch / "g.db", Database::Mode::ReadWrite).integer("SELECT count(*) FROM visits").value();
        };
        const PersonId ada = gallery.people.named("Ada").id;
        const std::array visits{visitOf(ada, 0), visitOf({}, 3), visitOf(ada, 9), visitOf(42, 0)};
        gallery.visits.store(visits);
        QCOMPARE(rows(), 0);
        gallery.setVisitDays(7);
        gallery.visits.store(visits);
        QCOMPARE(rows(), 2);
        gallery.remove(ada);
        gallery.visits.store(visits); // a running viewer may not know of the removal yet
        QCOMPARE(rows(), 1);
        gallery.setVisitDays(1);
        QCOMPARE(rows(), 0);
    }

    void aRemovalWorksInTheGallerysOwnFolderAndNamesWhatStopsIt() {
        const Scratch scratch;
        const fs::path file = scratch / "it's here" / "g.db";
        Gallery gallery(file, Access::Write);
        // More than SQLite keeps in memory.
        gallery.add(std::array{madeUp("Ada", 1), madeUp("Bo", 2), madeUp("Many", 3, 6000)});
        const int watcher = inotify_init1(IN_NONBLOCK);
        inotify_add_watch(watcher, file.parent_path().c_str(), IN_CLOSE_WRITE);
        gallery.remove(gallery.people.named("Ada").id);
        std::string written(4096, '\0');
        QVERIFY(read(watcher, written.data(), written.size()) > 0);
        close(watcher);
        // How SQLite's temporary files begin. Later versions make them without a name, and the kernel gives "#inode".
        QVERIFY(written.find("etilqs_") != std::string::npos || written.find('#') != std::string::npos);

        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{fs::file_size(file), usual.rlim_max}; // the journal of all its pages is longer
        setrlimit(RLIMIT_FSIZE, &tight);
        const std::string error = errorOf([&] { gallery.remove(gallery.people.named("Bo").id); });
        setrlimit(RLIMIT_FSIZE, &usual);
        MIEN_CONTAINS(error, "The removal is done, but " + file.string() + " couldn't be rewritten: File too large.");
        QCOMPARE(gallery.people.all().size(), 1U);
    }
};

QTEST_GUILESS_MAIN(GalleryTest)
#include "gallery_test.moc"
