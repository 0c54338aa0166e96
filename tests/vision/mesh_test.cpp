#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/analysis/movements.h"
#include "vision/faces/pose.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

const AnalysisSettings withMesh{.analyses = Analyses::all()};

cv::Point2f flatVertex(const Face& face, int vertex) {
    return {face.mesh.value().points.at(vertex).x, face.mesh.value().points.at(vertex).y};
}

std::vector<Face> firstFacesIn(const std::function<cv::Mat(int)>& picture, int frames,
                               const AnalysisSettings& settings) {
    std::vector<Face> faces;
    Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll,
                      [&](const FrameResult& result) { faces.push_back(result.faces.at(0)); });
    for (int frame = 0; frame < frames; ++frame)
        pipeline.submit({picture(frame), frame / 30.0}, settings);
    pipeline.drain();
    return faces;
}

cv::Mat withSensorNoise(const cv::Mat& pixels, int seed) {
    cv::Mat noise(pixels.size(), CV_16SC3);
    cv::RNG(seed + 1).fill(noise, cv::RNG::NORMAL, 0, 5);
    cv::Mat noisy;
    cv::add(pixels, noise, noisy, {}, CV_8U);
    return noisy;
}

} // namespace

class MeshTest : public QObject {
    Q_OBJECT

    const Placed collins_{Who::Collins, {320, 200}, 1};

private Q_SLOTS:
    void init() {
        const QByteArray name = QTest::currentTestFunction();
        if (noticeOfBasicBuild() && !name.startsWith("withoutTheMesh"))
            QSKIP("A basic build has no trained weights for the mesh.");
    }

    void theMeshLiesOnTheFaceHoweverItIsTurned() {
        for (const double degrees : {0, 25, 90}) {
            const Face face =
                analyzer().analyse(scene({{Who::Collins, {320, 240}, 1, degrees}}, {640, 480}), withMesh).at(0);
            QCOMPARE(face.mesh.value().points.size(), 478U);
            for (const auto& [vertex, point] : {std::pair(33, 36), {263, 45}, {4, 30}, {61, 48}, {291, 54}, {152, 8}})
                MIEN_AT_MOST(cv::norm(flatVertex(face, vertex) - face.landmarks.value()[point]) /
                                 face.detection.box.width,
                             0.07);
            MIEN_AT_MOST(std::abs(face.bestPose().roll - face.pose.roll), 4);
            MIEN_AT_MOST(std::abs(face.bestPose().yaw - face.pose.yaw), 8);
            QVERIFY(face.mesh.value().points[4].z < face.mesh.value().points[234].z); // the nose is nearer than the ear
            QVERIFY(smile.valueIn(face.movements) > 0.7F);
        }
        QVERIFY(smile.valueIn(analyzer().analyse(portrait(Who::Hopper), withMesh).at(0).movements) < 0.3F);
    }

    void theMeshsPoseFollowsTheHeadAndIgnoresTheMouth() {
        const std::vector<cv::Point3f> points =
            analyzer().analyse(portrait(Who::Hopper), withMesh).at(0).mesh.value().points;
        const Pose before = estimatePose(points);
        const auto changed = [&](const auto& change) {
            std::vector<cv::Point3f> moved = points;
            std::ranges::transform(moved, moved.begin(), change);
            return estimatePose(moved);
        };
        const float cosine = std::cos(0.35F); // 20 degrees
        const float sine = std::sin(0.35F);
        const Pose right = changed(
            [&](cv::Point3f p) { return cv::Point3f(cosine * p.x - sine * p.z, p.y, sine * p.x + cosine * p.z); });
        const Pose up = changed(
            [&](cv::Point3f p) { return cv::Point3f(p.x, cosine * p.y + sine * p.z, cosine * p.z - sine * p.y); });
        const Pose gaping =
            changed([&](cv::Point3f p) { return p.y > points[0].y - 1 ? p + cv::Point3f(0, 30, 0) : p; });
        MIEN_AT_MOST(std::abs(right.yaw - before.yaw - 20), 1.5);
        MIEN_AT_MOST(std::abs(up.pitch - before.pitch - 20), 1.5);
        MIEN_AT_MOST(std::abs(gaping.pitch - before.pitch), 0.01);
    }

