#include "tests/support/testing.h"
#include "ui/common/text.h"
#include "vision/enrolment/guided_enrolment.h"
#include "vision/sources/photo.h"

#include <QLibraryInfo>
#include <QProcess>

using namespace mien;
using namespace mien::test;

class TranslationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void textIsExtractedAndItsTranslationShown() {
        const Scratch data;
        const QString file = toQString(data / "translations/mien_de.ts");
        QCOMPARE(QProcess::execute(MIEN_TRANSLATE, {file}), 0);
        // The made-up language puts everything in brackets.
        QString catalogue = toQString(readFile(file.toStdString()));
        catalogue.replace(
            QRegularExpression(R"(<source>([^<]*)</source>\s*<translation type="unfinished"></translation>)"),
            R"(<source>\1</source><translation>[\1]</translation>)");
        data.write("translations/mien_de.ts", catalogue.toStdString());
        QCOMPARE(QProcess::execute(QLibraryInfo::path(QLibraryInfo::BinariesPath) + "/lrelease", {"-silent", file}), 0);

        qputenv("MIEN_DATA_DIR", data.path().c_str());
        QLocale::setDefault(QLocale(QLocale::German));
        Text::installTranslations();
        QCOMPARE(Text::of(AgeGender{50, 0.5F}), "[about 50]");
        QCOMPARE(Text::translated(wordsFor(Prompt::ComeCloser)), "[Come closer]");
        try {
            loadPhoto("%2.jpg");
            QFAIL("nothing was thrown");
        } catch (const Error& error) {
            QCOMPARE(Text::of(error), "[%2.jpg doesn't exist.]");
        }
    }
};

QTEST_GUILESS_MAIN(TranslationTest)
#include "translation_test.moc"
