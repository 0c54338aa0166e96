// The History page on a year of 200 people who are seen four times a day, each time with a picture: how long the window
// is ever kept from its events while it opens and scrolls.
// It needs a display, or QT_QPA_PLATFORM=offscreen, and 2 GB of disk.
#include "tests/bench/measure.h"
#include "tests/support/window.h"

#include <QCheckBox>
#include <QScrollBar>
#include <QThread>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

constexpr int people = 200;
constexpr int visitsEach = 4 * 365;

void fill(Gallery& gallery) {
    for (int i = 0; i < people; ++i)
        gallery.add(std::array{madeUp("Person " + std::to_string(i), i)});
    gallery.setVisitDays(366);
    gallery.setKeepsPictures(true);
    cv::Mat small;
    cv::resize(portrait(Who::Collins), small, {160, 160}, 0, 0, cv::INTER_AREA);
    std::vector<unsigned char> jpeg;
    cv::imencode(".jpg", small, jpeg, {cv::IMWRITE_JPEG_QUALITY, 70});
    const std::vector<Person> all = gallery.people.all();
    const auto now = static_cast<double>(std::time(nullptr));
    std::vector<StoredVisit> visits;
    for (int left = people * visitsEach; left > 0; --left) {
        const double arrived = now - 86400.0 * left / (4 * people);
        visits.push_back(
            {1'000'000 - left, all[left % people].id, {}, arrived, arrived + 20, left % 3 == 0 ? "Yard" : "Door"});
    }
    gallery.connection().writing([&] {
        gallery.visits.store(visits);
        for (const StoredVisit& visit : visits)
            gallery.pictures.store(visit.id, jpeg);
    });
}

} // namespace

int main(int count, char** arguments) {
    const QApplication application(count, arguments);
    Desk desk;
    {
        Gallery gallery(desk.galleryFile(), Access::Write);
        fill(gallery);
    }
    desk.launch(writePhoto(desk.home / "a.jpg", scene({})));
    auto& cards = desk.child<QListView>("cards");
    const auto measure = [&](const char* what, const std::function<void()>& begin,
                             const std::function<bool()>& isDone) {
        double longest = 0;
        const double total = millisecondsFor([&] {
            longest = millisecondsFor(begin);
            for (bool done = false; !done; QThread::msleep(1))
                longest = std::max(longest, millisecondsFor([&] {
                                       done = isDone();
                                       QApplication::processEvents();
                                   }));
        });
        std::printf("%s: %.0f ms in all, and the longest pause %.0f ms\n", what, total, longest);
    };
    const auto showsPicture = [&] {
        return !cards.indexAt({20, 20}).data(RowDelegate::thumbnailRole).value<QImage>().isNull();
    };
    measure(
        "Starting", [] {}, [&] { return desk.child<QListView>("Visits").model()->rowCount() > 0 && desk.frame(); });
    measure(
        "Opening today", [&] { desk.trigger("place-history"); }, showsPicture);
    measure(
        "Opening the year", [&] { desk.child<QCheckBox>("allDays").click(); },
        [&] { return cards.model()->rowCount() == people * visitsEach && showsPicture(); });
    int page = 0;
    measure(
        "Scrolling to 100 places", [] {},
        [&] {
            if (showsPicture())
                cards.verticalScrollBar()->setValue(cards.verticalScrollBar()->maximum() / 100 * ++page);
            return page == 100;
        });
    const auto store = [&](Gallery& file) { file.visits.store(std::array{StoredVisit{1, {}, {}, 2e9, 2e9}}); };
    bool isStored = false;
    measure(
        "Storing a visit", [&] { desk.window->gallery().use(Access::Amend, &cards, store, [&] { isStored = true; }); },
        [&] { return isStored; });
    std::printf("%.0f MB in memory, %.0f MB on disk\n", residentMegabytes(),
                static_cast<double>(std::filesystem::file_size(desk.galleryFile())) / 1e6);
}
