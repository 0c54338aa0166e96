// The gallery's watcher and the visit session, on made-up results. Nothing here uses TBB.
#include "tests/support/inbox.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/base/log.h"
#include "vision/watch/watch.h"

#include <numeric>

using namespace mien;
using namespace mien::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

std::string namesIn(const GalleryState& state) {
    std::set<std::string> names;
    for (const auto& [id, person] : state.people)
        names.insert(person.name);
    return std::accumulate(names.begin(), names.end(), std::string());
}

void enrolInto(const fs::path& file, const std::string& name) {
    Gallery(file, Access::Write).add(std::array{madeUp(name, name[0])});
}

/// A camera's session on a gallery of Ada and Bo that keeps visits. Its frames are dated ahead of the session's own
/// clock, which so never ends a visit.
struct Door {
    explicit Door(SourceKind kind = SourceKind::Camera) {
        other.add(std::array{madeUp("Ada", 1), madeUp("Bo", 2)});
        other.setVisitDays(1);
        ada = other.people.named("Ada").id;
        bo = other.people.named("Bo").id;
        watcher.refresh();
        session.emplace(watcher, SourceInfo{kind, "door"}, updates.handler(), VisitPlace{clock, keeper, &strangers});
    }

    /// Each face is a track id with its person, or with 0.
    void see(const std::map<int, PersonId>& faces, int seconds) {
        watcher.refresh();
        FrameResult result;
        result.frame = {{}, static_cast<double>(seconds), start + std::chrono::seconds(seconds)};
        for (const auto& [track, person] : faces) {
            Face& face = result.faces.emplace_back();
            face.track = track;
            face.identity = person == 0 ? std::nullopt : std::optional(Identity{person, "as it was"});
        }
        session.value().add(result);
    }

    std::string storedAfter(const std::map<int, PersonId>& faces, int seconds) {
        see(faces, seconds);
        session.value().store();
        return stored();
    }

    std::string stored() const {
        std::string text;
        for (const StoredVisit& visit : Gallery(other.file(), Access::Read).visits.during())
            text += cv::format("%s %ld-%ld;", visit.name.c_str(), std::lround(visit.arrived - calendarStart),
                               std::lround(visit.left - calendarStart));
        return text;
    }

    /// The names in the events of one kind so far.
    std::string told(VisitEvent::Kind wanted) const {
        std::string text;
        for (const VisitUpdate& update : updates.all())
            for (const auto& [kind, visit, host] : update.events)
                text += kind == wanted ? visit.name + ';' : "";
        return text;
    }

