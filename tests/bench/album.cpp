// A folder of 100,000 made-up faces: grouping, searching, the views, and scanning again.
// usage: album_bench [FACES]      It needs a display, or QT_QPA_PLATFORM=offscreen.
#include "tests/bench/measure.h"
#include "tests/support/albums.h"
#include "tests/support/window.h"
#include "ui/photos/photos_page.h"
#include "vision/library/clustering.h"

#include <QApplication>
#include <QScrollBar>
#include <QSignalSpy>

#include <malloc.h>

using namespace mien;
using namespace mien::test;

namespace {

/// Since the last call.
long peakMegabytes() {
    const std::string status = readFile("/proc/self/status");
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;
    return std::stol(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1'000'000;
}

/// As in a family's photos: a few people with thousands of faces, and a third who are seen once.
unsigned personOf(unsigned face) {
    cv::RNG random(std::mt19937_64{face}());
    return random.uniform(0, 3) == 0 ? 10'000 + face
                                     : static_cast<unsigned>(std::pow(3000.0, random.uniform(0.0, 1.0)));
}

void fill(PhotoIndex& index, unsigned faces, const std::vector<unsigned char>& thumbnail) {
    std::vector<PhotoIndex::Entry> entries;
    for (unsigned face = 0; face < faces; ++face) {
        const IndexedPhoto photo = madeUpPhoto(face, {viewOf(personOf(face), face)});
        entries.push_back({photo.photo.files[0], "", std::to_string(face), photo, {thumbnail}});
        entries.back().notes.taken = std::to_string(2000 + face / 5000) + "-01-01T00:00:00";
        if (entries.size() == 1000 || face + 1 == faces)
            index.store(std::exchange(entries, {}));
    }
}

void measureGrouping(PhotoIndex& index) {
    std::shared_ptr<Album> album;
    std::vector<FaceGroup> groups;
    const double loading = millisecondsFor([&] { album = std::make_shared<Album>(index.photos()); });
    const double grouping = millisecondsFor([&] {
        cluster(*album);
        index.storeClusters(*album);
        groups = Grouper(album, std::make_shared<GalleryState>(), Strictness::Balanced).groups();
    });
    std::set<unsigned> people;
    for (unsigned face = 0; face < album->faces.size(); ++face)
        people.insert(personOf(face));
    std::size_t found = 0;
    const double searching =
        millisecondsFor([&] { found = facesLike(viewOf(1, 1 << 20), *album, groups, Strictness::Balanced).size(); });
    std::printf("%zu faces of %zu people: loaded in %.1f s, %zu groups in %.1f s, at most %ld MB; a search finds %zu "
                "in %.0f ms\n",
                album->faces.size(), people.size(), loading / 1000, groups.size(), grouping / 1000, peakMegabytes(),
                found, searching);
}

void measureViews(Desk& desk, const std::filesystem::path& folder) {
    peakMegabytes();
    desk.launch(folder);
    auto& groups = desk.child<QListView>("Groups");
    auto& tiles = desk.child<QListView>("Faces and photos");
    const auto waitForGroups = [&](int unlike) {
        return millisecondsFor(
            [&] { static_cast<void>(QTest::qWaitFor([&] { return groups.model()->rowCount() != unlike; }, 600'000)); });
    };
    const double opening = waitForGroups(0);
    QTest::qWait(5000);
    const double choosing = millisecondsFor([&] {
        groups.setCurrentIndex(groups.model()->index(groups.model()->rowCount() - 1, 0));
        tiles.repaint();
    });
    std::vector<double> scrolls(200);
    for (double& time : scrolls) {
        time = millisecondsFor([&] {
            tiles.verticalScrollBar()->triggerAction(QScrollBar::SliderPageStepAdd);
            tiles.viewport()->repaint();
            QCoreApplication::processEvents();
        });
        QTest::qWait(30);
    }
    std::printf(
        "the window opens it in %.1f s, shows %d faces in %.0f ms, and scrolls a page in %.1f ms (95%%: %.1f)\n",
        opening / 1000, tiles.model()->rowCount(), choosing, percentile(scrolls, 0.5), percentile(scrolls, 0.95));
    groups.setCurrentIndex(groups.model()->index(0, 0));
    tiles.setCurrentIndex(tiles.model()->index(0, 0));
    desk.trigger("takeOut");
    std::printf("taking a face out shows after %.0f ms\n", waitForGroups(groups.model()->rowCount()));
    const auto time = [&](const char* what, const std::function<void()>& act) {
        QTest::qWait(3000);
        QSignalSpy shown(tiles.model(), &QAbstractItemModel::modelReset);
        std::printf("%s shows after %.0f ms\n", what, millisecondsFor([&] {
                        act();
                        if (shown.isEmpty() && !shown.wait(10'000))
                            throw std::runtime_error("nothing was shown");
                    }));
    };
    tiles.setCurrentIndex(tiles.model()->index(1, 0));
    time("ignoring a face", [&] { desk.trigger("ignoreGroup"); });
    groups.setCurrentIndex(groups.model()->index(1, 0));
    tiles.setCurrentIndex(tiles.model()->index(1, 0));
    time("naming a face", [&] {
        desk.trigger("nameGroup");
        QTest::keyClicks(&desk.child<QLineEdit>("Name of the group"), "A");
        QTest::keyClick(&desk.child<QLineEdit>("Name of the group"), Qt::Key_Return);
    });
    time("a change of the gallery", [&] {
        Gallery(desk.galleryFile(), Access::Write).add(std::array{Enrolment{"B", {{viewOf(2, 1 << 20)}}}});
        desk.window->gallery().watcher().refresh();
    });
    groups.selectionModel()->select(groups.model()->index(2, 0), QItemSelectionModel::Select);
    time("a search for two people together", [&] { desk.child<QAction>("together").trigger(); });
    time("a search by date", [&] { desk.child<QAbstractButton>("byDate").click(); });
    time("a search by name", [&] { desk.child<QLineEdit>("Search the groups").setText("A"); });
    std::printf("the window took at most %ld MB\n", peakMegabytes());
}

/// Returns a face's thumbnail.
std::vector<unsigned char> measureRescan(const Scratch& scratch) {
    const std::filesystem::path photo = writeShot(scratch.path(), {Who::Hopper}, 1);
    for (int copy = 0; copy < 10'000; ++copy) {
        const std::filesystem::path folder = scratch / "many" / std::to_string(copy / 100);
        std::filesystem::create_directories(folder);
        std::filesystem::create_hard_link(photo, folder / (std::to_string(copy) + ".jpg"));
    }
    PhotoIndex index(scratch / "many", scratch / "many.index");
    index.remember();
    scanFolder(index, analyzer());
    std::printf("10,000 unchanged photos are scanned in %.0f ms\n",
                millisecondsFor([&] { scanFolder(index, analyzer()); }));
    return index.thumbnailOf(index.photos().at(0).faces.at(0).id);
}

} // namespace

int main(int count, char** arguments) {
    const QApplication application(count, arguments);
    cv::setNumThreads(0);
    Desk desk;
    const std::filesystem::path folder = desk.home / "empty";
    std::filesystem::create_directory(folder);
    {
        PhotoIndex index(folder, indexFileOf(folder, desk.galleryFile()));
        fill(index, count > 1 ? std::stoi(arguments[1]) : 100'000, measureRescan(desk.home));
        measureGrouping(index);
        index.remember();
    }
    std::printf("the index takes %ju MB on disk\n",
                std::filesystem::file_size(indexFileOf(folder, desk.galleryFile())) / 1'000'000);
    Gallery(desk.galleryFile(), Access::Write).add(std::array{Enrolment{"A", {{viewOf(1, 1 << 20)}}}});
    measureViews(desk, folder);
}
