#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/analysis/movements.h"
#include "vision/base/limits.h"
#include "vision/study/summary.h"

using namespace mien;
using namespace mien::test;

class TableTest : public QObject {
    Q_OBJECT

    static QMap<QString, QString> fieldsOf(const FaceCsv& csv, const FaceRow& row) {
        const QStringList names = toQString(csv.header(false)).trimmed().split(',');
        const QStringList values = toQString(csv.line("a.mp4", row, "")).trimmed().split(',');
        QMap<QString, QString> fields;
        for (int i = 0; i < names.size() && names.size() == values.size(); ++i)
            fields[names[i]] = values[i];
        return fields;
    }

private Q_SLOTS:
    void everyRowHasEveryColumnWhateverWasAnalysed() {
        const FaceCsv csv(analyzer().fields());
        for (const Analysis analysis :
             {Analysis::Landmarks, Analysis::AgeGender, Analysis::Expression, Analysis::Eyes}) {
            const Face face = analyzer().analyse(portrait(Who::Collins), {.analyses = {analysis}}).at(0);
            const QMap<QString, QString> fields = fieldsOf(csv, {face, analyzer().fields(), 7, 0.25});
            QCOMPARE(fields.size(), noticeOfBasicBuild() ? 31 : 31 + 52);
            QCOMPARE(fields["time"], "0.250000");
            MIEN_AT_MOST(std::abs(fields["yaw"].toDouble() - face.pose.yaw), 0.051);
            QCOMPARE(fields["gender"], analysis == Analysis::AgeGender ? "female" : "");
            QCOMPARE(fields["expression"], analysis == Analysis::Expression ? "happy" : "");
            QCOMPARE(fields["expression_happy"].toDouble() > 0.5, analysis == Analysis::Expression);
            QCOMPARE(fields["eyes_open"], analysis == Analysis::Eyes ? "1" : "");
        }
    }

    void noTextBecomesAFormula() {
        const FaceCsv csv(withClasses({"=cmd", "a,b"}));
        Face face;
        face.expressions = {1, 0};
        face.detection.box.x = -3;
        const std::string line = csv.line("@clip.mp4", {face, withClasses({"=cmd", "a,b"}), 0, 0}, "+Ada");
        QVERIFY(line.starts_with("'@clip.mp4,0,0.000000,,'+Ada,0.0000,-3.0,"));
        QVERIFY(line.ends_with(",'=cmd,1.0000,0.0000\n"));
        QVERIFY(csv.header(false).ends_with(",expression_=cmd,\"expression_a,b\"\n"));
        QVERIFY(FaceCsv(withClasses({"glücklich"})).header(false).starts_with("\xEF\xBB\xBF"));
    }

    void aPersonIsFollowedAcrossCuts() {
        FaceTable table;
        for (int shot = 0; shot < 3; ++shot) {
            std::vector<Face> faces = analyzer().analyse(
                scene({{shot == 1 ? Who::Hopper : Who::Collins, {200.0F + 90.0F * static_cast<float>(shot), 190}}}));
            faces.at(0).track = shot + 1;
            for (int frame = 10 * shot; frame < 10 * shot + 10; ++frame)
                QVERIFY(table.add(faces, frame, frame));
            QCOMPARE(table.trackAt(10 * shot + 5, faces[0].detection.box), shot + 1);
            QVERIFY(!table.trackAt(10 * shot + 5, {600, 0, 30, 30}));
        }
        QVERIFY(table.tracks().like(1) == std::set({1, 3}));
        QCOMPARE(table.rowsOf({1, 3}, 5, 24).size(), 10U);
        table.dropBefore(15);
        QCOMPARE(table.rows().size(), 15U);
        QVERIFY(table.tracks().like(3) == std::set({3}));
    }