    void itIsSteadyOnAStillFace() {
        const auto picture = [still = scene({collins_})](int frame) { return withSensorNoise(still, frame); };
        const std::vector<Face> tracked = firstFacesIn(picture, 30, withMesh);
        std::array<double, 2> shaking{};
        std::array<double, 2> flicker{};
        Face last = analyzer().analyse(picture(10), withMesh).at(0);
        for (int frame = 11; frame < 30; ++frame) {
            const Face alone = analyzer().analyse(picture(frame), withMesh).at(0);
            for (int i = 0; const auto& [now, before] :
                            {std::tie(tracked[frame], tracked[frame - 1]), std::tie(alone, std::as_const(last))}) {
                shaking.at(i) += cv::norm(now.mesh.value().points, before.mesh.value().points);
                flicker.at(i++) += cv::norm(now.movements, before.movements);
            }
            last = alone;
        }
        MIEN_AT_MOST(shaking[0] / shaking[1], 0.4);
        MIEN_AT_MOST(flicker[0] / flicker[1], 0.5);
    }

    void itDoesNotLagAMovingFace() {
        for (const float speed : {0.5F, 3.0F, 12.0F}) {
            const auto shift = [=](int frame) {
                return cv::Point2f(speed * static_cast<float>(std::max(frame - 8, 0)), 0);
            };
            const std::vector<Face> faces = firstFacesIn(
                [&](int frame) {
                    return scene({{Who::Collins, cv::Point2f(200, 200) + shift(frame), 1}});
                },
                24, withMesh);
            for (int frame = 9; frame < 24; ++frame)
                MIEN_AT_MOST(cv::norm(flatVertex(faces[frame], 4) - flatVertex(faces[8], 4) - shift(frame)) /
                                 faces[8].detection.box.width,
                             0.02);
        }
    }

    void aBlinkOfOneFrameShowsAtOnceAndIsCounted() {
        const cv::Mat open = scene({collins_});
        const cv::Mat shut = withEyesShut(open);
        const std::vector<Face> faces =
            firstFacesIn([&](int frame) { return frame == 15 ? shut : open; }, 25, withMesh);
        const PlainMovement eyesShut{"", "", "eyeBlinkLeft", "eyeBlinkRight"};
        const float whenShut = eyesShut.valueIn(analyzer().analyse(shut, withMesh).at(0).movements);
        QVERIFY(whenShut > eyesShut.valueIn(faces[14].movements) + 0.2F);
        MIEN_AT_MOST(std::abs(eyesShut.valueIn(faces[15].movements) - whenShut), 0.1);
        QCOMPARE(faces[14].eyes.value().blinks, 0);
        QCOMPARE(faces.back().eyes.value().blinks, 1);
    }

    void noTrackOrNameDependsOnIt() {
        AnalysisSettings settings{.matcher = matcherOf({Who::Collins})};
        const std::vector<FrameResult> without = analyseScript(crossing, 90, settings);
        settings.analyses = Analyses::all();
        const std::vector<FrameResult> with = analyseScript(crossing, 90, settings);
        for (std::size_t frame = 0; frame < with.size(); ++frame)
            QVERIFY(std::ranges::equal(with[frame].faces, without[frame].faces, [](const Face& a, const Face& b) {
                return a.track == b.track && a.identity.has_value() == b.identity.has_value();
            }));
    }

    void withoutTheMeshThePoseIgnoresMouthBrowsAndLids() {
        const Landmarks plain = analyzer().analyse(portrait(Who::Hopper)).at(0).landmarks.value();
        Landmarks grimace = plain;
        for (const auto& [first, last] : {std::pair(3, 13), {17, 26}, {31, 35}, {37, 38}, {43, 44}, {48, 67}})
            for (int i = first; i <= last; ++i)
                grimace[i].y -= 6;
        QCOMPARE(estimatePose(grimace).pitch, estimatePose(plain).pitch);
    }

    void withoutTheMeshThereAreStillEyes() {
        const Face face = analyzer().analyse(portrait(Who::Hopper), withMesh).at(0);
        QCOMPARE(face.mesh.has_value(), !noticeOfBasicBuild());
        QVERIFY(face.eyes && face.eyes->areOpen);
    }
};

QTEST_GUILESS_MAIN(MeshTest)
#include "mesh_test.moc"
