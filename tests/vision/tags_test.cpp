#include "tests/support/indexes.h"
#include "vision/faces/geometry.h"
#include "vision/library/erasure.h"
#include "vision/library/tagging.h"
#include "vision/media/tags/sidecar.h"

#include <QProcess>
#include <QRegularExpression>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

std::string exiftool(const std::vector<std::string>& arguments) {
    QStringList words{"-q"};
    for (const std::string& argument : arguments)
        words << toQString(argument);
    QProcess process;
    process.start("exiftool", words);
    process.waitForFinished(60'000);
    return (process.readAllStandardOutput() + process.readAllStandardError()).trimmed().toStdString();
}

std::string valueIn(const fs::path& file, const std::string& tag) {
    return exiftool({"-s3", '-' + tag, file});
}

const cv::Size sceneSize(640, 360);

/// In fractions of the scene of `sideBySide`.
cv::Rect2f boxOf(Who who) {
    return fractionsOf(boxAround(faceOf(sideBySide(0)[who == Who::Collins ? 0 : 1]), {90, 110}), sceneSize);
}

std::string mwgArgument(const std::vector<std::pair<std::string, cv::Rect2f>>& faces, cv::Size size = sceneSize) {
    std::string list;
    for (const auto& [name, box] : faces)
        list += cv::format("%s{Name=%s,Type=Face,Area={X=%f,Y=%f,W=%f,H=%f,Unit=normalized}}", list.empty() ? "" : ",",
                           name.c_str(), centreOf(box).x, centreOf(box).y, box.width, box.height);
    return cv::format("-RegionInfo={AppliedToDimensions={W=%d,H=%d,Unit=pixel},RegionList=[%s]}", size.width,
                      size.height, list.c_str());
}

std::string microsoftArgument(const std::string& name, const cv::Rect2f& box) {
    return cv::format("-RegionInfoMP={Regions=[{PersonDisplayName=%s,Rectangle=%f|, %f|, %f|, %f}]}", name.c_str(),
                      box.x, box.y, box.width, box.height);
}

/// The pixels that this orientation turns into `pixels`.
cv::Mat storedAs(const cv::Mat& pixels, int orientation) {
    return upright(pixels.clone(), orientation == 6 ? 8 : orientation == 8 ? 6 : orientation);
}

/// Found by turning a picture of the box, so that it doesn't rest on the code under test.
cv::Rect2f storedAs(const cv::Rect2f& box, int orientation) {
    cv::Mat mask = cv::Mat::zeros(sceneSize, CV_8U);
    mask(boxOfFractions(box, sceneSize)).setTo(255);
    mask = storedAs(mask, orientation);
    return fractionsOf(cv::boundingRect(mask), mask.size());
}

/// A folder with one photo of both people, and a gallery.
struct Shelf {
    explicit Shelf(int orientation = 1) {
        fs::create_directory(folder);
        writePhoto(photo, storedAs(scene(sideBySide(0)), orientation));
        if (orientation > 1)
            exiftool({"-overwrite_original", "-Orientation#=" + std::to_string(orientation), photo});
    }

    void enrol(Who who) const { Gallery(gallery, Access::Write).add(std::array{enrolmentOf(who)}); }
    GalleryState state() const { return GalleryState(Gallery(gallery, Access::Read)); }

    std::vector<FaceGroup> scan() {
        scanFolder(index, analyzer(), {}, {}, {}, gallery);
        album = albumIn(index);
        return groupsIn(album, state());
    }

    /// From left to right.
    QString names() {
        std::map<float, std::string> byPlace;
        for (const FaceGroup& group : scan())
            for (const std::size_t face : group.faces)
                byPlace[album->faces[face].detection.box.x] = group.name().empty() ? "?" : group.name();
        QStringList all;
        for (const auto& [place, name] : byPlace)
            all << toQString(name);
        return all.join(", ");
    }

    SavedFiles tag() {
        const std::vector<FaceGroup> groups = scan();
        return writeTags(*album, groups, {}, state());
    }

    void mark(Who who, const Mark& mark) {
        scan();
        for (const AlbumFace& face : album->faces)
            if (markOneFace(fractionsOf(face.detection.box, sceneSize), boxOf(who)))
                index.mark({{face.id, mark}});
    }

    Scratch scratch;
    fs::path folder = scratch / "photos";
    fs::path photo = folder / "both.jpg";
    fs::path sidecar = folder / "both.jpg.xmp";
    fs::path gallery = scratch / "g.db";
    PhotoIndex index{folder, indexFileOf(folder, gallery)};
    std::shared_ptr<Album> album;
};

} // namespace

class TagsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void regionsAreReadAndWrittenUnderEveryOrientation() {
        for (int orientation = 1; orientation <= 8; ++orientation) {
            Shelf shelf(orientation);
            const cv::Size stored = orientation >= 5 ? cv::Size(sceneSize.height, sceneSize.width) : sceneSize;
            const cv::Rect2f box = storedAs(boxOf(Who::Collins), orientation);
            exiftool({"-overwrite_original", mwgArgument({{"Eileen", box}}, stored), shelf.photo});
            const std::string before = readFile(shelf.photo);
            shelf.enrol(Who::Hopper);
            QCOMPARE(shelf.names(), "Eileen, Hopper");
            QCOMPARE(shelf.tag().saved, 1);
            QVERIFY(readFile(shelf.photo) == before);

            std::istringstream places(exiftool({"-s3", "-sep", " ", "-RegionAreaX", "-RegionAreaY", shelf.sidecar}));
            std::array<cv::Point2f, 2> centres;
            places >> centres[0].x >> centres[1].x >> centres[0].y >> centres[1].y;
            MIEN_AT_MOST(cv::norm(centres[0] - centreOf(box)), 1e-4);
            MIEN_AT_MOST(cv::norm(centres[1] - centreOf(storedAs(boxOf(Who::Hopper), orientation))), 0.06);
            QCOMPARE(valueIn(shelf.sidecar, "RegionAppliedToDimensionsW"), std::to_string(stored.width));
        }
    }

    void regionsAreFoundWhereverAndHoweverToolsPutThem() {
        const cv::Rect2f box = boxOf(Who::Collins);
        for (const std::string& argument :
             {microsoftArgument("Eileen", box), microsoftArgument("Eileen", storedAs(box, 6)),
              mwgArgument({{"Eileen", box}})}) {
            Shelf shelf(6);
            for (const fs::path& file : {shelf.sidecar, shelf.folder / "both.xmp", shelf.folder / "both.XMP"}) {
                exiftool({argument, "-o", file});
                QCOMPARE(shelf.names(), "Eileen, ?");
                fs::remove(file);
                QCOMPARE(shelf.names(), "?, ?");
            }
        }
    }

    void aTagOnAMissedFaceAddsItAndPlaceholdersNameNobody() {
        Shelf shelf;
        exiftool({mwgArgument({{"Unknown", boxOf(Who::Hopper)}, {"Far", {0.01F, 0.01F, 0.05F, 0.08F}}}), "-o",
                  shelf.sidecar});
        QCOMPARE(shelf.names(), "Far, ?, ?");
        fs::remove(shelf.sidecar);
        QCOMPARE(shelf.names(), "?, ?");
    }

    void allElseInASidecarStaysAndWritingTwiceChangesNothing() {
        Shelf shelf;
        exiftool({mwgArgument({{"Eileen", boxOf(Who::Collins)}}), microsoftArgument("Eileen", boxOf(Who::Collins)),
                  "-Rating=4", "-Subject=Sea", "-Title=Over", "-Title-de=Über", "-XMP-crs:Exposure2012=+0.5",
                  "-XMP-xmpMM:History={Action=saved,SoftwareAgent=Other}", "-o", shelf.sidecar});
        std::string text = readFile(shelf.sidecar);
        text.insert(text.find("</rdf:RDF>"), "<rdf:Description xmlns:own='urn:own/' own:Note='a &amp; b'/>");
        shelf.scratch.write("photos/both.jpg.xmp", text);
        fs::permissions(shelf.sidecar, fs::perms(0644));
        const auto others = [&] {
            QStringList lines = toQString(exiftool({"-s", "-G1", "-XMP:all", shelf.sidecar})).split('\n');
            lines =
                lines.filter(QRegularExpression("^(?!.*(XMPToolkit|mwg-rs|XMP-mien|Subject|TagsList|PersonInImage))"));
            lines.sort();
            return lines;
        };
        const QStringList before = others();
        QVERIFY(before.size() >= 9);
        Enrolment grace = enrolmentOf(Who::Hopper);
        grace.name = "Zoë <&> \"x\"";
        Gallery(shelf.gallery, Access::Write).add(std::array{grace});

        QCOMPARE(shelf.tag().saved, 1);
        QCOMPARE(others(), before);
        QCOMPARE(valueIn(shelf.sidecar, "RegionName"), "Eileen, " + grace.name);
        QCOMPARE(valueIn(shelf.sidecar, "Subject"), "Sea, " + grace.name);
        QCOMPARE(valueIn(shelf.sidecar, "HierarchicalSubject"), "People|" + grace.name);
        QCOMPARE(fs::status(shelf.sidecar).permissions(), fs::perms(0644));
        const fs::file_time_type written = fs::last_write_time(shelf.sidecar);
        const SavedFiles again = shelf.tag();
        QCOMPARE(std::pair(again.saved, again.present), std::pair(0, 1));
        QVERIFY(fs::last_write_time(shelf.sidecar) == written);
    }

    void aSidecarThatCantBeParsedIsLeftAloneAndNamed() {
        Shelf shelf;
        shelf.enrol(Who::Hopper);
        shelf.tag();
        QCOMPARE(fs::status(shelf.sidecar).permissions(), fs::perms(0600));
        const std::string whole = readFile(shelf.sidecar);
        for (const std::string& content :
             {whole.substr(0, whole.size() / 6), std::string("notes"), std::string("<other><xml/></other>")}) {
            shelf.scratch.write("photos/both.jpg.xmp", content);
            MIEN_CONTAINS(shelf.tag().failures.at(0).what(), "both.jpg.xmp is not valid XMP");
            MIEN_CONTAINS(shelf.album->photos.at(0).warning, "both.jpg.xmp");
            QVERIFY(readFile(shelf.sidecar) == content);
        }
    }

    void onlyGivenNamesAndSureMatchesAreWritten() {
        Shelf shelf;
        Gallery gallery(shelf.gallery, Access::Write);
        gallery.add(std::array{madeUp("Ada", 1)});
        const PersonId ada = gallery.people.named("Ada").id;
        shelf.mark(Who::Collins, {Mark::Kind::Presumed, ada});
        QCOMPARE(shelf.names(), "Ada, ?");
        QCOMPARE(shelf.tag().saved, 0);
        QVERIFY(!fs::exists(shelf.sidecar));
        shelf.mark(Who::Collins, {Mark::Kind::Person, ada});
        QCOMPARE(shelf.tag().saved, 1);
        shelf.mark(Who::Collins, {});
        QCOMPARE(shelf.names(), "Ada, ?"); // the sidecar keeps the user's word
    }

    void ownRegionsFollowRenamingAndCorrections() {
        Shelf shelf;
        exiftool({"-Subject=Collins", "-o", shelf.sidecar});
        shelf.enrol(Who::Collins);
        shelf.enrol(Who::Hopper);
        shelf.tag();
        Gallery gallery(shelf.gallery, Access::Amend);
        gallery.rename(gallery.people.named("Hopper").id, "Grace");
        shelf.mark(Who::Collins, {Mark::Kind::Apart, 1});
        QCOMPARE(shelf.names(), "?, Grace");
        shelf.tag();
        QCOMPARE(valueIn(shelf.sidecar, "RegionName"), "Grace");
        QCOMPARE(valueIn(shelf.sidecar, "Subject"), "Collins, Grace"); // the first was the user's own keyword
    }

    void aCorrectionOfAnotherToolsNameStandsBesideIt() {
        Shelf shelf;
        exiftool({mwgArgument({{"Wrong", boxOf(Who::Hopper)}}), "-o", shelf.sidecar});
        shelf.enrol(Who::Hopper);
        QCOMPARE(shelf.tag().saved, 0);
        shelf.mark(Who::Hopper, {Mark::Kind::Person, shelf.state().people.begin()->first});
        shelf.tag();
        QCOMPARE(valueIn(shelf.sidecar, "RegionName"), "Wrong, Hopper");
        QCOMPARE(readPhotoNotes(shelf.photo).regions.at(0).tag.name, "Hopper");
    }

    void taggedPeopleAreEnrolledAndErasedWithTheirNames() {
        Shelf shelf;
        exiftool({mwgArgument({{"Eileen", boxOf(Who::Collins)}, {"Grace", boxOf(Who::Hopper)}}), "-Subject=Grace",
                  "-TagsList=People/Grace", microsoftArgument("Grace", boxOf(Who::Hopper)), "-o", shelf.sidecar});
        shelf.index.remember();
        const std::vector<FaceGroup> groups = shelf.scan();
        Gallery gallery(shelf.gallery, Access::Write, optionsForErasing());
        QCOMPARE(gallery.add(peopleInTags(*shelf.album, groups, analyzer()).people).people, 2);
        QCOMPARE(shelf.state()
                     .matcher->identify(enrolmentOf(Who::Hopper).samples[0].descriptors, Strictness::Balanced)
                     .value()
                     .name,
                 "Grace");

        erasePerson(gallery.people.named("Grace").id, gallery);
        fs::last_write_time(shelf.sidecar, fs::file_time_type::clock::now() + std::chrono::hours(1));
        QCOMPARE(shelf.names(), "Eileen");
        QVERIFY(readFile(shelf.index.file()).find("Grace") == std::string::npos);
        const std::array folders{shelf.folder};
        QCOMPARE(findNameInSidecars(folders, "Grace", false).saved, 1);
        MIEN_CONTAINS(readFile(shelf.sidecar), "Grace");
        QCOMPARE(findNameInSidecars(folders, "Grace", true).saved, 1);
        QVERIFY(readFile(shelf.sidecar).find("Grace") == std::string::npos);
        QCOMPARE(valueIn(shelf.sidecar, "RegionName"), "Eileen");
    }

    void aSidecarOfTheSameStemMayBeAnotherFiles() {
        Shelf shelf;
        const fs::path shared = shelf.folder / "both.xmp";
        exiftool(
            {mwgArgument({{"Eileen", boxOf(Who::Collins)}}), "-XMP-photoshop:SidecarForExtension=CR2", "-o", shared});
        QCOMPARE(shelf.names(), "?, ?");
        fs::remove(shared);
        exiftool({mwgArgument({{"Eileen", boxOf(Who::Collins)}}, {600, 400}), "-o", shared});
        QCOMPARE(shelf.names(), "?, ?");
    }

    void aCopiedRegionFollowsItsSourceAndAnUprightOneIsNotDoubled() {
        Shelf shelf(6);
        shelf.enrol(Who::Hopper);
        const fs::path shared = shelf.folder / "both.xmp";
        for (const std::string name : {"Bob", "Carla"}) {
            fs::remove(shared);
            exiftool({mwgArgument({{name, boxOf(Who::Collins)}, {"Hopper", boxOf(Who::Hopper)}}), "-o", shared});
            QCOMPARE(shelf.tag().saved, 1);
            QCOMPARE(valueIn(shelf.sidecar, "RegionName"), name + ", Hopper");
            QCOMPARE(shelf.names(), toQString(name + ", Hopper"));
            QCOMPARE(shelf.tag().saved, 0);
        }
    }

    void removingANameTakesAllOfItAndNoPlaceOfThatName() {
        Shelf shelf;
        exiftool({"-Subject=Sydney", "-HierarchicalSubject=Places|Sydney", "-o", shelf.sidecar});
        Enrolment mum = enrolmentOf(Who::Hopper);
        mum.name = "Mum/Grace|G";
        Gallery(shelf.gallery, Access::Write).add(std::array{mum});
        shelf.tag();
        const std::array folders{shelf.folder};
        QCOMPARE(findNameInSidecars(folders, "Sydney", true).saved, 0);
        QCOMPARE(findNameInSidecars(folders, mum.name, true).saved, 1);
        QVERIFY(readFile(shelf.sidecar).find("Grace") == std::string::npos);
        QCOMPARE(valueIn(shelf.sidecar, "Subject"), "Sydney");
    }

    void anErasedFaceThatOnlyATagMarksStaysOut() {
        Shelf shelf;
        exiftool({mwgArgument({{"Hopper", {0.01F, 0.01F, 0.05F, 0.08F}}}), "-o", shelf.sidecar});
        shelf.enrol(Who::Hopper);
        shelf.index.remember();
        QCOMPARE(shelf.names(), "Hopper, ?, Hopper");
        Gallery gallery(shelf.gallery, Access::Amend, optionsForErasing());
        erasePerson(gallery.people.named("Hopper").id, gallery);
        writePhoto(shelf.photo, readPhoto(shelf.photo) + cv::Scalar::all(1));
        QCOMPARE(shelf.names(), "?");
        fs::last_write_time(shelf.sidecar, fs::file_time_type::clock::now() + std::chrono::hours(1));
        QCOMPARE(shelf.names(), "?");
    }

    void aFaceThatIsMovedToATaggedPersonRenamesNobody() {
        std::vector<IndexedPhoto> photos;
        for (unsigned view = 0; view < 6; ++view) {
            photos.push_back(madeUpPhoto(view, {viewOf(view / 4, view)}));
            photos.back().faces[0].tag = {view < 4 ? "Alice" : "Bob"};
        }
        photos[0].faces[0].mark = Mark::ofTag("Bob");
        const auto album = std::make_shared<Album>(photos);
        cluster(*album);
        const std::vector<FaceGroup> groups = groupsIn(album);
        QCOMPARE(groups.size(), 2U);
        QCOMPARE(std::set({groups[0].name(), groups[1].name()}), std::set<std::string>({"Alice", "Bob"}));
        QCOMPARE(groups[0].faces.size(), 3U);
    }

    void damagedPacketsAreRefusedOrGiveBoxesInThePicture() {
        const Scratch scratch;
        exiftool({mwgArgument({{"A", boxOf(Who::Collins)}}), microsoftArgument("B", boxOf(Who::Hopper)), "-o",
                  scratch / "a.xmp"});
        const std::string whole = readFile(scratch / "a.xmp");
        QCOMPARE(notesInXmp(whole, 1).regions.size(), 2U);
        std::mt19937 random(1);
        const std::string letters = "0123456789.,-e<>/ n";
        for (int round = 0; round < 500; ++round) {
            std::string packet = whole;
            const std::size_t place =
                round % 2 == 0 ? random() % whole.size() : whole.find("0.", random() % whole.size());
            packet.insert(std::min(place, whole.size()), 1 + random() % 3, letters[random() % letters.size()]);
            try {
                for (const FaceRegion& region : notesInXmp(packet, 1 + round % 8).regions)
                    QVERIFY(cv::Rect2f(0, 0, 1, 1).contains(centreOf(region.box)) && region.box.area() > 0);
            } catch (const Error& error) {
                MIEN_CONTAINS(error.what(), "not valid XMP");
            }
        }
    }
};

QTEST_GUILESS_MAIN(TagsTest)
#include "tags_test.moc"
