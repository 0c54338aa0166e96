#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/gallery/enrolment/guided_enrolment.h"
#include "vision/gallery/names.h"
#include "vision/recognition/naming.h"

#include <random>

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

/// A made-up face by the wide model. All have `common` of their square length in common, and one person's half of the
/// rest.
Descriptors memberOfGroup(float common, unsigned person, unsigned photo = 0) {
    cv::Mat sum(1, wideFaceModel.size, CV_32F, cv::Scalar(0));
    const std::uint64_t own = std::uint64_t{person + 1} << 32;
    for (const auto& [seed, share] :
         {std::pair(std::uint64_t{7}, common), {own, (1 - common) / 2}, {own + photo + 1, (1 - common) / 2}}) {
        std::mt19937_64 random(seed);
        std::normal_distribution<float> draw(0, std::sqrt(share / static_cast<float>(sum.cols)));
        for (int i = 0; i < sum.cols; ++i)
            sum.at<float>(i) += draw(random);
    }
    return {{wideFaceModel, sum}};
}

std::shared_ptr<const Matcher> galleryOfGroup(float common, unsigned people, unsigned samples) {
    std::vector<Descriptors> all;
    for (unsigned i = 0; i < people * samples; ++i)
        all.push_back(memberOfGroup(common, i / samples, i % samples));
    return numbered(all, samples);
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

    const Descriptors described_ = enrolmentOf(Who::Collins).samples.front().descriptors;
    const Descriptors collins_{primaryOf(described_)};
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

    void aTableGivesNearlyTheExactMargins() {
        for (const RecognitionModel* model : recognitionModels()) {
            std::vector<Descriptors> faces;
            for (unsigned seed = 0; seed < 600; ++seed)
                faces.push_back(syntheticDescriptors(seed, true));
            const std::vector<Likeness> exact = Likeness::of(faces, *model);
            LikenessTable table;
            for (const Likeness& one : exact)
                table.add(one);
            const std::vector<float> margins = table.marginsWith(exact[555]);
            for (std::size_t row = 0; row < exact.size(); ++row) {
                const double step = cv::norm(exact[row].values, cv::NORM_INF) / 127;
                const double roundingError = step / std::sqrt(12.0) * cv::norm(exact[555].values);
                MIEN_AT_MOST(std::abs(margins[row] - exact[row].marginWith(exact[555])), 5 * roundingError);
                MIEN_AT_MOST(std::abs(margins[row] - table.row(row).marginWith(exact[555])), 0.0005);
            }
        }
    }

    void strictnessShiftsTheOneRuleThatAlsoComparesPairs() {
        for (const Descriptors& face : {collins_, described_}) {
            for (const float margin : {-0.2F, -0.04F, -0.01F, 0.01F, 0.04F}) {
                const Descriptors other = lookAlikeOf(face, margin);
                for (const Strictness strictness : {Strictness::Strict, Strictness::Balanced, Strictness::Lenient}) {
                    const bool matches = margin + allowance(strictness) >= 0;
                    const Naming naming = numbered({other})->judge(face, strictness);
                    QCOMPARE(compareFaces(face, other, strictness).samePerson, matches);
                    QCOMPARE(naming.identity.has_value(), matches);
                    QCOMPARE(naming.suggestion.has_value(), !matches && margin > nearMiss);
                    QVERIFY(!naming.identity || !naming.identity->isCertain);
                }
            }
        }
    }

    void amongLookAlikesStrangersStayUnnamedAndTheEnrolledAreNamed_data() {
        QTest::addColumn<unsigned>("people");
        QTest::addColumn<unsigned>("samples");
        QTest::newRow("30 people") << 30U << 1U;
        QTest::newRow("50 samples each") << 30U << 50U;
        QTest::newRow("3,000 people") << 3000U << 1U;
    }

    void amongLookAlikesStrangersStayUnnamedAndTheEnrolledAreNamed() {
        const QFETCH(unsigned, people);
        const QFETCH(unsigned, samples);
        constexpr float common = 0.22F;
        const auto matcher = galleryOfGroup(common, people, samples);
        int strangersNamed = 0;
        int passAlone = 0;
        int named = 0;
        for (unsigned trial = 0; trial < 200; ++trial) {
            const Descriptors stranger = memberOfGroup(common, 100'000 + trial);
            const Identity best = matcher->rank(stranger, Strictness::Balanced, 1).at(0);
            strangersNamed += best.margin >= 0 ? 1 : 0;
            Roster alone;
            alone.addPerson(1, {});
            for (unsigned photo = 0; photo < samples; ++photo)
                alone.addSample(1, memberOfGroup(common, best.person - 1, photo));
            passAlone += Matcher(std::move(alone)).identify(stranger, Strictness::Balanced) ? 1 : 0;
            const auto own = matcher->identify(memberOfGroup(common, trial % people, 99 + trial), Strictness::Balanced);
            named += own && own->person == trial % people + 1 ? 1 : 0;
        }
        QVERIFY(passAlone > 20); // or the rivals had nothing to do
        MIEN_AT_MOST(strangersNamed, 2);
        QVERIFY(named >= 190);
    }

    void oneFaceUnderSeveralNamesKeepsItsMarginAndItsName() {
        const Descriptors face = memberOfGroup(0, 0, 9);
        std::vector<Descriptors> all;
        for (unsigned person = 0; person < 12; ++person)
            all.push_back(memberOfGroup(0, person));
        const float once = numbered(all)->identify(face, Strictness::Balanced).value().margin;
        for (const unsigned photo : {0, 1, 2}) {
            all.push_back(memberOfGroup(0, 0, photo));
            const Identity found = numbered(all)->identify(face, Strictness::Balanced).value();
            QVERIFY(found.person == 1 || found.person > 12);
            QVERIFY(found.margin > once - 0.005);
        }
        QVERIFY(!numbered(all)->identify(all[0], Strictness::Balanced).value().isCertain); // they may be twins
        for (const PersonId incumbent : {1, 13})
            QCOMPARE(numbered(all)->judge(all[0], Strictness::Balanced, incumbent).identity.value().person, incumbent);
    }

    void twoPeopleWhoMatchEquallyGiveOnlyASuggestion() {
        const Descriptors first = memberOfGroup(0, 1);
        const Descriptors second = memberOfGroup(0, 2);
        const auto matcher = numbered({first, second});
        int ties = 0;
        for (int step = 0; step <= 200; ++step) {
            const Descriptors probe = between(first, second, static_cast<float>(step) / 200);
            const std::vector<Identity> both = matcher->rank(probe, Strictness::Lenient, 2);
            const bool isTie = both[0].margin - both[1].margin < 0.02F;
            const Naming naming = matcher->judge(probe, Strictness::Lenient);
            QCOMPARE(naming.identity.has_value(), !isTie);
            QCOMPARE(naming.suggestion.has_value(), isTie);
            ties += isTie ? 1 : 0;
        }
        QVERIFY(ties > 0);
    }

    void eachSampleIsJudgedByTheBestModelThatItHas() {
        const Descriptors hopper = enrolmentOf(Who::Hopper).samples.front().descriptors;
        MIEN_CONTAINS(errorOf([&] { distanceBetween(hopper[0], hopper[1]); }), "two models");
        MIEN_CONTAINS(errorOf([&] { Descriptor(primaryModel, {1, 2}); }), "size");

        // The primary model can't tell the first two apart. The third person has no other descriptor.
        const Descriptors third = syntheticDescriptors(3, true);
        const auto matcher = numbered({described_, {collins_[0], hopper[1]}, {third[0]}});
        QCOMPARE(matcher->identify(described_, Strictness::Balanced).value().person, 1);
        QCOMPARE(matcher->identify({collins_[0], hopper[1]}, Strictness::Balanced).value().person, 2);
        QCOMPARE(matcher->identify(third, Strictness::Balanced).value().person, 3);
    }

    void aCorrectionEndsASuggestion() {
        Roster roster;
        roster.addPerson(1, "Ada");
        roster.addSample(1, lookAlikeOf(described_, -0.03F));
        QVERIFY(Matcher(roster).judge(described_, Strictness::Balanced).suggestion);
        roster.addCorrection(1, described_);
        const Naming naming = Matcher(roster).judge(described_, Strictness::Lenient);
        QVERIFY(!naming.identity && !naming.suggestion);
    }

    void aCorrectionWinsUnlessASampleIsClearlyNearer() {
        for (const float lead : {-0.05F, 0.0F, 0.01F, 0.05F}) {
            Roster roster;
            roster.addPerson(1, "Ada");
            roster.addSample(1, lookAlikeOf(described_, 0.2F + lead, 1));
            roster.addCorrection(1, lookAlikeOf(described_, 0.2F, 2));
            QCOMPARE(Matcher(roster).identify(described_, Strictness::Balanced).has_value(), lead > 0.02F);
        }
    }

    void moreSamplesAreAdvisedOnlyAmongLookAlikes() {
        for (const float common : {0.0F, 0.2F}) {
            const auto matcher = galleryOfGroup(common, 30, 1);
            Enrolment newcomer{"Ada", {}};
            for (unsigned photo = 0; photo < 3; ++photo) {
                newcomer.samples.push_back({memberOfGroup(common, 77, photo)});
                QCOMPARE(adviceOnSamples(newcomer, *matcher).has_value(), common > 0 && photo < 2);
            }
        }
    }

    void namesThatDifferOnlyInFormAreNoticed() {
        SimilarNames names;
        for (const char* name : {"Tony", "Zoë Strauß", "Ада"})
            QVERIFY(!names.addWithWarning(name));
        for (const auto& [typed, meant] : {std::pair("tony", "Tony"),
                                           {"ＴＯＮＹ", "Tony"},
                                           {"zoe  strauss", "Zoë Strauß"},
                                           {"Zoë_Strauß", "Zoë Strauß"},
                                           {"ада", "Ада"}})
            QCOMPARE(names.find(typed).value(), meant);
        QVERIFY(!names.find("Tony") && !names.find("Toni"));
        MIEN_CONTAINS(names.addWithWarning("tony").value().what(), "\"Tony\"");
        QVERIFY(!names.addWithWarning("tony"));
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
