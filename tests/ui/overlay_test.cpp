#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "ui/common/text.h"
#include "ui/playback/labels.h"

#include <QFont>

using namespace mien;
using namespace mien::test;

namespace {

Face labelledFace(const cv::Rect2f& box, const std::string& name = "Ada") {
    Face face;
    face.detection.box = box;
    face.identity = {1, name};
    face.ageGender = {36.4F, 0.9F};
    face.expressions = {0.1F, 0.9F};
    return face;
}

cv::Rect placeOfLabel(const Face& face, const OverlayStyle& chosen) {
    QFont font;
    font.setPixelSize(12);
    const QRect place = layOutLabels({face}, {640, 360}, {0, 0, 640, 360}, chosen, font).at(0).place.toRect();
    return {place.x() + 4, place.y() + 1, place.width() - 8, place.height() - 2};
}

} // namespace

class OverlayTest : public QObject {
    Q_OBJECT

    const OverlayStyle style_{.fields = withClasses({"neutral", "happy"})};

private Q_SLOTS:
    void estimatesAreWordedAsSuch() {
        const Label label =
            layOutLabels({labelledFace({200, 60, 120, 150})}, {640, 360}, {0, 0, 640, 360}, style_, {}).at(0);
        QCOMPARE(label.title, "Ada");
        QCOMPARE(label.lines, QStringList({"aged 27–46, probably female", "looks happy"}));
        Face unsure;
        unsure.ageGender = {50, 0.55F};
        QCOMPARE(Text::of(unsure, style_.fields, Analysis::AgeGender), "aged 40–60");
        unsure.ageGender = {1, 0.75F};
        unsure.expressions = {0.3F, 0.7F};
        QCOMPARE(Text::of(unsure, style_.fields, Analysis::AgeGender), "aged 0–4");
        QCOMPARE(Text::of(unsure, style_.fields, Analysis::Expression), "");
    }

    void labelsStayInsideThePicture() {
        cv::RNG random(1);
        const QRectF view(40, 30, 480, 270);
        for (int round = 0; round < 300; ++round) {
            const float size = random.uniform(15.F, 500.F);
            const cv::Rect2f box(random.uniform(-size / 2, 640.F), random.uniform(-size / 2, 360.F), size, size);
            OverlayStyle either = style_;
            either.mirrored = round % 2 == 0;
            const Face face = labelledFace(box, std::string(random.uniform(1, 200), 'W'));
            QVERIFY(view.adjusted(-0.01, -0.01, 0.01, 0.01)
                        .contains(layOutLabels({face}, {640, 360}, view, either, {}).at(0).place));
        }
    }

    void inACrowdEveryFaceHasItsNumberAndOnlyTheChosenOneItsDetails() {
        cv::RNG random(2);
        std::vector<Face> faces;
        for (int i = 0; i < 24; ++i) {
            const cv::Point corner(20 + i % 8 * 76 + random.uniform(0, 20), 30 + i / 8 * 100 + random.uniform(0, 20));
            faces.push_back(labelledFace(cv::Rect(corner, cv::Size(28, 34))));
            faces.back().identity.reset();
        }
        const QRectF view(0, 0, 640, 360);
        const std::vector<Label> plain = layOutLabels(faces, {640, 360}, view, style_, {});
        const std::vector<Label> pointed = layOutLabels(faces, {640, 360}, view, style_, {}, {.hovered = 9});
        for (std::size_t i = 0; i < faces.size(); ++i) {
            QCOMPARE(plain[i].number, static_cast<int>(i) + 1);
            QVERIFY(plain[i].lines.isEmpty() && plain[i].place.intersects(plain[i].box.adjusted(-10, -10, 10, 10)));
            for (const Label& other : plain)
                QVERIFY(!plain[i].place.intersects(other.box) &&
                        (&other == &plain[i] || !plain[i].place.intersects(other.place)));
            QCOMPARE(pointed[i].lines.size(), i == 9 ? 2 : 0);
            QVERIFY(i == 9 || pointed[i].place == plain[i].place);
        }
    }

    void labelsAreReadableOnAnyBackground() {
        const Face face = labelledFace({200, 60, 120, 150});
        for (const int shade : {0, 128, 255}) {
            const cv::Mat label = withOverlay(cv::Mat(360, 640, CV_8UC3, cv::Scalar::all(shade)), {face},
                                              style_)(placeOfLabel(face, style_));
            QVERIFY(cv::mean(label)[1] < 110);
            QVERIFY(cv::norm(label, cv::NORM_INF) > 230);
        }
    }

    void mirroringMovesTheLabelButNotItsText() {
        const cv::Mat grey(360, 640, CV_8UC3, cv::Scalar::all(90));
        OverlayStyle mirrored = style_;
        mirrored.mirrored = true;
        const Face left = labelledFace({100, 60, 120, 150});
        const Face right = labelledFace({420, 60, 120, 150});
        QCOMPARE(placeOfLabel(left, mirrored), placeOfLabel(right, style_));
        MIEN_AT_MOST(difference(withOverlay(grey, {left}, mirrored), withOverlay(grey, {right}, style_)), 0.001);
    }

    void withEveryLayerOffNothingIsDrawn() {
        const cv::Mat pixels = portrait(Who::Collins);
        const std::vector<Face> faces = analyzer().analyse(pixels, {.analyses = Analyses::all()});
        OverlayStyle bare{{false, false, false, false, false, false, false}, analyzer().fields(), true};
        QCOMPARE(difference(withOverlay(pixels, faces, bare), pixels), 0);
        for (bool Layers::*layer : {&Layers::boxes, &Layers::landmarks, &Layers::pose, &Layers::names,
                                    &Layers::ageGender, &Layers::expression, &Layers::eyes}) {
            OverlayStyle one = bare;
            one.layers.*layer = true;
            QVERIFY(difference(withOverlay(pixels, faces, one), pixels) > 0);
        }
    }
};

QTEST_MAIN(OverlayTest)
#include "overlay_test.moc"
