#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/hiding/blur_file.h"
#include "vision/hiding/plan_file.h"
#include "vision/media/photos/photo_writer.h"

#include <QProcess>
#include <QtEndian>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

const cv::Size sphereSize(960, 480);

/// Turns the picture round its vertical axis.
cv::Mat rolled(const cv::Mat& pixels, int shift) {
    cv::Mat twice;
    cv::hconcat(pixels, pixels, twice);
    return twice.colRange(shift, shift + pixels.cols).clone();
}

/// A scene, turned so that its middle is the seam.
cv::Mat acrossTheSeam(const Placed& placed) {
    return rolled(scene({placed}, sphereSize), sphereSize.width / 2);
}

bool hides(const cv::Mat& copy, const Placed& placed) {
    return isHidden(rolled(copy, sphereSize.width / 2), scene({placed}, sphereSize), placed);
}

/// Adds Google's first kind of tags to the track of an MP4 whose index comes last.
fs::path taggedAsSphere(const Scratch& scratch, const fs::path& flat) {
    std::string bytes = readFile(flat);
    const std::string body =
        QByteArray::fromHex("75756964ffcc8263f8554a938814587a02521fdd").toStdString() +
        "<rdf:SphericalVideo><GSpherical:Spherical>true</GSpherical:Spherical>"
        "<GSpherical:Stitched>true</GSpherical:Stitched>"
        "<GSpherical:StitchingSoftware>none</GSpherical:StitchingSoftware>"
        "<GSpherical:ProjectionType>equirectangular</GSpherical:ProjectionType></rdf:SphericalVideo>";
    const std::size_t index = bytes.rfind("moov") - 4;
    const std::size_t track = bytes.find("trak", index) - 4;
    const std::size_t end = track + qFromBigEndian<quint32>(&bytes[track]);
    bytes.insert(end, std::string(4, 0) + body);
    for (const std::size_t box : {index, track, end})
        qToBigEndian<quint32>(qFromBigEndian<quint32>(&bytes[box]) + body.size() + 4, &bytes[box]);
    return scratch.write("round.mp4", bytes);
}

QString probed(const fs::path& file, const QString& entries) {
    QProcess probe;
    probe.start("ffprobe", {"-v", "error", "-show_entries", entries, "-of", "csv=p=0", toQString(file)});
    probe.waitForFinished();
    return probe.readAllStandardOutput().simplified();
}

} // namespace

class PanoramasTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void aPhotoStaysASphereAndLosesTheFaceOnItsSeam() {
        const Panorama sphere{{{"ProjectionType", "equirectangular"},
                               {"FullPanoWidthPixels", "960"},
                               {"CroppedAreaImageWidthPixels", "960"}}};
        Panorama telling = sphere;
        telling.tags.insert({{"PoseHeadingDegrees", "123.25"}, {"FirstPhotoDate", "2020-02-02T10:00:00Z"}});
        for (int offset = -40; const char* kind : {".jpg", ".png", ".webp", ".tiff"}) {
            const Placed placed{Who::Collins, cv::Point2d(480 + (offset += 20), 260)};
            const fs::path input = scratch_ / (std::string("sphere") + kind);
            const fs::path output = scratch_ / (std::string("copy") + kind);
            PhotoWriter(input).write(acrossTheSeam(placed), {.quality = 95, .panorama = telling});
            QVERIFY(readFile(input).find("123.25") != std::string::npos);
            const BlurResult result = blurFile(analyzer(), {input, output});
            QVERIFY(result.warnings.empty() && hides(readPhoto(output), placed));
            QCOMPARE(result.plan.count(false), 1);
            QVERIFY(Panorama::of(output).value().tags == sphere.tags);
            QVERIFY(readFile(output).find("123.25") == std::string::npos &&
                    readFile(output).find("2020-") == std::string::npos);
        }
        MIEN_CONTAINS(blurFile(analyzer(), {scratch_ / "sphere.jpg", scratch_ / "flat.bmp"}).warnings.at(0).what(),
                      "360°");
    }

    void onlyAWholeTurnWrapsAround() {
        const cv::Mat pixels = acrossTheSeam({Who::Collins, {560, 260}});
        const Panorama part{{{"ProjectionType", "equirectangular"},
                             {"FullPanoWidthPixels", "2000"},
                             {"CroppedAreaImageWidthPixels", "960"}}};
        PhotoWriter(scratch_ / "part.jpg").write(pixels, {.panorama = part});
        QVERIFY(!blurFile(analyzer(), {scratch_ / "part.jpg", scratch_ / "part-copy.jpg"}).plan.wrapsAround);
        QVERIFY(Panorama::of(scratch_ / "part-copy.jpg").value().tags == part.tags);
        QVERIFY(!findCovers(analyzer(), {writePhoto(scratch_ / "plain.jpg", pixels), {}}).plan.wrapsAround);
    }

    void aVideoStaysASphereAndHidesAFaceThatCrossesItsSeam() {
        const auto placed = [](int frame) { return Placed{Who::Collins, cv::Point2d(390 + 6 * frame, 260), 0.6}; };
        VideoWriter writer(scratch_ / "flat.mp4");
        for (int frame = 0; frame < 30; ++frame)
            writer.write(acrossTheSeam(placed(frame)), frame / 30.0);
        writer.finish();
        const fs::path input =
            taggedAsSphere(scratch_, convertVideo(scratch_ / "flat.mp4", {"-c", "copy"}, scratch_ / "last.mp4"));
        writePlan(scratch_ / "round.mienplan", {findCovers(analyzer(), {input, {}}).plan, input});
        for (const std::string kind : {"mp4", "mkv", "mov"}) {
            const fs::path output = scratch_ / ("round-copy." + kind);
            CopyWriter copy(output, {SourceKind::Video, input});
            const std::vector<Error> warnings = renderCovers(readPlan(scratch_ / "round.mienplan").plan, input, copy);
            if (kind == "mov")
                MIEN_CONTAINS(warnings.at(0).what(), "360°");
            else
                QVERIFY(warnings.empty() && probed(output, "stream_side_data=projection").contains("equirectangular"));
            for (int frame = 0; const Frame& copied : readAll(output))
                QVERIFY(hides(copied.pixels, placed(frame++)));
        }
    }

    void chaptersAreKeptInEveryContainer() {
        const fs::path notes = scratch_.write("chapters.txt", ";FFMETADATA1\ntitle=secret\n"
                                                              "[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=2\ntitle=Zoë\n"
                                                              "[CHAPTER]\nTIMEBASE=1/10\nSTART=2\nEND=5\ntitle=Cake\n");
        const fs::path clip = writeVideo(scratch_ / "clip.mp4", sideBySide, 15);
        for (const std::string from : {"mp4", "mkv"}) {
            const fs::path input =
                convertVideo(clip, {"-i", notes, "-map_metadata", "1", "-c", "copy"}, scratch_ / ("chaptered." + from));
            const CoverPlan plan = findCovers(analyzer(), {input, {}}).plan;
            for (const std::string to : {".mp4", ".mov", ".mkv", ".webm"}) {
                CopyWriter copy(scratch_ / (from + to), {SourceKind::Video, input});
                QVERIFY(renderCovers(plan, input, copy).empty());
                QCOMPARE(probed(scratch_ / (from + to), "chapter=start_time:chapter_tags=title"),
                         "0.000000,Zoë 0.200000,Cake");
                QCOMPARE(readFile(scratch_ / (from + to)).find("secret"), std::string::npos);
            }
        }
    }
};

QTEST_GUILESS_MAIN(PanoramasTest)
#include "panoramas_test.moc"
