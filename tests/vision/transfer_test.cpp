#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/enrolment/faceapi_json.h"
#include "vision/gallery/enrolment/transfer.h"

#include <random>
#include <sstream>

using namespace mien;
using namespace mien::test;
using namespace std::string_literals;

namespace {

/// 0.125, then 0.0625 for all the rest.
std::string numbers(int count, bool asObject = false, const std::string& first = "0.125") {
    std::string text;
    for (int i = 0; i < count; ++i)
        text += (i > 0 ? "," : "") + (asObject ? "'" + std::to_string(i) + "':" : "") + (i == 0 ? first : "6.25e-2");
    return asObject ? "{" + text + "}" : "[" + text + "]";
}

std::string entry(const std::string& label, const std::string& descriptor) {
    return "{'label': '" + label + "', 'descriptors': [" + descriptor + "]}";
}

std::vector<Enrolment> parse(std::string text) {
    std::ranges::replace(text, '\'', '"');
    std::istringstream input(text);
    return readFaceApiJson(input, "in.json");
}

} // namespace

class TransferTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyFormOfFaceApiJsonIsRead() {
        const std::string list = "[" + entry("Ada", numbers(128)) + "]";
        for (const std::string& text :
             {list, "\xEF\xBB\xBF\r\n" + list + "\r\n",
              "{'distanceThreshold': 0.6, 'other': [[1], {}], 'labeledDescriptors': " + list + ", 'more': [2]}",
              "[" + entry(" Ada ", numbers(128, true)) + "]",
              "{'_labeledDescriptors': [{'_descriptors': [" + numbers(128, true) + "], '_label': 'Ada'}]}"}) {
            const std::vector<Enrolment> people = parse(text);
            QCOMPARE(people.size(), 1U);
            QCOMPARE(people[0].name, "Ada");
            QCOMPARE(people[0].samples.at(0).descriptors.at(0).values()[0], 0.125F);
            QCOMPARE(people[0].samples.at(0).descriptors.at(0).values()[127], 0.0625F);
        }
    }

    void faultsNameTheEntry() {
        const std::vector<std::pair<std::string, const char*>> faults{
            {entry("Bo", numbers(127)), "127 numbers"},
            {entry("Bo", numbers(129, true)), "129 numbers"},
            {entry("Bo", numbers(128, false, "'0.1'")), "not a number"},
            {entry("Bo", numbers(128, true, "null")), "not a number"},
            {entry("Bo", numbers(128, false, "1e300")), "impossible"},
            {entry("Bo", "0.5"), "list of 128"},
            {entry("", numbers(128)), "empty"},
            {"{'descriptors': [" + numbers(127) + "], 'label': 'Bo'}", "(\"Bo\"): A descriptor has 127"},
            {"{'descriptors': [], 'label': 'Bo', 'descriptors': []}", "twice"},
            {entry("Bo", "{'x" + numbers(128, true).substr(2)), "Value 0 of"},
            {entry("Bo", numbers(128, false, "[1]")), "Value 0 of"},
            {"{'label': 5}", "label"},
            {"{'label': 'Bo'}", "descriptors"},
            {"7", "label"},
            {"[]", "label"}};
        for (const auto& fault : faults) {
            const std::string error =
                errorOf([&] { parse("[" + entry("Ada", numbers(128)) + "," + fault.first + "]"); });
            MIEN_CONTAINS(error, "in.json, entry 2");
            MIEN_CONTAINS(error, fault.second);
        }
        MIEN_CONTAINS(errorOf([] { parse("{'people': []}"); }), "labeledDescriptors");
        MIEN_CONTAINS(errorOf([] { parse("[{"); }), "not valid JSON");
        MIEN_CONTAINS(errorOf([] { parse("\xFF\xFE["); }), "UTF-16");
        MIEN_CONTAINS(errorOf([] { parse(std::string(100'000, '[')); }), "16 levels");
    }

    void whatIsIrrelevantIsPassedOverButNoValueIsEndless() {
        std::string others = "[{}";
        for (int value = 0; value < 2'500'000; ++value)
            others += ",{'a':1}";
        others += "]";
        MIEN_CONTAINS(errorOf([&] { parse("{'people': " + others + "}"); }), "no \"labeledDescriptors\"");
        const auto withNote = [](const std::string& note) {
            return parse("[{'note': " + note + ", " + entry("Ada", numbers(128)).substr(1) + "]");
        };
        for (const std::string& note :
             {others, "{'label': 'Bo', 'descriptors': [[1]]}"s, "'" + std::string(15 << 20, 'a') + "'"})
            QCOMPARE(withNote(note).at(0).name, "Ada");
        for (const char filler : {'a', '1', ' ', '\n'})
            MIEN_CONTAINS(errorOf([&] { withNote((filler == 'a' ? "'" : "") + std::string(17 << 20, filler)); }),
                          "limit of 16 MiB");
    }

    void damagedJsonIsReadOrRefusedWithError() {
        const std::string whole =
            "{'labeledDescriptors': [" + entry("Ada", numbers(128)) + "," + entry("Bo", numbers(128, true)) + "]}";
        const std::string_view letters = "019[]{}',:-e. \\\xFF";
        std::mt19937 random(1);
        int refused = 0;
        for (int round = 0; round < 1000; ++round) {
            std::string text = whole;
            text[random() % (round % 2 == 0 ? 70 : text.size())] = letters[random() % letters.size()];
            try {
                for (const Enrolment& person : parse(text))
                    for (const Sample& sample : person.samples)
                        QVERIFY(primaryOf(sample.descriptors).isPlausible());
            } catch (const Error&) {
                ++refused;
            }
        }
        QVERIFY(refused > 0 && refused < 1000);
    }

    void anExportComesBackWholeAndOnlyOnce() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        Enrolment odd = enrolmentOf(Who::Hopper);
        odd.name = "山田 \"\\ 太郎";
        gallery.add(std::array{enrolmentOf(Who::Collins), odd});
        for (const std::string name : {"out.json", "out.db"}) {
            QCOMPARE(exportGallery(gallery, scratch / name,
                                   name == "out.db" ? ExportFormat::Gallery : ExportFormat::FaceApiJson),
                     2);
            const Import found = readImportFile(scratch / name);
            QCOMPARE(found.people.at(1).name, odd.name);
            const Sample& sample = found.people.at(1).samples.at(0);
            QCOMPARE(primaryOf(sample.descriptors), primaryOf(odd.samples[0].descriptors));
            QCOMPARE(sample.descriptors == odd.samples[0].descriptors && sample.points == odd.samples[0].points,
                     name == "out.db");
            QCOMPARE(found.people.at(1).samples.at(0).crop == odd.samples[0].crop, name == "out.db");
            QCOMPARE(gallery.add(found.people).samples, 0);
        }
        MIEN_CONTAINS(errorOf([&] {
                          exportGallery(gallery, {scratch / "./g.db", true}, ExportFormat::Gallery);
                      }),
                      "also the input");
    }

    void aLargeExportIsWholeOrIfCancelledLeavesTheOldFile() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        std::vector<Enrolment> people;
        for (unsigned seed = 1; seed <= 1001; ++seed)
            people.push_back({std::to_string(seed), {{syntheticDescriptors(seed)}}});
        gallery.add(people);
        std::stop_source cancel;
        cancel.request_stop();
        for (const ExportFormat format : {ExportFormat::Gallery, ExportFormat::FaceApiJson}) {
            const std::filesystem::path file = scratch.write("out", "precious");
            MIEN_CONTAINS(errorOf([&] {
                              exportGallery(gallery, {file, true}, format, {.stop = cancel.get_token()});
                          }),
                          "Cancelled");
            MIEN_CONTAINS(errorOf([&] { exportGallery(gallery, file, format); }), "exists already");
            QCOMPARE(readFile(file), "precious");
            exportGallery(gallery, {file, true}, format);
            QCOMPARE(readImportFile(file).people.size(), people.size());
        }
    }

    void aFolderIsImportedWithReasonsForWhatIsSkipped() {
        const Scratch scratch;
        writePhoto(scratch / "people/Grace Hopper/1.jpg", portrait(Who::Hopper));
        writePhoto(scratch / "people/Grace Hopper/more/2.png", scene({{Who::Hopper, {300, 180}}}));
        writePhoto(scratch / "people/Grace Hopper/group.jpg", scene(sideBySide(0)));
        writePhoto(scratch / "people/E. Collins.jpg", portrait(Who::Collins));
        writePhoto(scratch / "people/Wall.jpg", scene({}));
        scratch.write("people/Broken.jpg", "no picture");
        scratch.write("people/notes.txt", "passed over");

        const Import found = readImportFolder(scratch / "people/", analyzer());
        QCOMPARE(found.people.size(), 2U);
        QCOMPARE(found.people[0].name, "E. Collins");
        QCOMPARE(found.people[1].name, "Grace Hopper");
        QCOMPARE(found.people[1].samples.size(), 3U);
        QCOMPARE(found.skipped.size(), 2U);
        MIEN_CONTAINS(found.skipped[0].what(), "Broken.jpg is not a JPEG");
        MIEN_CONTAINS(found.skipped[1].what(), "No face");

        std::stop_source cancel;
        cancel.request_stop();
        MIEN_CONTAINS(errorOf([&] {
                          readImportFolder(scratch / "people", analyzer(), {}, {{}, cancel.get_token()});
                      }),
                      "Cancelled");
    }

    void anExportUnderWayHasNoNameOnTheDisk() {
        const Scratch home;
        const Scratch target;
        Gallery gallery(home / "g.db", Access::Write);
        for (unsigned thousand = 0; thousand < 2; ++thousand) {
            std::vector<Enrolment> people;
            for (unsigned i = 0; i < 600; ++i)
                people.push_back(madeUp("P" + std::to_string(1000 * thousand + i), i));
            gallery.add(people);
        }
        std::vector<bool> wasEmpty;
        exportGallery(gallery, target / "out.db", ExportFormat::Gallery,
                      {[&](double) { wasEmpty.push_back(std::filesystem::is_empty(target.path())); }});
        QVERIFY(wasEmpty == std::vector<bool>(3, true));
        QCOMPARE(Gallery(target / "out.db", Access::Read).people.all().size(), 1200U);
    }
};

QTEST_GUILESS_MAIN(TransferTest)
#include "transfer_test.moc"
