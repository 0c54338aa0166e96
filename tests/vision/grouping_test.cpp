#include "tests/support/albums.h"
#include "tests/support/testing.h"
#include "vision/library/clustering.h"
#include "vision/library/groups.h"

using namespace mien;
using namespace mien::test;

namespace {

using Partition = std::set<std::set<std::size_t>>;

std::shared_ptr<Album> albumOf(const std::vector<Descriptors>& faces, Clarity clarity = Clarity::Good) {
    std::vector<IndexedPhoto> photos;
    photos.reserve(faces.size());
    for (const Descriptors& face : faces)
        photos.push_back(madeUpPhoto(photos.size(), {face}, clarity));
    auto album = std::make_shared<Album>(photos);
    cluster(*album);
    return album;
}

std::vector<FaceGroup> groupsOf(const std::shared_ptr<Album>& album, const std::vector<Mark>& marks = {},
                                const GalleryState& gallery = {}) {
    return Grouper(album, std::make_shared<GalleryState>(gallery), Strictness::Balanced).groups(marks);
}

Partition partitionOf(const std::vector<FaceGroup>& groups) {
    Partition parts;
    for (const FaceGroup& group : groups)
        parts.emplace(group.faces.begin(), group.faces.end());
    return parts;
}

/// Average linkage as the textbook has it, from all the pairs.
Partition plainLinkage(const Album& album) {
    std::vector<std::set<std::size_t>> parts(album.faces.size());
    std::vector<std::vector<float>> sums(parts.size());
    for (std::size_t a = 0; a < parts.size(); ++a) {
        parts[a] = {a};
        for (std::size_t other = 0; other < album.faces.size(); ++other)
            sums[a].push_back(album.likenessOf(a).marginWith(album.likenessOf(other)));
    }
    while (true) {
        std::tuple<float, std::size_t, std::size_t> best{-1, 0, 0};
        for (std::size_t a = 0; a < parts.size(); ++a)
            for (std::size_t b = 0; b < a; ++b)
                if (const std::size_t pairs = parts[a].size() * parts[b].size(); pairs > 0)
                    best = std::max(best, {sums[a][b] / static_cast<float>(pairs), a, b});
        const auto [margin, kept, joined] = best;
        if (margin < 0)
            break;
        parts[kept].merge(parts[joined]);
        for (std::size_t other = 0; other < parts.size(); ++other)
            sums[kept][other] = sums[other][kept] = sums[kept][other] + sums[joined][other];
    }
    Partition all(parts.begin(), parts.end());
    all.erase(std::set<std::size_t>());
    return all;
}

GalleryState galleryOf(const std::vector<Enrolment>& people) {
    GalleryState state;
    for (PersonId id = 1; id <= std::ssize(people); ++id)
        state.people[id] = {id, people[id - 1].name};
    state.matcher = matcherFor(people);
    return state;
}

} // namespace

class GroupingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void strictnessShiftsWhichFacesJoin() {
        const Descriptors face = viewOf(1, 0);
        const Calibration& fitted = bestOf(recognitionModels()).calibration;
        const float atLimit = fitted.marginScale * (fitted.groupLimit - fitted.aloneLimit);
        for (const float margin : {-0.01F, 0.01F}) {
            for (const Strictness strictness : {Strictness::Strict, Strictness::Balanced, Strictness::Lenient}) {
                Album album({madeUpPhoto(1, {face}), madeUpPhoto(2, {lookAlikeOf(face, atLimit + margin)})});
                cluster(album, {}, strictness);
                QCOMPARE(album.faces[0].cluster == album.faces[1].cluster, margin + allowance(strictness) >= 0);
            }
        }
    }

    void aFewFacesThatLackTheBestModelDontHoldTheOthersBack() {
        std::vector<IndexedPhoto> photos{madeUpPhoto(0, {{primaryOf(viewOf(1, 0))}})};
        for (unsigned view = 1; view < 6; ++view)
            photos.push_back(madeUpPhoto(view, {viewOf(1, view)}));
        const Album album(photos);
        QVERIFY(&bestOf(album.models) == &bestOf(recognitionModels()));
        QCOMPARE(std::ranges::count(album.faces, Clarity::Poor, &AlbumFace::clarity), 1);
    }

    void agreesWithPlainAverageLinkage() {
        for (unsigned seed = 0; seed < 4; ++seed) {
            std::mt19937 random(seed);
            std::vector<Descriptors> faces(300); // more than one tile
            for (unsigned view = 0; Descriptors & face : faces)
                face = viewOf(100 * seed + random() % (1 + random() % 60), view++,
                              0.6F + 0.1F * static_cast<float>(random() % 8));
            const auto album = albumOf(faces);
            const Partition expected = plainLinkage(*album);
            QVERIFY(expected.size() > 20 && expected.size() < 150);
            QVERIFY(partitionOf(groupsOf(album)) == expected);
        }
    }

    void burstsOfOnePersonJoin() {
        std::vector<Descriptors> faces;
        for (unsigned shot = 0; shot < 200; ++shot) {
            faces.push_back(viewOf(1, shot / 50));
            approach(faces.back(), viewOf(1, 10 + shot), 0.1F);
        }
        QCOMPARE(groupsOf(albumOf(faces)).size(), 1U);
    }

    void facesBetweenTwoPeopleDoNotChainThem() {
        std::vector<Descriptors> faces;
        for (unsigned view = 0; view < 12; ++view)
            faces.push_back(viewOf(1 + view / 6, view));
        for (const float share : {0.25F, 0.5F, 0.75F}) {
            faces.push_back(viewOf(1, 20, 0));
            approach(faces.back(), viewOf(2, 20, 0), share);
        }
        const auto album = albumOf(faces);
        QVERIFY(album->likenessOf(13).marginWith(album->likenessOf(0)) > 0 &&
                album->likenessOf(13).marginWith(album->likenessOf(6)) > 0);
        QCOMPARE(groupsOf(album).size(), 2U);
        QVERIFY(album->faces[0].cluster != album->faces[6].cluster);
    }

    void poorFacesAndThoseOfOnePhotoStayApart() {
        QCOMPARE(groupsOf(albumOf({viewOf(1, 1), viewOf(1, 2)})).size(), 1U);
        const auto poor = albumOf({viewOf(1, 1), viewOf(1, 2)}, Clarity::Poor);
        const std::vector<FaceGroup> groups = groupsOf(poor, {}, galleryOf({{"A", {{viewOf(1, 1)}}}}));
        QVERIFY(groups.size() == 2 && !groups[0].person && !groups[1].person);
        QVERIFY(facesLike(viewOf(1, 1), *poor, groups, Strictness::Lenient).empty());

        const auto twins = std::make_shared<Album>(std::vector{madeUpPhoto(0, {viewOf(1, 1), viewOf(1, 2)})});
        cluster(*twins);
        QCOMPARE(groupsOf(twins).size(), 2U);
    }

    void correctionsHoldAndNewFacesFollowTheirGroup() {
        using enum Mark::Kind;
        const auto album = albumOf({viewOf(1, 0), viewOf(1, 1), viewOf(1, 2), viewOf(1, 3), viewOf(2, 0), viewOf(2, 1),
                                    viewOf(3, 0), viewOf(3, 1)});
        const GalleryState gallery = galleryOf({{"A", {{viewOf(1, 9)}}}});
        QVERIFY(partitionOf(groupsOf(album)) == Partition({{0, 1, 2, 3}, {4, 5}, {6, 7}}));

        const std::vector<Mark> marks{{Together, 1}, {Together, 1}, {Apart, 2}, {}, {Person, 1}, {}, {Ignored}, {}};
        const std::vector<FaceGroup> groups = groupsOf(album, marks, gallery);
        QVERIFY(partitionOf(groups) == Partition({{0, 1, 3, 4, 5}, {6, 7}, {2}}));
        QCOMPARE(groups[0].person.value().name, "A");
        QVERIFY(groups[0].faces.back() >= 4 && groups[1].isIgnored && !groups[2].person);
        QVERIFY(facesLike(viewOf(3, 5), *album, groups, Strictness::Balanced).empty());
    }

    void aSearchFindsOnePersonAndEnrolmentVariedTypicalFaces() {
        std::vector<Descriptors> faces;
        for (unsigned view = 0; view < 40; ++view)
            faces.push_back(viewOf(view % 4, view < 20 ? 0 : view));
        const auto album = albumOf(faces);
        const std::vector<FaceGroup> groups = groupsOf(album);
        const std::vector<std::size_t> found = facesLike(viewOf(2, 99), *album, groups, Strictness::Balanced);
        QCOMPARE(found.size(), 10U);
        QVERIFY(std::ranges::all_of(found, [](std::size_t face) { return face % 4 == 2; }));
        QVERIFY(facesLike(viewOf(7, 0), *album, groups, Strictness::Balanced).empty());

        std::vector<std::size_t> chosen = facesToEnrol(*album, groups[0].faces);
        QCOMPARE(chosen.size(), 5U);
        QVERIFY(std::ranges::find(chosen, groups[0].faces.back()) == chosen.end());
        QCOMPARE(std::ranges::count_if(std::span(chosen).first(4), [](std::size_t face) { return face < 20; }), 1);
    }
};

QTEST_GUILESS_MAIN(GroupingTest)
#include "grouping_test.moc"
