#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/names.h"

#include <sys/resource.h>

#include <csignal>
#include <random>
#include <thread>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

Enrolment person(const std::string& name, unsigned seed, int samples = 1) {
    Enrolment enrolment{name, {}};
    for (int i = 0; i < samples; ++i) {
        const std::string crop = "crop of " + name + std::string(std::size_t{seed} * 97 % 6000, '.');
        enrolment.samples.push_back(
            {syntheticDescriptor(seed * 100 + i), {crop.begin(), crop.end()}, "photo of " + name, 1000 + i});
    }
    return enrolment;
}

/// Everything that the gallery holds, as text.
std::string contents(const Gallery& gallery) {
    std::string text;
    for (const Enrolment& one : gallery.everyone(true))
        for (const Sample& sample : one.samples)
            text += cv::format("%s %.4f %zu %s %ld\n", one.name.c_str(), sample.descriptor[0], sample.crop.size(),
                               sample.origin.c_str(), sample.enrolled);
    for (const StoredVisit& visit : gallery.visits())
        text += cv::format("visit %s %.0f\n", visit.name.c_str(), visit.left - visit.arrived);
    return text;
}

StoredVisit visitOf(std::optional<std::int64_t> who, double daysAgo) {
    const double left = static_cast<double>(std::time(nullptr)) - daysAgo * 86400;
    return {0, who, {}, left - 60, left};
}

} // namespace

class GalleryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itIsCreatedOnFirstWriteForItsOwnerAlone() {
        const Scratch scratch;
        const fs::path file = scratch / "new/folder/gallery.db";
        QVERIFY(Gallery(file, Access::Read).people().empty());
        QVERIFY(!fs::exists(scratch / "new"));
        Gallery(file, Access::Write).add(std::array{person("Ada", 1, 2)});
        QCOMPARE(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        QCOMPARE(fs::status(scratch / "new").permissions(), fs::perms::owner_all);
        QCOMPARE(Gallery(file, Access::Read).samplesOf(1).at(1).descriptor, person("Ada", 1, 2).samples[1].descriptor);
    }

