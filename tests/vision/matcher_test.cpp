#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/gallery/enrolment/guided_enrolment.h"
#include "vision/recognition/recognition_models.h"

using namespace mien;
using namespace mien::test;

namespace {

Descriptors between(Descriptors from, const Descriptors& to, float share) {
    approach(from, to, share);
    return from;
}

/// Person i has the id i + 1, and `each` of the descriptors in turn.
std::shared_ptr<const Matcher> numbered(const std::vector<Descriptors>& descriptors, std::size_t each = 1) {
    std::vector<Enrolment> people(descriptors.size() / each);
    for (std::size_t i = 0; i < descriptors.size(); ++i)
        people[i / each].samples.push_back({descriptors[i]});
    return matcherFor(people);
}

Face viewAt(float yaw, float pitch, unsigned who = 1) {
    Face face;
    face.track = 1;
    face.descriptors = syntheticDescriptors(who);
    face.pose = {yaw, pitch, 0};
    face.quality = {150, 0.6F, 120};
    return face;
}

} // namespace

class MatcherTest : public QObject {
    Q_OBJECT

    const Descriptors collins_{primaryOf(enrolmentOf(Who::Collins).samples.front().descriptors)};
    const Descriptors hopper_{primaryOf(enrolmentOf(Who::Hopper).samples.front().descriptors)};

private Q_SLOTS:
    void theRightSampleIsFoundAmongThousands() {
        std::vector<Descriptors> descriptors;
        for (unsigned seed = 0; seed < 2502; ++seed)
            descriptors.push_back(syntheticDescriptors(seed));
        const auto matcher = numbered(descriptors, 3);
        for (const int sample : {0, 999, 1000, 1777, 2501}) {
            const Descriptors probe = between(descriptors[sample], collins_, 0.1F);
            const Identity found = matcher->identify(probe, Strictness::Strict).value();
            QCOMPARE(found.person, sample / 3 + 1);
            QCOMPARE(found.distance, distanceBetween(probe[0], descriptors[sample][0]));
        }
        QVERIFY(!matcher->identify(collins_, Strictness::Lenient));
        QVERIFY(!numbered({})->identify(collins_, Strictness::Lenient));
    }

    void theLimitFollowsTheSettingAndTheGallerysSize() {
        const Descriptors probe = between(collins_, hopper_, 0.4F);
        const auto margin = [&](const std::shared_ptr<const Matcher>& matcher, Strictness strictness) {
            return matcher->rank(probe, strictness, 1).at(0).margin;
        };
        std::vector<Descriptors> descriptors{collins_};
        const auto small = numbered(descriptors);
        QVERIFY(margin(small, Strictness::Strict) < margin(small, Strictness::Balanced));
        QVERIFY(margin(small, Strictness::Balanced) < margin(small, Strictness::Lenient));
        for (unsigned seed = 0; seed < 999; ++seed)
            descriptors.push_back(syntheticDescriptors(seed));
        MIEN_AT_MOST(margin(numbered(descriptors), Strictness::Balanced), margin(small, Strictness::Balanced) - 0.05);
        // The same samples, all of one person, are as many chances for a stranger.
        MIEN_AT_MOST(margin(numbered(descriptors, 1000), Strictness::Balanced),
                     margin(small, Strictness::Balanced) - 0.05);
    }

    void twoEquallyGoodMatchesGiveNoName() {
        const Descriptors twin = between(collins_, hopper_, 0.2F);
        const auto matcher = numbered({collins_, twin});
        int ties = 0;
        for (int step = 0; step <= 20; ++step) {
            const Descriptors probe = between(collins_, twin, static_cast<float>(step) / 20);
            const std::vector<Identity> both = matcher->rank(probe, Strictness::Lenient, 2);
            const bool isTie = both[0].margin - both[1].margin < 0.02F;
            QVERIFY(both[1].margin > 0);
            QCOMPARE(matcher->identify(probe, Strictness::Lenient).has_value(), !isTie);
            ties += isTie ? 1 : 0;
        }
        QVERIFY(ties > 0);
        QCOMPARE(matcher->identify(twin, Strictness::Lenient).value().person, 2);
    }

