#include "tests/support/fake_camera.h"
#include "tests/support/window.h"
#include "ui/common/text.h"
#include "ui/editor/editor_window.h"
#include "ui/people/guide_dialog.h"
#include "vision/base/locations.h"

#include <QGroupBox>
#include <QLibraryInfo>
#include <QProcess>
#include <QPushButton>
#include <QToolButton>

using namespace mien;
using namespace mien::test;

namespace {

/// The made-up language has brackets round everything, and is two fifths longer, as German or Finnish may be.
QString pseudoTranslated(const QString& catalogue) {
    const QRegularExpression message(R"(<source>([^<]*)</source>\s*<translation type="unfinished">(.*?)</translation>)",
                                     QRegularExpression::DotMatchesEverythingOption);
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : message.globalMatch(catalogue)) {
        const QString source = match.captured(1);
        QString text = '[' + source +
                       QString(" xxxx")
                           .repeated(static_cast<int>(source.size()))
                           .left(std::max<qsizetype>(source.size() * 2 / 5 - 2, 0)) +
                       ']';
        if (source.contains("(*") || source.contains("(%1)")) // a file filter
            text = source;
        if (match.captured(2).contains("numerusform"))
            text = ("<numerusform>" + text + "</numerusform>").repeated(2);
        result += catalogue.mid(done, match.capturedEnd(1) - done) + "</source><translation>" + text + "</translation>";
        done = match.capturedEnd();
    }
    return result + catalogue.mid(done);
}

bool isClipped(const QWidget& widget) {
    const auto* label = qobject_cast<const QLabel*>(&widget);
    if (label && label->wordWrap())
        return label->heightForWidth(label->width()) > label->height();
    const QSize needed = widget.minimumSizeHint();
    return needed.width() > widget.width() || widget.fontMetrics().height() > widget.height() ||
           !widget.parentWidget()->rect().contains(widget.geometry());
}

/// What is wrong with the window on a screen of 1024x600.
QStringList faultsOf(QWidget& window) {
    constexpr QSize room(1024, 570);
    if (qobject_cast<QMainWindow*>(&window)) {
        window.showNormal();
        window.resize(room);
    }
    QTest::qWait(100);
    QStringList faults;
    if (window.size().expandedTo(room) != room)
        faults << QString("too large: %1x%2").arg(window.width()).arg(window.height());
    // Of Qt's own, and the users' and tests' names and numbers.
    static const QRegularExpression notOurs(
        R"(^(&?OK|&?Cancel|&?Close|Save|Undo|Redo|Hopper|Collins|.*\.(png|mp4)|/.*|[^A-Za-z]*)$)");
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        const bool hasText = qobject_cast<const QAbstractButton*>(widget) || qobject_cast<const QLabel*>(widget) ||
                             qobject_cast<const QComboBox*>(widget);
        const QString text = widget->property("text").toString() + widget->property("currentText").toString();
        if (!hasText || text.isEmpty() || !widget->isVisible() || widget->window() != &window)
            continue;
        if (isClipped(*widget))
            faults << "clipped: " + text;
        if (!text.contains('[') && !notOurs.match(text).hasMatch() &&
            widget->accessibleName() != QCoreApplication::translate("mien::SourceButton", "Source"))
            faults << "not translated: " + text;
    }
    for (const QToolButton* more : window.findChildren<QToolButton*>("qt_toolbar_ext_button"))
        if (more->isVisible() && more->window() == &window)
            faults << "tools don't fit: " + more->parent()->objectName();
    return faults;
}

} // namespace

#define MIEN_FITS(window) QCOMPARE(faultsOf(window).join('\n'), "")

class TranslationTest : public QObject {
    Q_OBJECT

