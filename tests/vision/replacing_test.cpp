#include "tests/support/testing.h"
#include "vision/hiding/plan_file.h"
#include "vision/media/copy_writer.h"
#include "vision/media/folders.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

/// The file systems that are imitated, from the most able down.
enum class Disk { Ext4, Fat, Nfs };
Disk disk = Disk::Ext4;

std::set<std::string> namesIn(const Scratch& folder) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
        names.insert(entry.path().filename());
    return names;
}

void save(
    const Destination& file, const std::function<void()>& meanwhile = [] {}) {
    PendingFile pending(file);
    pending.write([](std::ostream& stream) { stream << "new"; });
    meanwhile();
    pending.commit();
}

} // namespace

// These replace the C library's, under names that don't clash with its fortified declarations.
int imitatedOpen(const char* path, int flags, ...) asm("open");
int imitatedRename(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) asm("renameat2");

int imitatedOpen(const char* path, int flags, ...) {
    const bool isNameless = (flags & O_TMPFILE) == O_TMPFILE;
    if (isNameless && disk != Disk::Ext4) {
        errno = EOPNOTSUPP;
        return -1;
    }
    va_list more;
    va_start(more, flags);
    const mode_t mode = isNameless || (flags & O_CREAT) != 0 ? va_arg(more, mode_t) : 0;
    va_end(more);
    return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

int imitatedRename(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) {
    if (flags != 0 && disk == Disk::Nfs) {
        errno = EINVAL;
        return -1;
    }
    return static_cast<int>(syscall(SYS_renameat2, fromFolder, from, toFolder, to, flags));
}

class ReplacingTest : public QObject {
    Q_OBJECT

    using Names = std::set<std::string>;

private Q_SLOTS:
    void cleanup() { disk = Disk::Ext4; }

    void aFileIsReplacedOnlyWithLeaveOnAnyDisk() {
        for (const Disk kind : {Disk::Ext4, Disk::Fat, Disk::Nfs}) {
            disk = kind;
            const Scratch folder;
            save(folder / "a", [&] { QCOMPARE(namesIn(folder).size(), kind == Disk::Ext4 ? 0U : 1U); });
            QCOMPARE(readFile(folder / "a"), "new");

            folder.write("a", "precious");
            MIEN_CONTAINS(errorOf([&] { const PendingFile early(folder / "a"); }), "--force");
            MIEN_CONTAINS(errorOf([&] { save(folder / "b", [&] { folder.write("b", "precious"); }); }),
                          "exists already");
            fs::create_symlink("away", folder / "c");
            MIEN_CONTAINS(errorOf([&] { save(folder / "c"); }), "exists already");
            QVERIFY(readFile(folder / "a") == "precious" && readFile(folder / "b") == "precious");
            QVERIFY(fs::is_symlink(folder / "c"));

            save({folder / "a", true}, [&] { QCOMPARE(readFile(folder / "a"), "precious"); });
            QCOMPARE(readFile(folder / "a"), "new");
            MIEN_CONTAINS(errorOf([&] { const PendingFile own({folder / "b", true}, {folder / "b"}); }), "the input");
            QVERIFY(namesIn(folder) == Names({"a", "b", "c"}));
        }
    }

    void everyWriterRefusesBeforeItsWork() {
        const Scratch folder;
        const fs::path photo = folder.write("a.png", "precious");
        const fs::path video = folder.write("a.mp4", "precious");
        SavedPlan plan;
        plan.subject = video;
        const std::vector<std::function<void()>> writers{
            [&] { const PhotoWriter writer(photo); },
            [&] { const VideoWriter writer(video); },
            [&] { const VideoWriter writer(video, "", VideoWriter::Purpose::Recording); },
            [&] {
                const CopyWriter writer(photo, {SourceKind::Photo, MIEN_TEST_DATA "/hopper.jpg"});
            },
            [&] {
                const CopyWriter writer(video, {SourceKind::Demo, "demo"});
            },
            [&] { writePlan(photo, plan); }};
        for (const std::function<void()>& writer : writers)
            MIEN_CONTAINS(errorOf(writer), "exists already");
        QVERIFY(readFile(photo) == "precious" && readFile(video) == "precious");
    }

    void whatAKilledRunLeftIsClearedAwayAndNothingElse() {
        const Scratch folder;
        const pid_t child = fork();
        if (child == 0) {
            const UnfinishedFile doomed(folder / "a");
            raise(SIGKILL);
        }
        waitpid(child, nullptr, 0);
        QCOMPARE(namesIn(folder).size(), 1U);
        folder.write("mien-unfinished-4294967295", "whole, but not yet renamed");

        const UnfinishedFile living(folder / "b");
        Names kept{"mien-unfinished-", "mien-unfinished-ideas", "mien-unfinished-a.jpeg", "my mien-unfinished-abcdef"};
        for (const std::string& name : kept)
            folder.write(name, "precious");
        folder.write("mien-unfinished-photos/a.jpg", "precious");
        fs::create_symlink("mien-unfinished-ideas", folder / "mien-unfinished-linked");
        kept.insert({"mien-unfinished-photos", "mien-unfinished-linked", living.path().filename(), "c"});
        save(folder / "c");
        QVERIFY(namesIn(folder) == kept);
    }

    void anUnfinishedFileIsNoPhotoOfItsFolder() {
        const Scratch folder;
        const std::string photo = readFile(MIEN_TEST_DATA "/hopper.jpg");
        folder.write("mien-unfinished-Ab3xYz", photo);
        const fs::path own = folder.write("mien-unfinished-photos/a", photo);
        QVERIFY(photosBelow(folder.path()).files == std::vector{own});
    }
};

QTEST_GUILESS_MAIN(ReplacingTest)
#include "replacing_test.moc"
