#include "tests/support/fake_camera.h"
#include "tests/support/window.h"
#include "ui/common/painting.h"
#include "ui/watch/history/day_strips.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QDateEdit>

#include <opencv2/imgcodecs.hpp>

using namespace mien;
using namespace mien::test;

namespace {

void pick(Desk& desk, const QString& list, const QString& text) {
    auto& choice = desk.child<QComboBox>(list);
    choice.setCurrentIndex(choice.findText(text));
    Q_EMIT choice.activated(choice.currentIndex());
}

QImage pictureIn(const QListView& cards, int row) {
    return cards.model()->index(row, 0).data(RowDelegate::thumbnailRole).value<QImage>();
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

    const double yesterday_ = dayAround(dayAround(static_cast<double>(std::time(nullptr))).from - 1).from;

    /// Yesterday: Collins at 3:00, her print at 6:00, a stranger in the yard at 9:00. The day before: Hopper.
    void fill(Gallery& gallery) const {
        gallery.add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
        gallery.setVisitDays(30);
        gallery.setKeepsPictures(true);
        const auto visit = [&](std::int64_t id, std::optional<PersonId> person, double hour, const char* camera) {
            const double time = yesterday_ + 3600 * hour;
            return StoredVisit{.id = id,
                               .person = person,
                               .name = {},
                               .arrived = time,
                               .left = time + 60,
                               .camera = camera,
                               .isLive = id != 2};
        };
        const PersonId collins = gallery.people.named("Collins").id;
        gallery.visits.store(std::array{visit(1, collins, 3, "Door"), visit(2, collins, 6, "Door"),
                                        visit(3, {}, 9, "Yard"),
                                        visit(4, gallery.people.named("Hopper").id, -12, "Door")});
        std::vector<unsigned char> red;
        cv::imencode(".jpg", cv::Mat(64, 64, CV_8UC3, cv::Scalar(0, 0, 255)), red);
        gallery.pictures.store(1, red);
        gallery.uptimes.store({{yesterday_, yesterday_ + 12 * 3600}, 1, "Door"});
    }

    static QListView& openYesterday(Desk& desk) {
        desk.launch();
        desk.trigger("place-history");
        desk.child<QAction>("dayBefore").trigger();
        return desk.child<QListView>("cards");
    }

private Q_SLOTS:
    void init() { unplugAll(); }

    void cardsAreFilteredByDayPersonAndCameraAndShowTheirOwnPicture() {
        Desk desk;
        Gallery gallery(desk.galleryFile(), Access::Write);
        fill(gallery);
        QListView& cards = openYesterday(desk);
        const QAbstractItemModelTester tester(cards.model());
        MIEN_SOON(rowsOf(cards) == QStringList({"Unknown", "Collins", "Collins"}));
        MIEN_SOON(!pictureIn(cards, 1).isNull() || !pictureIn(cards, 2).isNull());
        QVERIFY(pictureIn(cards, 2).pixelColor(9, 9).red() > 240 && pictureIn(cards, 1).isNull());

        const auto& model = static_cast<const HistoryModel&>(*cards.model());
        MIEN_SOON(model.gapsOf("Door").size() == 1);
        QCOMPARE(model.gapsOf("Door")[0].from, yesterday_ + 12 * 3600);
        const QString csv = toQString(model.csv());
        QVERIFY(csv.startsWith("name,arrived,left,seconds,camera,stranger,print\n") && csv.contains(",Door,,1\n"));

        pick(desk, "historyCamera", "Yard");
        QCOMPARE(rowsOf(cards), QStringList{"Unknown"});
        pick(desk, "historyCamera", "All cameras");
        pick(desk, "historyWho", "Hopper");
        QVERIFY(rowsOf(cards).isEmpty());
        desk.child<QCheckBox>("allDays").click();
        MIEN_SOON(rowsOf(cards) == QStringList{"Hopper"});
        gallery.remove(gallery.people.named("Hopper").id);
        MIEN_SOON(rowsOf(cards) == QStringList({"Unknown", "Collins", "Collins"}));
    }

    void aClickOnTheStripSelectsAVisitWhichIsCorrectedInPlace() {
        Desk desk;
        Gallery gallery(desk.galleryFile(), Access::Write);
        fill(gallery);
        QListView& cards = openYesterday(desk);
        auto& strips = *desk.window->findChild<DayStrips*>();
        MIEN_SOON(rowsOf(cards).size() == 3 && strips.isVisible() && strips.width() > 500);
        const int line = strips.fontMetrics().height();
        QTest::mouseClick(&strips, Qt::LeftButton, {}, {8 * line + (strips.width() - 9 * line) / 4, 3 * line / 2});
        auto& overrule = desk.child<QAction>("overruleCard");
        QCOMPARE(overrule.text(), "It Was a Person");
        overrule.trigger();
        MIEN_SOON(overrule.text() == "It Was a Print" && overrule.isEnabled() && desk.window->gallery().canUndo());
        QVERIFY(std::ranges::none_of(gallery.visits.during(), &StoredVisit::isPrint));
        desk.window->gallery().undo();
        MIEN_SOON(overrule.text() == "It Was a Person");
        desk.child<QAction>("disownCard").trigger();
        MIEN_SOON(rowsOf(cards) == QStringList({"Unknown", "Unknown", "Collins"}));
    }

    void visitsBeyondThoseThatTheWindowListsAreStillFound() {
        Desk desk;
        Gallery gallery(desk.galleryFile(), Access::Write);
        fill(gallery);
        std::vector<StoredVisit> later(20'002, {.person = {}, .name = {}, .camera = "Street"});
        for (std::int64_t id = 100; StoredVisit & visit : later) {
            visit.id = ++id;
            visit.arrived = visit.left = yesterday_ + 10 * 3600 + static_cast<double>(id);
        }
        gallery.visits.store(later);
        QListView& cards = openYesterday(desk);
        MIEN_SOON(cards.model()->rowCount() == 20'005);
        pick(desk, "historyWho", "Prints and screens");
        QCOMPARE(rowsOf(cards), QStringList{"Collins"});
    }

    void aPortraitThatIsHeldUpIsMarkedEverywhere() {
        if (noticeOfBasicBuild())
            QSKIP("A basic build can't tell.");
        plugIn(0, {.picture = [](int) { return scene({{Who::Collins, {300, 180}}}); }});
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins)});
        desk.launch();
        const auto countMarked = [&] {
            return std::ranges::count_if(desk.window->findChildren<QListView*>(), [](const QListView* list) {
                return list->model() && list->model()
                                            ->index(0, 0)
                                            .data(Qt::AccessibleDescriptionRole)
                                            .toString()
                                            .contains("print or screen");
            });
        };
        MIEN_SOON(countMarked() == 2); // the faces and the visits
        QCOMPARE(colourOf(desk.faces().at(0), desk.frame()->style), printColour);
    }

    void aVisitAppearsAsItHappensWithItsPictureAndNothingOnDisk() {
        plugIn(0, {.picture = [](int) { return scene({{Who::Collins, {300, 180}}}); }});
        Desk desk;
        desk.launch();
        desk.trigger("place-history");
        auto& cards = desk.child<QListView>("cards");
        MIEN_SOON(rowsOf(cards) == QStringList{"Stranger 1"});
        QVERIFY(!pictureIn(cards, 0).isNull() && !std::filesystem::exists(desk.galleryFile()));
    }
};

QTEST_MAIN(HistoryTest)
#include "history_test.moc"
