// What users have stored outlasts a change of the recognition models, and the change back.
#include "tests/support/indexes.h"
#include "vision/gallery/enrolment/sample_upgrade.h"
#include "vision/gallery/enrolment/samples.h"
#include "vision/watch/visits/stranger_book.h"

#include <ctime>

using namespace mien;
using namespace mien::test;

namespace {

/// MobileFaceNet, judged without the primary model.
const RecognitionModel& firstModel() {
    static const RecognitionModel model = [] {
        RecognitionModel first = mobileFaceModel;
        first.calibration.primaryShare = 0;
        return first;
    }();
    return model;
}

/// Its descriptors have MobileFaceNet's size, but are the opposite of that model's for every face.
const RecognitionModel& otherModel() {
    static const RecognitionModel model = [] {
        RecognitionModel other = firstModel();
        other.id = "other/1";
        other.embed = [](const Networks& networks, const cv::Mat& crop, Workspace& workspace) {
            std::vector<float> values = mobileFaceModel.embed(networks, crop, workspace);
            std::ranges::transform(values, values.begin(), std::negate());
            return values;
        };
        return other;
    }();
    return model;
}

/// A Mien that has the primary model and one more.
struct Build {
    explicit Build(const RecognitionModel& second) : models{&primaryModel, &second} {}

    Sample look(Who who, double scale, double degrees = 0) const {
        return sampleOf(analyzer.analyse(scene({{who, {320, 180}, scale, degrees}})).at(0), "test");
    }

    /// So that the primary model, which all builds share, can't make up for a descriptor that is missing or wrong.
    Descriptors bySecondAlone(const Sample& face) const { return {*findDescriptor(face.descriptors, *models[1])}; }

    std::array<const RecognitionModel*, 2> models;
    Analyzer analyzer{{.recognition = models}};
};

} // namespace

class RecognitionChangeTest : public QObject {
    Q_OBJECT

    const Build first_{firstModel()};
    const Build other_{otherModel()};

private Q_SLOTS:
    void peopleStrangersAndCorrectionsOutlastIt() {
        const Scratch scratch;
        const std::filesystem::path file = scratch / "g.db";
        {
            Gallery gallery(file, Access::Write, {first_.models});
            gallery.add(std::array{Enrolment{"Collins", {first_.look(Who::Collins, 1)}}});
            const PersonId collins = gallery.people.named("Collins").id;
            gallery.correct({collins, "", {first_.look(Who::Collins, 0.6, 12)}});
            gallery.correct({collins, "Twin", {first_.look(Who::Collins, 0.7, -14)}});
            gallery.setVisitDays(7);
            gallery.setStrangerDays(7);
            Sample stranger = first_.look(Who::Hopper, 1);
            stranger.id = 77;
            stranger.enrolled = std::time(nullptr);
            gallery.strangers.store(stranger);
        }
        for (const auto& [build, due] : {std::pair(&other_, 3), std::pair(&first_, 0), std::pair(&other_, 0)}) {
            GalleryWatcher watcher(file, build->models);
            QCOMPARE(watcher.refresh()->samplesToUpgrade, due);
            QCOMPARE(upgradeSamples(build->analyzer, watcher, INT_MAX), due);
            QCOMPARE(watcher.state()->samplesToUpgrade, 0);

            const Matcher& matcher = *watcher.state()->matcher;
            const auto marginAsCollins = [&](const Descriptors& face) {
                return matcher.compareWith("Collins", face, Strictness::Balanced).value().margin;
            };
            const Sample own = build->look(Who::Collins, 1);
            const Sample twin = build->look(Who::Collins, 0.7, -14);
            for (const Descriptors& face : {own.descriptors, build->bySecondAlone(own)})
                QCOMPARE(matcher.identify(face, Strictness::Balanced).value().name, "Collins");
            for (const Descriptors& face : {twin.descriptors, build->bySecondAlone(twin)}) {
                QCOMPARE(matcher.identify(face, Strictness::Balanced).value().name, "Twin");
                QVERIFY(marginAsCollins(face) < 0);
            }
            QVERIFY(marginAsCollins(build->look(Who::Collins, 0.6, 12).descriptors) < 0);

            StrangerBook strangers;
            strangers.adopt(Gallery(file, Access::Read, {build->models}).strangers.all());
            QCOMPARE(strangers.beginVisit({build->bySecondAlone(build->look(Who::Hopper, 0.8))}, {}, 0), 77);
        }
    }

    void aFoldersIndexOutlastsIt() {
        const Home home;
        Gallery(home.gallery, Access::Write).add(std::array{enrolmentOf(Who::Collins)});
        {
            PhotoIndex index(home.folder, home.file, first_.models);
            index.remember();
            scanFolder(index, first_.analyzer);
            const auto album = albumIn(index);
            const std::vector<std::size_t> group = groupsIn(album).at(0).faces;
            for (const std::size_t face : group)
                index.mark({{album->faces[face].id,
                             face == group[0] ? Mark{Mark::Kind::Ignored} : Mark{Mark::Kind::Together, 1}}});
        }
        for (const Build* build : {&other_, &first_, &other_}) {
            GalleryWatcher watcher(home.gallery, build->models);
            watcher.refresh();
            upgradeSamples(build->analyzer, watcher, INT_MAX);
            PhotoIndex index(home.folder, home.file, build->models);
            QCOMPARE(Album(index.photos()).faces.size(), 7U); // it opens before any scan
            writeShot(home.folder, {Who::Hopper}, 5);
            QCOMPARE(scanFolder(index, build->analyzer).analysed, 1U);

            const auto album = albumIn(index);
            QVERIFY(std::ranges::equal(album->models, build->models));
            QStringList groups;
            for (const FaceGroup& group : groupsIn(album, *watcher.state()))
                groups << QString("%1 %2")
                              .arg(group.isIgnored ? "ignored"
                                   : group.person  ? group.person->name.c_str()
                                                   : "unnamed")
                              .arg(group.faces.size());
            groups.sort();
            QCOMPARE(groups.join(", "), "Collins 3, ignored 1, unnamed 4");

            const Descriptors hopper = build->bySecondAlone(build->look(Who::Hopper, 1));
            const auto isHopper = [&](const AlbumFace& face) { return separation(face.descriptors(), hopper) < 1; };
            QCOMPARE(std::ranges::count_if(album->faces, isHopper), 4);
            std::filesystem::remove(home.folder / "Hopper5.jpg");
            scanFolder(index, build->analyzer);
        }
    }
};

QTEST_GUILESS_MAIN(RecognitionChangeTest)
#include "recognition_change_test.moc"