    void aSecondModelJoinsTheDecisionAndIsNeverMixedUp() {
        static const RecognitionModel second = primaryModel;
        const auto both = [](const Descriptors& first, const Descriptors& other) {
            return Descriptors{first[0], {second, other[0].values()}};
        };
        MIEN_CONTAINS(errorOf([&] { distanceBetween(collins_[0], both(collins_, collins_)[1]); }), "two models");
        MIEN_CONTAINS(errorOf([&] { Descriptor(second, {1, 2}); }), "size");

        // The first model can't tell these two apart. The third person has no descriptor of the second.
        const Descriptors third = syntheticDescriptors(3);
        const auto matcher = numbered({both(collins_, collins_), both(collins_, hopper_), third});
        QVERIFY(!matcher->identify(collins_, Strictness::Balanced));
        QCOMPARE(matcher->identify(both(collins_, collins_), Strictness::Balanced).value().person, 1);
        QCOMPARE(matcher->identify(both(collins_, hopper_), Strictness::Balanced).value().person, 2);
        QCOMPARE(matcher->identify(both(third, syntheticDescriptors(4)), Strictness::Balanced).value().person, 3);
    }

    void aFormat1GalleryStillNamesItsPeople() {
        const Matcher matcher(Gallery(MIEN_TEST_DATA "/gallery-v1.db", Access::Read).roster());
        QCOMPARE(matcher.identify(collins_, Strictness::Strict).value().name, "Eileen Collins");
    }

    void pairsAreCompared() {
        const Descriptors again = analyzer().analyse(scene({{Who::Collins, {300, 200}, 0.6, 10}})).at(0).descriptors;
        QVERIFY(compareFaces(collins_, again, Strictness::Strict).samePerson);
        QVERIFY(!compareFaces(collins_, hopper_, Strictness::Lenient).samePerson);
    }

    void likelyMistakesAreWarnedOf() {
        const auto matcher = matcherOf({Who::Collins, Who::Hopper});
        QVERIFY(warningsFor({"Collins", {{collins_}}}, *matcher).empty());
        MIEN_CONTAINS(warningsFor({"Eileen", {{collins_}}}, *matcher).at(0).what(), "looks like Collins");
        MIEN_CONTAINS(warningsFor({"Hopper", {{collins_}}}, *matcher).at(1).what(),
                      "doesn't look like the samples that Hopper");
    }

    void guidanceAsksForEachViewInTurn() {
        GuidedEnrolment guide;
        QCOMPARE(guide.add({}, 0), Prompt::ShowFace);
        QCOMPARE(guide.add({viewAt(0, 0), viewAt(0, 0, 2)}, 0), Prompt::OnePersonOnly);
        for (const auto& [quality, prompt] : {std::pair(Quality{50, 0.6F, 120}, Prompt::ComeCloser),
                                              {{150, 0.6F, 20}, Prompt::MoreLight},
                                              {{150, 0.1F, 120}, Prompt::HoldStill}}) {
            Face poor = viewAt(0, 0);
            poor.quality = quality;
            QCOMPARE(guide.add({poor}, 0), prompt);
        }
        QVERIFY(guide.views().empty());
        QCOMPARE(guide.add({viewAt(0, 5)}, 1), Prompt::TurnLeft);
        QCOMPARE(guide.add({viewAt(20, 5, 2)}, 2), Prompt::ShowFace); // someone else on the same track
        QCOMPARE(guide.add({viewAt(20, 5)}, 2), Prompt::TurnRight);
        QCOMPARE(guide.add({viewAt(-20, 5)}, 3), Prompt::LookUp);
        QCOMPARE(guide.add({viewAt(0, 18)}, 4), Prompt::LookDown);
        QCOMPARE(guide.add({viewAt(0, -8)}, 5), Prompt::Done);
        QCOMPARE(guide.views().size(), 5U);
    }

    void guidanceEndsAfterTenSecondsWithTheSharpestView() {
        GuidedEnrolment guide;
        Face sharp = viewAt(0, 0);
        sharp.quality.sharpness = 0.9F;
        guide.add({viewAt(0, 0)}, 5);
        QVERIFY(guide.add({sharp}, 14.9) != Prompt::Done);
        QCOMPARE(guide.add({viewAt(0, 0)}, 15), Prompt::Done);
        QCOMPARE(guide.views().at(0).quality.sharpness, 0.9F);
    }
};

QTEST_GUILESS_MAIN(MatcherTest)
#include "matcher_test.moc"
