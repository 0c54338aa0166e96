// How covers are painted.
#include "tests/support/scripted_heads.h"
#include "tests/support/testing.h"
#include "vision/hiding/cover.h"

using namespace mien;
using namespace mien::test;

class CoversTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void noStyleLetsDetailThrough() {
        cv::RNG random(1);
        for (int trial = 0; trial < 150; ++trial) {
            const CoverStyle style{static_cast<CoverStyle::Fill>(trial % 4),
                                   random.uniform(CoverStyle::leastSize, CoverStyle::mostSize + 1), trial % 5 == 0};
            const cv::Rect box(random.uniform(-40, 470), random.uniform(-40, 230), random.uniform(24, 120),
                               random.uniform(24, 120));
            const std::array covers{Cover{.box = box, .isFace = trial % 2 == 0}};
            cv::Mat noise(pictureSize, CV_8UC3);
            random.fill(noise, cv::RNG::UNIFORM, 0, 256);
            const cv::Mat copy = covered(noise, covers, style);

            cv::Mat within = cv::Mat::zeros(pictureSize, CV_8U);
            cv::ellipse(within, cv::RotatedRect(centreOf(box), box.size() - cv::Size(2, 2), 0), 255, cv::FILLED);
            cv::Scalar mean;
            cv::Scalar deviation;
            cv::meanStdDev(copy, mean, deviation, within);
            MIEN_AT_MOST(deviation[0], 20); // the noise has 74
            cv::Mat beyond(pictureSize, CV_8U, 255);
            const cv::Rect2f bounds = opaqueBoundsOf(covers[0], style);
            cv::rectangle(beyond, boxAround(centreOf(bounds), bounds.size() * 1.25F + cv::Size2f(8, 8)), 0, cv::FILLED);
            QCOMPARE(cv::norm(copy, noise, cv::NORM_INF, beyond), 0);
        }
    }

    void theBlurHasASoftEdge() {
        cv::Mat stripes(pictureSize, CV_8UC3, cv::Scalar::all(0));
        for (int row = 0; row < stripes.rows; row += 2)
            stripes.row(row).setTo(255);
        const cv::Mat copy = covered(stripes, std::array{Cover{{190, 70, 100, 100}}}, {});
        cv::Mat contrast;
        cv::absdiff(copy.row(112), copy.row(113), contrast);
        MIEN_AT_MOST(cv::norm(contrast.colRange(1, 480), contrast.colRange(0, 479), cv::NORM_INF), 40);
        QCOMPARE(contrast.at<cv::Vec3b>(100)[0], 255);
        MIEN_AT_MOST(contrast.at<cv::Vec3b>(240)[0], 3);
    }

    void aVisibleFaceIsSparedByFacesButNotByBoxes() {
        const Frame frame = frameOf(0, '.').frame;
        const Cover kept{.box = {standing(0), faceSize}, .isVisible = true};
        const Cover beside{{standing(0) + cv::Point2f(44, 0), faceSize}};
        const CoverStyle large{CoverStyle::Fill::Solid, 200};
        const cv::Mat copy = covered(frame.pixels, std::array{kept, beside}, large);
        QCOMPARE(verdictOn(copy, frame, standing), '.');
        QCOMPARE(verdictOn(copy, frame, [&](int) { return beside.box.tl(); }), '#');
        QCOMPARE(verdictOn(covered(frame.pixels, std::array{kept, Cover{kept.box, false}}, large), frame, standing),
                 '#');
        const Cover outOfSight{.box = kept.box, .isSeen = false, .isVisible = true};
        QCOMPARE(verdictOn(covered(frame.pixels, std::array{outOfSight, Cover{kept.box}}, large), frame, standing),
                 '#');
    }

    void hiddenFacesCanBeShuffledWithoutChangingTheirCovers() {
        // Two faces side by side, so that each lies in the other's surroundings.
        const std::array covers{Cover{{180, 70, 60, 80}}, Cover{{240, 80, 60, 80}}};
        for (const auto fill : {CoverStyle::Fill::Blur, CoverStyle::Fill::Pixelate}) {
            const cv::Mat plain(pictureSize, CV_8UC3, cv::Scalar::all(128));
            cv::Mat featured = plain.clone();
            // Stripes as coarse as eyes and mouths, which leave each mean as it was.
            for (const Cover& cover : covers)
                for (int stripe = 0; stripe < 4; ++stripe)
                    featured(cv::Rect(cv::Point(cover.box.tl()) + cv::Point(15, 16 + 12 * stripe), cv::Size(30, 12)))
                        .setTo(stripe % 2 == 0 ? 28 : 228);
            MIEN_AT_MOST(cv::norm(covered(featured, covers, {fill}), covered(plain, covers, {fill}), cv::NORM_INF), 12);
        }
    }

    void theBlurKeepsHairAndWallApartFromSkin() {
        const cv::Vec3b wall(200, 120, 40);
        const cv::Vec3b hair(20, 20, 30);
        const cv::Vec3b skin(140, 170, 220);
        cv::Mat head(pictureSize, CV_8UC3, wall);
        cv::ellipse(head, {240, 100}, {56, 70}, 0, 0, 360, hair, cv::FILLED);
        cv::ellipse(head, {240, 125}, {40, 50}, 0, 0, 360, skin, cv::FILLED);
        const cv::Mat_<cv::Vec3b> copy = covered(head, std::array{Cover{{200, 75, 80, 100}}}, {});
        MIEN_AT_MOST(cv::norm(copy(125, 240), skin), 10);
        MIEN_AT_MOST(cv::norm(copy(50, 240), hair), 40);
        MIEN_AT_MOST(cv::norm(copy(165, 186), wall), 50);
    }

    void aPictureShowsOnlyTheBlurThroughWhatIsTransparent() {
        const cv::Mat pixels = texture(pictureSize, 1);
        const std::array covers{Cover{{200, 80, 60, 80}}};
        const cv::Mat blurred = covered(pixels, covers, {});
        for (const int alpha : {0, 1, 128, 255}) {
            for (const cv::Size size : {cv::Size(1, 1), {500, 500}, {900, 30}}) {
                const CoverStyle style{.fill = CoverStyle::Fill::Picture,
                                       .picture =
                                           coverPictureOf(cv::Mat(size, CV_8UC4, cv::Scalar(0, 0, alpha, alpha)))};
                const cv::Mat_<cv::Vec3b> copy = covered(pixels, covers, style);
                const cv::Point middle = centreOf(opaqueBoundsOf(covers[0], style));
                const cv::Vec3d under = blurred.at<cv::Vec3b>(middle);
                MIEN_AT_MOST(cv::norm(cv::Vec3d(copy(middle)) - under * (1 - alpha / 255.0) - cv::Vec3d(0, 0, alpha)),
                             12);
                if (alpha == 0)
                    QCOMPARE(cv::norm(copy, blurred), 0);
            }
        }
    }

    void aWholeHeadsCoverHoldsTheHeadAndTheFacesCover() {
        cv::RNG random(6);
        const cv::Mat white(pictureSize, CV_8UC3, cv::Scalar::all(255));
        for (int trial = 0; trial < 100; ++trial) {
            Cover cover{cv::Rect(220, 110, random.uniform(15, 40), random.uniform(20, 40))};
            for (std::uint8_t& percent : cover.head.percents)
                percent = random.uniform(0, 110);
            const cv::Mat copy = covered(white, std::array{cover}, {CoverStyle::Fill::Solid, 100, true});
            cv::Mat needed = cv::Mat::zeros(pictureSize, CV_8U);
            for (const cv::Rect2f& box : {cover.head.around(cover.box), cover.box})
                cv::ellipse(needed, cv::RotatedRect(centreOf(box), box.size() - cv::Size2f(2, 2), 0), 255, cv::FILLED);
            QCOMPARE(cv::norm(copy, cv::NORM_INF, needed), 0);
        }
    }

    void aCoverOnTheSeamGoesOnAtTheOtherSide() {
        for (const float x : {-20.0F, 2.0F, 438.0F, 460.0F}) {
            std::vector covers{Cover{{{x, 100}, faceSize}}};
            repeatAcrossSeam(covers, pictureSize.width);
            const cv::Mat_<cv::Vec3b> copy =
                covered(cv::Mat(pictureSize, CV_8UC3, cv::Scalar::all(255)), covers, {CoverStyle::Fill::Solid});
            QVERIFY(copy(120, 0) == cv::Vec3b() && copy(120, 479) == cv::Vec3b() && copy(120, 240) != cv::Vec3b());
        }
    }
};

QTEST_GUILESS_MAIN(CoversTest)
#include "covers_test.moc"
