#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/base/limits.h"
#include "vision/study/face_table.h"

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
            QCOMPARE(fields.size(), 31);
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
        QVERIFY(table.tracksLike(1) == std::set({1, 3}));
        QCOMPARE(table.rowsOf({1, 3}, 5, 24).size(), 10U);
        table.dropBefore(15);
        QCOMPARE(table.rows().size(), 15U);
        QVERIFY(table.tracksLike(3) == std::set({3}));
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