    Scratch scratch;
    Gallery other{scratch / "g.db", Access::Write}; ///< another program's connection
    PersonId ada = 0;
    PersonId bo = 0;
    Clock::time_point start = Clock::now() + 1h;
    double calendarStart =
        std::chrono::duration<double>((std::chrono::system_clock::now() + 1h).time_since_epoch()).count();
    Inbox<VisitUpdate> updates;
    Inbox<std::optional<Error>> troubles;
    GalleryWatcher watcher{scratch / "g.db"};
    StrangerBook strangers;
    VisitKeeper keeper{watcher, troubles.handler(), strangers};
    VisitClock clock;
    std::optional<VisitSession> session;
};

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theWatcherNoticesByItselfAndCreatesNothing() {
        const Scratch scratch;
        Inbox<std::shared_ptr<const GalleryState>> states;
        GalleryWatcher watcher(scratch / "g.db");
        Subscription subscription = watcher.subscribe(states.handler());
        QVERIFY(!watcher.refresh()->matcher);
        watcher.use(Access::Amend, [](Gallery& gallery) { gallery.visits.store({}); });
        QVERIFY(fs::is_empty(scratch.path()));

        enrolInto(watcher.file(), "Ada");
        MIEN_SOON(namesIn(*states.last()) == "Ada");
        QCOMPARE(watcher.refresh(), watcher.refresh());
        fs::remove(watcher.file());
        MIEN_SOON(states.last()->people.empty());
        subscription.reset();
        watcher.use(Access::Write, [](Gallery& gallery) { gallery.add(std::array{madeUp("Bo", 2)}); });
        QCOMPARE(namesIn(*watcher.state()), "Bo");
        QVERIFY(states.last()->people.empty());
    }

    void nobodyIsTakenForAnotherWhenTheFileIsReplaced() {
        using Replace = std::function<void(const fs::path& file, const fs::path& older, const fs::path& foreign)>;
        const auto copy = [](const fs::path& from, const fs::path& to) {
            fs::copy_file(from, to, fs::copy_options::overwrite_existing);
        };
        const std::vector<Replace> replacements{
            [](auto& file, auto&, auto& foreign) { fs::rename(foreign, file); },
            [&](auto& file, auto&, auto& foreign) { copy(foreign, file); },
            [](auto& file, auto&, auto&) { fs::remove(file), enrolInto(file, "Cy"), enrolInto(file, "Bo"); },
            [&](auto& file, auto& older, auto&) { copy(older, file), enrolInto(file, "Bo"); }};
        for (const Replace& replace : replacements) {
            for (const bool wasRemoved : {false, true}) {
                // Each file is made by the same steps, so that any counter in it would be the same.
                const Scratch scratch;
                const fs::path file = scratch / "g.db";
                enrolInto(scratch / "foreign.db", "Cy");
                enrolInto(scratch / "foreign.db", "Bo");
                enrolInto(file, "Cy");
                copy(file, scratch / "older.db");
                enrolInto(file, "Ada");
                GalleryWatcher watcher(file);
                const PersonId ada =
                    watcher.use(Access::Read, [](Gallery& gallery) { return gallery.people.named("Ada").id; });
                const auto removeAda = [&] {
                    return watcher.use(Access::Amend, [&](Gallery& gallery) { return gallery.remove(ada); });
                };
                const GalleryChange undo = wasRemoved ? removeAda() : GalleryChange();

                replace(file, scratch / "older.db", scratch / "foreign.db");
                const std::string contents = contentsOf(Gallery(file, Access::Read));
                MIEN_CONTAINS(errorOf(removeAda), "no longer in the gallery");
                QVERIFY(!watcher.use(Access::Amend, [&](Gallery& gallery) { return gallery.undo(undo); }));
                QCOMPARE(namesIn(*watcher.state()), "BoCy");
                QVERIFY(!watcher.state()->find(ada));
                QCOMPARE(contentsOf(Gallery(file, Access::Read)), contents);
            }
        }
    }

    void oneFormat1FileIsToldFromAnother() {
        const Scratch scratch;
        for (const char* name : {"g.db", "other.db"})
            fs::copy_file(MIEN_TEST_DATA "/gallery-v1.db", scratch / name);
        Database(scratch / "other.db", Database::Mode::ReadWrite)
            .execute("UPDATE people SET name = 'P' || id; UPDATE samples SET person = 3 - person");
        GalleryWatcher watcher(scratch / "g.db");
        const PersonId before = watcher.refresh()->people.begin()->first;
        fs::rename(scratch / "other.db", scratch / "g.db");
        QCOMPARE(namesIn(*watcher.refresh()), "P1P2");
        QVERIFY(!watcher.state()->find(before));
    }

    void theFileIsCheckedOnceHoweverOftenItIsWritten() {
        const Scratch scratch;
        enrolInto(scratch / "g.db", "Ada");
        enrolInto(scratch / "foreign.db", "Bo");
        Gallery other(scratch / "g.db", Access::Write);
        GalleryWatcher watcher(scratch / "g.db");
        Inbox<std::string> log;
        echoLog(log.handler());
        const auto stopEchoing = qScopeGuard([] { echoLog({}); });
        const auto checksAfterAWrite = [&] {
            watcher.use(Access::Write, [](Gallery& gallery) { gallery.setVisitDays(3); });
            return std::ranges::count_if(log.all(),
                                         [](const std::string& line) { return line.ends_with("its pages"); });
        };
        QCOMPARE(checksAfterAWrite(), 1);
        other.setVisitDays(5);
        QCOMPARE(checksAfterAWrite(), 1);
        fs::copy_file(scratch / "g.db", scratch / "copy.db");
        fs::rename(scratch / "copy.db", scratch / "g.db");
        QCOMPARE(checksAfterAWrite(), 2);
        fs::copy_file(scratch / "foreign.db", scratch / "g.db", fs::copy_options::overwrite_existing);
        QCOMPARE(checksAfterAWrite(), 3);
    }

    void aFileThatCannotBeReadNamesNobodyButEndsNoVisit() {
        Door door;
        door.see({{1, door.ada}}, 0);
        fs::copy_file(door.other.file(), door.scratch / "copy");
        fs::rename(door.scratch.write("notes", "some notes"), door.other.file());
        MIEN_CONTAINS(door.watcher.refresh()->trouble.value().what(), "not a Mien gallery");
        QVERIFY(!door.watcher.state()->matcher);
        door.see({{1, door.ada}}, 2);
        fs::rename(door.scratch / "copy", door.other.file());
        QCOMPARE(door.storedAfter({{1, door.ada}}, 4), "Ada 0-4;");
    }

    void aLockedGalleryHoldsUpNothingThatHasNothingToStore() {
        const Scratch scratch;
        enrolInto(scratch / "g.db", "Ada");
        const Database other(scratch / "g.db", Database::Mode::ReadWrite);
        Inbox<std::string> log;
        echoLog(log.handler());
        const auto stopEchoing = qScopeGuard([] { echoLog({}); });
        other.execute("BEGIN EXCLUSIVE");
        {
            GalleryWatcher watcher(scratch / "g.db");
            Inbox<VisitUpdate> updates;
            StrangerBook strangers;
            VisitKeeper keeper(watcher, {}, strangers);
            VisitClock clock;
            const VisitSession session(watcher, {SourceKind::Camera, "door"}, updates.handler(), {clock, keeper});
            MIEN_SOON(updates.size() > 1);
        }
        // Had either waited its full time, the watcher would have reported the lock.
        QCOMPARE(log.size(), 0U);
    }

    void aWatchNamesAndStoresEveryoneWhileAnotherProgramHoldsTheFile() {
        Door door;
        door.other.connection().execute("BEGIN EXCLUSIVE");
        for (int second = 0; second < 2; ++second)
            door.see({{1, door.ada}}, second);
        QVERIFY(!door.watcher.state()->trouble);
        QCOMPARE(namesIn(*door.watcher.state()), "AdaBo");
        door.other.connection().execute("COMMIT");
        door.session.reset();
        MIEN_SOON(door.other.connection().integer("SELECT count(*) FROM visits WHERE person = ?", door.ada) == 1);
        QCOMPARE(door.troubles.size(), 0U);
    }

    void aFormat1FileIsMigratedOnlyForSomethingToStoreOrErase() {
        const Scratch scratch;
        fs::copy_file(MIEN_TEST_DATA "/gallery-v1.db", scratch / "g.db");
        const Database file(scratch / "g.db", Database::Mode::ReadWrite);
        GalleryWatcher watcher(scratch / "g.db");
        const PersonId before = watcher.refresh()->people.begin()->first;
        Inbox<VisitUpdate> updates;
        {
            StrangerBook strangers;
            VisitKeeper keeper(watcher, {}, strangers);
            VisitClock clock;
            const VisitSession session(watcher, {SourceKind::Demo, "demo"}, updates.handler(), {clock, keeper});
            MIEN_SOON(updates.size() > 1);
        }
        QCOMPARE(file.integer("PRAGMA user_version"), 1);

        file.execute("UPDATE visits SET departed = iif(person, 5, strftime('%s')); UPDATE people SET name = 'P' || id");
        const Watch watch(watcher, {[](const std::optional<Error>&) {}});
        MIEN_SOON(file.integer("SELECT count(*) FROM visits WHERE departed = 5") == 0);
        QVERIFY(watcher.refresh()->find(before));
    }

    void ongoingVisitsAreStoredAndKeptUpToDate() {
        Door door;
        door.see({{1, door.ada}}, 0);
        QCOMPARE(door.storedAfter({{1, door.ada}}, 2), "Ada 0-2;");
        door.see({{2, 0}}, 4);
        QCOMPARE(door.storedAfter({{2, 0}}, 6), "Ada 0-2; 4-6;");
        QCOMPARE(door.storedAfter({{2, door.ada}}, 8), "Ada 0-8;");
        QCOMPARE(door.storedAfter({}, 60), "Ada 0-8;");
        QCOMPARE(door.told(VisitEvent::Kind::Left), "Ada;");
    }

    void visitsAreStoredByThemselvesAndAtTheEnd() {
        Door door;
        door.see({{1, door.ada}}, 0);
        MIEN_SOON(door.stored() == "Ada 0-0;");
        door.see({{1, door.ada}}, 3);
        door.session.reset();
        QCOMPARE(door.stored(), "Ada 0-3;");
        QCOMPARE(door.told(VisitEvent::Kind::Left), "Ada;");
    }

    void onlyThoseOfCamerasAndStreamsAreStored() {
        for (const SourceKind kind : {SourceKind::Video, SourceKind::Demo}) {
            Door door(kind);
            QCOMPARE(door.storedAfter({{1, door.ada}}, 0), "");
            QCOMPARE(door.told(VisitEvent::Kind::Arrived), "Ada;");
        }
    }

    void aVisitEndsWhileNoFramesCome() {
        Door door;
        door.start = Clock::now() - 3s;
        door.see({{1, door.ada}}, 0);
        MIEN_SOON(door.told(VisitEvent::Kind::Left) == "Ada;");
    }

    void aFailedStoreIsToldOnceAndMadeUpFor() {
        Door door;
        door.storedAfter({{1, door.ada}}, 0);
        const Database file(door.other.file(), Database::Mode::ReadWrite);
        file.execute("CREATE TRIGGER refusal BEFORE INSERT ON visits BEGIN SELECT RAISE(ABORT, 'refused'); END");
        door.storedAfter({{1, door.ada}, {2, door.bo}}, 2);
        QCOMPARE(door.storedAfter({}, 60), "Ada 0-0;");
        door.session.reset(); // its camera is closed
        QCOMPARE(door.troubles.size(), 1U);
        MIEN_CONTAINS(door.troubles.last().value().what(), "refused");
        QCOMPARE(door.keeper.countUnstored(), 2U);
        file.execute("DROP TRIGGER refusal");
        MIEN_SOON(door.troubles.size() == 2);
        QCOMPARE(door.stored(), "Ada 0-2;Bo 2-2;");
        QVERIFY(!door.troubles.last() && door.keeper.countUnstored() == 0);
    }

    void aStrangerInMemoryGoesWithThePersonWhoTheyAre() {
        Door door;
        // Real faces, since made-up ones are all alike in being unlike anyone.
        const std::vector<Enrolment> people =
            Gallery(MIEN_TEST_DATA "/gallery-v2.db", Access::Read).people.everyone(false);
        const std::int64_t first = door.strangers.beginVisit(people.at(0).samples.at(0), {}, door.calendarStart);
        const std::int64_t second = door.strangers.beginVisit(people.at(1).samples.at(0), {}, door.calendarStart);
        door.other.add(std::span(people).first(1));
        door.watcher.refresh();
        door.other.remove(door.other.people.named(people[0].name).id);
        door.watcher.refresh();
        QVERIFY(!door.strangers.find(first) && door.strangers.find(second));
    }

    void aVisitFollowsAnotherProgramsMergeAndItsUndoing() {
        Door door;
        door.storedAfter({{1, door.ada}}, 0);
        const GalleryChange undo = door.other.merge(door.ada, door.bo);
        QCOMPARE(door.storedAfter({{1, door.bo}}, 2), "Bo 0-2;");
        QVERIFY(door.other.undo(undo));
        QCOMPARE(door.storedAfter({}, 3), "Ada 0-2;");
        QCOMPARE(door.storedAfter({{1, door.ada}}, 4), "Ada 0-4;");
    }

    void aFrameThatStillNamesSomeoneRemovedLogsAStranger() {
        Door door;
        door.storedAfter({{1, door.ada}}, 0);
        door.other.remove(door.ada);
        door.see({{1, door.ada}}, 1);
        QCOMPARE(door.storedAfter({{1, door.ada}}, 4), " 1-4;");
        QCOMPARE(door.told(VisitEvent::Kind::Erased), "Ada;");
    }

    void aVisitOverwritesNoneOfAnotherGallery() {
        Door door;
        door.storedAfter({{1, 0}}, 0);
        door.storedAfter({{1, 0}}, 2);
        Door elsewhere;
        elsewhere.start = door.start;
        elsewhere.see({{1, elsewhere.bo}}, 1);
        elsewhere.session.reset();
        fs::rename(elsewhere.other.file(), door.other.file());
        QCOMPARE(door.storedAfter({{1, 0}}, 4), " 0-4;Bo 1-1;");
    }
};

QTEST_GUILESS_MAIN(SessionTest)
#include "session_test.moc"