    void aSummaryCountsEachFrameForAsLongAsItIsShown() {
        Fields fields = withClasses({"calm", "=glad"});
        fields.push_back({.analysis = Analysis::Mesh,
                          .key = "movements",
                          .kind = Field::Kind::Scores,
                          .read = [](const Face& face) { return face.movements; },
                          .classes = {movementNames.begin(), movementNames.end()}});
        FaceTable table(fields);
        // Ten frames a second for 6 s, and then two. Away from 2 to 3 s, smiling from 4 s, and turned from 8 s.
        for (int frame = 0, blinks = 0; frame < 68; ++frame) {
            const double seconds = frame < 60 ? frame / 10.0 : 6 + (frame - 60) / 2.0;
            Face face;
            face.track = 1;
            face.landmarks.emplace();
            face.pose.yaw = seconds < 8 ? 19 : -21;
            face.movements.assign(movementNames.size(), seconds < 4 ? 0.4F : 0.6F);
            face.expressions = seconds < 1   ? std::vector{0.6F, 0.4F}
                               : seconds < 4 ? std::vector{0.9F, 0.1F}
                                             : std::vector{0.F, 1.F};
            face.eyes.emplace().endsBlink = frame == 10 || frame == 35 || frame == 50;
            face.eyes->blinks = blinks += face.eyes->endsBlink ? 1 : 0;
            table.add(seconds >= 2 && seconds < 3 ? std::vector<Face>() : std::vector{face}, frame, seconds);
        }
        const Markers markers{{1, 5, "a, b"}, {2, 3}, {7, 7, "@x"}};
        QCOMPARE(toQString(summaryCsv(table, "t.mp4", markers, [](const auto&) { return "Ada"; })),
                 "source,kind,from,to,note,name,tracks,seconds_in_view,blinks,blinks_per_minute,seconds_smiling,"
                 "seconds_facing,share_calm,share_=glad,share_unclear\n"
                 "t.mp4,whole,0.000,10.000,,Ada,1,9.000,3,20.0,6.000,7.000,0.2222,0.6667,0.1111\n"
                 "t.mp4,range,1.000,5.000,\"a, b\",Ada,1,3.000,2,40.0,1.000,3.000,0.6667,0.3333,0.0000\n"
                 "t.mp4,range,2.000,3.000,,,,,,,,,,,\n"
                 "t.mp4,marker,7.000,7.000,'@x,,,,,,,,,,\n");
        QCOMPARE(table.frameAt(6.7), 61);
        QCOMPARE(table.timeOf(61), 6.5);
    }

    void cryingIsNotSmiling() {
        if (noticeOfBasicBuild())
            QSKIP("A basic build has no movements.");
        FaceTable table(analyzer().fields());
        Face face;
        face.movements.assign(movementNames.size(), 0.9F);
        for (int second = 0; second < 7; ++second) { // each expression in turn
            face.expressions.assign(7, 0);
            face.expressions[second] = 1;
            table.add({face}, second, second);
        }
        QCOMPARE(Summary(table, {0}, 0, 7).smiling, 3);
    }

    void tracksAreNamedAgainAndNobodyIsInTwoPlaces() {
        std::vector<Face> faces =
            analyzer().analyse(scene({{Who::Collins, {130, 190}, 0.7}, {Who::Collins, {480, 190}}}));
        FaceTable table;
        faces.at(0).track = 1;
        faces.at(1).track = 2;
        table.add(faces, 0, 0);
        QCOMPARE(table.tracks().people().size(), 2U);
        const auto named = [&] {
            return std::ranges::count(std::array{table.tracks().personIn({1}), table.tracks().personIn({2})}, 1);
        };
        table.tracks().nameAgain(matcherOf({Who::Collins}), Strictness::Balanced);
        QCOMPARE(named(), 1);
        QCOMPARE(table.tracks().people().size(), 2U);
        table.tracks().nameAgain(nullptr, Strictness::Balanced);
        QCOMPARE(named(), 0);
        table.tracks().nameAgain(matcherOf({Who::Collins}), Strictness::Balanced, {{1, 7}, {2, std::nullopt}});
        QCOMPARE(table.tracks().personIn({1}), 7);
        QCOMPARE(table.tracks().personIn({2}), std::nullopt);
    }

    void aFullTableRefusesWholeFrames() {
        FaceTable table;
        const std::vector<Face> crowd(999);
        int frame = 0;
        while (table.add(crowd, frame, frame))
            ++frame;
        QCOMPARE(table.rows().size(), limits::timelineRows / 999 * 999);
    }
};

QTEST_GUILESS_MAIN(TableTest)
#include "table_test.moc"