    Scratch data_;

private Q_SLOTS:
    void initTestCase() {
        const QString file = toQString(data_ / "translations/mien_af.ts");
        QCOMPARE(QProcess::execute(MIEN_TRANSLATE, {file}), 0);
        data_.write("translations/mien_af.ts", pseudoTranslated(toQString(readFile(file.toStdString()))).toStdString());
        QCOMPARE(QProcess::execute(QLibraryInfo::path(QLibraryInfo::BinariesPath) + "/lrelease", {"-silent", file}), 0);
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(dataFolder()))
            if (entry.path().filename() != "translations")
                std::filesystem::create_symlink(entry.path(), data_.path() / entry.path().filename());
        qputenv("MIEN_DATA_DIR", data_.path().c_str());
        QLocale::setDefault(QLocale(QLocale::Afrikaans)); // for which Qt has no translation of its own
        Text::installTranslations();
    }

    void cleanup() { unplugAll(); }

    void wordsAndErrorsAreTranslated() {
        Face face;
        face.ageGender = {50, 0.9F};
        const QString estimate = Text::of(face, analyzer().fields(), Analysis::AgeGender);
        QVERIFY(estimate.startsWith("[aged 40–60") && estimate.contains("[probably [female"));
        QVERIFY(Text::faces(3).startsWith("[3 faces"));
        QVERIFY(Text::translated(wordsFor(Prompt::ComeCloser)).startsWith("[Come closer"));
        Desk desk;
        desk.launch("%2.jpg");
        MIEN_SOON(desk.view().trouble().startsWith("[%2.jpg doesn't exist."));
    }

    void clippedAndUntranslatedTextIsNoticed() {
        QDialog dialog;
        (new QPushButton("[A long text]", &dialog))->setFixedWidth(30);
        (new QLabel("Plain", &dialog))->adjustSize();
        dialog.show();
        QCOMPARE(faultsOf(dialog), QStringList({"clipped: [A long text]", "not translated: Plain"}));
    }

    void everyPlaceFitsEmptyAndFull() {
        Desk desk;
        desk.launch("demo");
        const std::filesystem::path clip = writeVideo(desk.home / "clip.mp4", sideBySide, 40);
        for (const bool isFull : {false, true}) {
            MIEN_SOON(desk.faces().size() == 2);
            for (const char* place : {"place-camera", "place-person", "place-visits", "place-photos", "place-blur",
                                      "place-history", "place-door-camera"}) {
                desk.trigger(place);
                MIEN_FITS(*desk.window);
            }
            if (isFull)
                break;
            Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
            desk.launch(clip);
            MIEN_SOON(desk.namesOnScreen().contains("Hopper"));
            desk.trigger("place-person");
            choose(desk.child<QListView>(QCoreApplication::translate("mien::PeoplePage", "Enrolled people")), "Hopper");
        }
        desk.trigger("editFile");
        MIEN_SOON(desk.dialog<EditorWindow>() &&
                  desk.dialog<EditorWindow>()->findChild<QListView*>()->model()->rowCount() > 0);
        MIEN_FITS(*desk.dialog<EditorWindow>());
    }

    void everyDialogFits() {
        plugIn(0, {.picture = [](int) { return scene(sideBySide(0)); }});
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch();
        MIEN_SOON(desk.namesOnScreen().contains("Hopper"));
        desk.trigger("settings");
        for (int page = 0; page <= static_cast<int>(SettingsDialog::Page::Events); ++page) {
            desk.dialog<SettingsDialog>()->showPage(static_cast<SettingsDialog::Page>(page));
            MIEN_FITS(*desk.dialog<SettingsDialog>());
        }
        desk.dialog<SettingsDialog>()->reject();
        for (const char* action : {"guided", "attendance", "addCamera", "about"}) {
            desk.trigger(action);
            MIEN_SOON(desk.dialog<QDialog>());
            MIEN_FITS(*desk.dialog<QDialog>());
            desk.dialog<QDialog>()->reject();
        }
        for (const Placed& placed : sideBySide(0)) {
            desk.clickToName(faceOf(placed));
            MIEN_SOON(desk.dialog<QDialog>());
            MIEN_FITS(*desk.dialog<QDialog>());
            desk.dialog<QDialog>()->reject();
        }
    }
};

QTEST_MAIN(TranslationTest)
#include "translation_test.moc"