    void namesAreComparedNormalisedAndStayText() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        const std::string odd = "Robert'); DROP TABLE people;-- %1";
        const Gallery::Added added = gallery.add(
            std::array{person("Zo\u00EB", 1), person("\u3000 Zoe\u0308\t", 2), person("Zo\u00EB", 1), person(odd, 3)});
        QCOMPARE((std::array{added.people, added.samples, added.repeats}), (std::array{2, 3, 1}));
        QCOMPARE(gallery.personNamed("Zoe\u0308 ").samples, 2);
        QCOMPARE(gallery.personNamed(odd).name, odd);
        MIEN_CONTAINS(errorOf([&] { gallery.personNamed("zoe"); }), "Nobody called \"zoe\"");
        MIEN_CONTAINS(errorOf([] { normalisedName(" \u00A0"); }), "empty");
        MIEN_CONTAINS(errorOf([] { normalisedName("a\nb"); }), "control");
        MIEN_CONTAINS(errorOf([] { normalisedName("caf\xE9"); }), "UTF-8");
        for (const int length : {201, 5000})
            MIEN_CONTAINS(errorOf([&] { normalisedName(std::string(length, 'a')); }), "200");
    }

    void everyEditCanBeUndone() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{person("Ada", 1, 3), person("Bo", 2), person("Cy", 1, 1)});
        gallery.setVisitDays(7);
        std::array visits{visitOf(1, 1), visitOf(2, 2), visitOf({}, 3)};
        gallery.storeVisits(visits);
        const std::string before = contents(gallery);

        using Edit = std::function<Gallery::Undo()>;
        const std::vector<std::pair<Edit, std::vector<Person>>> edits{
            {[&] { return gallery.rename(1, "Di"); }, {{2, "Bo", 1}, {3, "Cy", 1}, {1, "Di", 3}}},
            {[&] { return gallery.merge(1, 2); }, {{2, "Bo", 4}, {3, "Cy", 1}}},
            {[&] { return gallery.merge(1, 3); }, {{2, "Bo", 1}, {3, "Cy", 3}}}, // they share a sample
            {[&] { return gallery.remove(1); }, {{2, "Bo", 1}, {3, "Cy", 1}}},
            {[&] { return gallery.removeSample(2); }, {{1, "Ada", 2}, {2, "Bo", 1}, {3, "Cy", 1}}},
            {[&] { return gallery.removeSample(4); }, {{1, "Ada", 3}, {3, "Cy", 1}}}};
        for (const auto& [edit, people] : edits) {
            const std::int64_t revision = gallery.revision();
            const Gallery::Undo undo = edit();
            QVERIFY(gallery.people() == people);
            QVERIFY(gallery.revision() != revision);
            QVERIFY(gallery.undo(undo));
            QCOMPARE(contents(gallery), before);
        }
        MIEN_CONTAINS(errorOf([&] { gallery.rename(1, "Bo"); }), "already called");
        MIEN_CONTAINS(errorOf([&] { gallery.merge(1, 1); }), "themselves");
        MIEN_CONTAINS(errorOf([&] { gallery.merge(1, 99); }), "no longer");
        MIEN_CONTAINS(errorOf([&] { gallery.add(std::array{person("Ed", 5), person("", 6)}); }), "empty");
        QCOMPARE(contents(gallery), before);
    }

    void noUndoBringsBackSomeoneWhoWasErasedSince() {
        using Edit = std::function<Gallery::Undo(Gallery&)>;
        const std::vector<std::pair<Edit, std::int64_t>> editsAndHeirs{
            {[](Gallery& gallery) { return gallery.rename(1, "Di"); }, 1},
            {[](Gallery& gallery) { return gallery.removeSample(2); }, 1},
            {[](Gallery& gallery) { return gallery.merge(1, 2); }, 2}};
        for (const auto& [edit, heir] : editsAndHeirs) {
            const Scratch scratch;
            Gallery gallery(scratch / "g.db", Access::Write);
            gallery.add(std::array{person("Ada", 1, 3), person("Bo", 2)});
            const Gallery::Undo undo = edit(gallery);
            const Gallery::Undo removal = gallery.remove(heir);
            const std::string erased = contents(gallery);
            QVERIFY(!gallery.undo(undo));
            QCOMPARE(contents(gallery), erased);
            QVERIFY(gallery.undo(removal) && gallery.undo(undo));
            QCOMPARE(gallery.personNamed("Ada").samples, 3);
        }
    }

    void removalErasesEveryByte() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        std::vector<Enrolment> people;
        std::mt19937 random(1);
        for (unsigned seed = 1; seed <= 300; ++seed)
            people.push_back(person("Name-" + std::to_string(random()) + '!', seed, 2));
        gallery.add(people);
        for (std::size_t i = 0; i < people.size(); i += 13) {
            const auto traces = [&] {
                const std::string bytes = readFile(scratch / "g.db");
                const std::string_view numbers(reinterpret_cast<const char*>(people[i].samples[1].descriptor.data()),
                                               32);
                return std::pair(bytes.find(people[i].name) != std::string::npos,
                                 bytes.find(numbers) != std::string::npos);
            };
            QVERIFY(traces() == std::pair(true, true));
            gallery.remove(gallery.personNamed(people[i].name).id);
            QVERIFY(traces() == std::pair(false, false));
        }
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
    }

    void badFilesAreRefusedByNameAndLeftUntouched() {
        const Scratch scratch;
        const auto made = [&](const std::string& name, const std::string& statements) {
            Gallery(scratch / name, Access::Write).add(std::array{person("Ada", 1, 40)});
            Database(scratch / name, false).execute(statements);
            return readFile(scratch / name);
        };
        const std::string whole = made("whole", "");
        std::string scrambled = whole;
        std::fill(scrambled.begin() + 60'000, scrambled.end(), 'x');
        const std::vector<std::pair<std::string, const char*>> cases{
            {"some notes", "not a Mien gallery"},
            {made("foreign", "PRAGMA application_id = 7; PRAGMA journal_mode = WAL"), "not a Mien gallery"},
            {made("newer", "PRAGMA user_version = 2"), "newer Mien"},
            {made("model", "UPDATE settings SET value = 'other' WHERE key = 'model'"), "another recognition model"},
            {made("tables", "DROP TABLE crops"), "damaged"},
            {whole.substr(0, whole.size() / 2), "damaged"},
            {scrambled, "damaged"}};
        for (const auto& [bytes, cause] : cases) {
            const fs::path file = scratch.write("bad.db", bytes);
            const std::string error = errorOf([&] { Gallery(file, Access::Write).add(std::array{person("Bo", 2)}); });
            MIEN_CONTAINS(error, file.string());
            MIEN_CONTAINS(error, cause);
            QVERIFY(readFile(file) == bytes);
        }
    }

    void aFullDiskLosesNothing() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{person("Ada", 1, 3)});
        const std::string before = contents(gallery);

        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{fs::file_size(scratch / "g.db") + 20'000, usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
        const std::string error = errorOf([&] { gallery.add(std::array{person("Bo", 2, 90)}); });
        setrlimit(RLIMIT_FSIZE, &usual);
        MIEN_CONTAINS(error, "Nothing was changed");
        QCOMPARE(contents(Gallery(scratch / "g.db", Access::Write)), before);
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
                            Gallery(scratch / "g.db", Access::Write).add(std::array{person("Shared", writer * 8 + i)});
                    });
                });
            }
        }
        for (const std::string& error : errors)
            QCOMPARE(error, "nothing was thrown");
        QCOMPARE(Gallery(scratch / "g.db", Access::Read).personNamed("Shared").samples, 24);
    }

    void visitsAreKeptOnlyByChoiceAndForTheirTime() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{person("Ada", 1)});
        const auto rows = [&] {
            return Database(scratch / "g.db", false).integer("SELECT count(*) FROM visits").value();
        };
        std::array visits{visitOf(1, 0), visitOf({}, 3), visitOf(1, 9), visitOf(42, 0)};
        gallery.storeVisits(visits);
        QCOMPARE(rows(), 0);
        gallery.setVisitDays(7);
        gallery.storeVisits(visits);
        QCOMPARE(rows(), 2);
        gallery.remove(1);
        gallery.storeVisits(visits); // a running viewer may not know of the removal yet
        QCOMPARE(rows(), 1);
        gallery.setVisitDays(1);
        QCOMPARE(rows(), 0);
    }

    void aVersion1FileOpensWhole() {
        const Scratch scratch;
        fs::copy_file(MIEN_TEST_DATA "/gallery-v1.db", scratch / "g.db");
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.check();
        QVERIFY((gallery.people() == std::vector<Person>{{1, "Eileen Collins", 1}, {2, "Grace Hopper", 2}}));
        const Sample sample = gallery.samplesOf(1).at(0);
        QCOMPARE(sample.origin, "collins.jpg");
        QCOMPARE(sample.enrolled, 1'700'000'000);
        QVERIFY(!sample.crop.empty());
        QCOMPARE(gallery.visitDays(), 30);
        QCOMPARE(gallery.visits().size(), 2U);
        QCOMPARE(gallery.visits().at(0).name, "Grace Hopper");
        const Descriptor today = enrolmentOf(Who::Collins).samples.at(0).descriptor;
        QCOMPARE(gallery.matcher()->identify(today, Strictness::Strict).value().name, "Eileen Collins");
    }
};

QTEST_GUILESS_MAIN(GalleryTest)
#include "gallery_test.moc"
