#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/enrolment.h"
#include "vision/gallery/guided_enrolment.h"

using namespace mien;
using namespace mien::test;

namespace {

Descriptor between(const Descriptor& from, const Descriptor& to, float share) {
    Descriptor mixed;
    std::ranges::transform(from, to, mixed.begin(), [=](float a, float b) { return std::lerp(a, b, share); });
    return mixed;
}

/// Person i is called by their number, and has `each` of the descriptors in turn.
Matcher matcherFor(const std::vector<Descriptor>& descriptors, std::size_t each = 1) {
    std::vector<Matcher::Member> members;
    for (std::size_t first = 0; first < descriptors.size(); first += each)
        members.push_back({std::ssize(members), std::to_string(members.size()), first, each});
    return {members, descriptors};
}

Face viewAt(float yaw, float pitch, unsigned who = 1) {
    Face face;
    face.track = 1;
    face.descriptor = syntheticDescriptor(who);
    face.pose = {yaw, pitch, 0};
    face.quality = {150, 0.6F, 120};
    return face;
}

} // namespace

class MatcherTest : public QObject {
    Q_OBJECT

    const Descriptor collins_ = enrolmentOf(Who::Collins).samples.front().descriptor;
    const Descriptor hopper_ = enrolmentOf(Who::Hopper).samples.front().descriptor;

private Q_SLOTS:
    void theRightSampleIsFoundAmongThousands() {
        std::vector<Descriptor> descriptors;
        for (unsigned seed = 0; seed < 2502; ++seed)
            descriptors.push_back(syntheticDescriptor(seed));
        const Matcher matcher = matcherFor(descriptors, 3);
        for (const int sample : {0, 999, 1000, 1777, 2501}) {
            const Descriptor probe = between(descriptors[sample], collins_, 0.1F);
            const Identity found = matcher.identify(probe, Strictness::Strict).value();
            QCOMPARE(found.person, sample / 3);
            QCOMPARE(found.distance, distanceBetween(probe, descriptors[sample]));
        }
        QVERIFY(!matcher.identify(collins_, Strictness::Lenient));
        QVERIFY(!matcherFor({}).identify(collins_, Strictness::Lenient));
    }

    void theLimitFollowsTheSettingAndTheGallerysSize() {
        const Descriptor probe = between(collins_, hopper_, 0.4F);
        const auto margin = [&](const Matcher& matcher, Strictness strictness) {
            return matcher.rank(probe, strictness, 1).at(0).margin;
        };
        std::vector descriptors{collins_};
        const Matcher small = matcherFor(descriptors);
        QVERIFY(margin(small, Strictness::Strict) < margin(small, Strictness::Balanced));
        QVERIFY(margin(small, Strictness::Balanced) < margin(small, Strictness::Lenient));
        for (unsigned seed = 0; seed < 999; ++seed)
            descriptors.push_back(syntheticDescriptor(seed));
        MIEN_AT_MOST(margin(matcherFor(descriptors), Strictness::Balanced), margin(small, Strictness::Balanced) - 0.05);
        // The same samples, all of one person, are as many chances for a stranger.
        MIEN_AT_MOST(margin(matcherFor(descriptors, 1000), Strictness::Balanced),
                     margin(small, Strictness::Balanced) - 0.05);
    }

    void twoEquallyGoodMatchesGiveNoName() {
        const Descriptor twin = between(collins_, hopper_, 0.2F);
        const Matcher matcher = matcherFor({collins_, twin});
        QVERIFY(!matcher.identify(between(collins_, twin, 0.5F), Strictness::Lenient));
        QCOMPARE(matcher.identify(twin, Strictness::Lenient).value().person, 1);
    }

    void pairsAreCompared() {
        const Descriptor again =
            analyzer().analyse(scene({{Who::Collins, {300, 200}, 0.6, 10}})).at(0).descriptor.value();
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
