#include "vision/library/album.h"

#include "vision/recognition/matcher.h"

#include <numeric>
#include <set>

namespace mien {
namespace {

/// In grey levels, between the fingerprints of a photo and of a smaller copy.
constexpr int copyTolerance = 3;

int brightnessOf(const IndexedPhoto& one) {
    return std::accumulate(one.photo.fingerprint.begin(), one.photo.fingerprint.end(), 0);
}

/// The shots of a burst are as alike as copies are, but they have one size, and their faces differ.
bool isCopy(const IndexedPhoto& a, const IndexedPhoto& b) {
    constexpr float onlyRecompressed = 0.2F;
    const bool hasSameSize = a.photo.size == b.photo.size;
    const auto isNear = [=](int x, int y) { return std::abs(x - y) <= (hasSameSize ? 1 : copyTolerance); };
    if (!std::ranges::equal(a.photo.fingerprint, b.photo.fingerprint, isNear))
        return false;
    if (!hasSameSize)
        return std::abs(a.photo.size.aspectRatio() / b.photo.size.aspectRatio() - 1) < 0.01;
    return a.faces.size() == b.faces.size() && std::ranges::all_of(a.faces, [&](const AlbumFace& face) {
               return std::ranges::any_of(b.faces, [own = face.descriptors()](const AlbumFace& other) {
                   return separation(own, other.descriptors()) < onlyRecompressed;
               });
           });
}

/// Gives the files of each copy to its original: the one that has corrections, or else the largest.
void joinCopies(std::vector<IndexedPhoto>& all) {
    std::ranges::stable_sort(all, std::greater(), [](const IndexedPhoto& one) {
        const auto isMarked = [](const AlbumFace& face) { return face.mark != Mark(); };
        return std::pair(std::ranges::any_of(one.faces, isMarked), one.photo.size.area());
    });
    // A copy's mean is within a level, so few need to be compared.
    constexpr int window = std::tuple_size_v<Fingerprint>;
    // One row of each fingerprint is stored contiguously, or every comparison would miss the cache.
    using Row = std::array<unsigned char, 16>;
    const auto rowOf = [](const IndexedPhoto& one) {
        Row row{};
        std::copy_n(&one.photo.fingerprint[window / 2], row.size(), row.begin());
        return row;
    };
    const auto distance = [](const Row& a, const Row& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(),
                                  [](int x, int y) { return std::abs(x - y); });
    };
    std::map<int, std::vector<std::pair<Row, IndexedPhoto*>>> originals;
    const auto originalOf = [&](const IndexedPhoto& one) -> IndexedPhoto* {
        const int brightness = brightnessOf(one);
        const Row own = rowOf(one);
        for (auto near = originals.lower_bound(brightness - window);
             near != originals.end() && near->first <= brightness + window; ++near)
            for (const auto& [row, original] : near->second)
                if (distance(row, own) <= copyTolerance * std::ssize(row) && isCopy(*original, one))
                    return original;
        return nullptr;
    };
    for (IndexedPhoto& one : all) {
        IndexedPhoto* original = originalOf(one);
        if (!original) {
            originals[brightnessOf(one)].emplace_back(rowOf(one), &one);
            continue;
        }
        std::vector<std::filesystem::path>& files = original->photo.files;
        for (std::filesystem::path& file : std::exchange(one.photo.files, {}))
            if (std::ranges::find(files, file) == files.end())
                files.push_back(std::move(file));
    }
    std::erase_if(all, [](const IndexedPhoto& one) { return one.photo.files.empty(); });
}

/// A few photos that can't be read again must not keep a whole folder on an older model.
std::vector<const RecognitionModel*> commonModels(const std::vector<AlbumFace>& faces) {
    std::map<const RecognitionModel*, std::size_t> counts;
    std::vector<const RecognitionModel*> models;
    for (const AlbumFace& face : faces)
        for (const CompactDescriptor& one : face.numbers)
            if (++counts[one.model] == faces.size() - faces.size() / 5)
                models.push_back(one.model);
    return models;
}

/// A face that lacks the model is like no other, and counts as poor.
std::vector<Likeness> likenessesOf(std::vector<AlbumFace>& faces, const RecognitionModel& model) {
    constexpr std::size_t batch = 512;
    std::vector<Likeness> likenesses;
    likenesses.reserve(faces.size());
    for (std::size_t first = 0; first < faces.size(); first += batch) {
        const std::span some = std::span(faces).subspan(first, std::min(batch, faces.size() - first));
        std::vector<Descriptors> described;
        for (AlbumFace& face : some) {
            if (Descriptors& own = described.emplace_back(face.descriptors()); !findDescriptor(own, model)) {
                own.emplace_back(model, std::vector<float>(model.size));
                face.clarity = Clarity::Poor;
            }
        }
        std::ranges::move(Likeness::of(described, model, &Calibration::groupLimit), std::back_inserter(likenesses));
    }
    // Two doubtful faces must match strictly.
    for (std::size_t i = 0; i < faces.size(); ++i)
        if (faces[i].clarity != Clarity::Good)
            likenesses[i].bias += allowance(Strictness::Strict) / 2;
    return likenesses;
}

} // namespace

bool Decision::isAbout(const cv::Rect2f& otherBox) const {
    return intersectionOverUnion(box, otherBox) > 0.5F;
}

cv::Rect2f fractionsOf(const cv::Rect2f& box, cv::Size picture) {
    const cv::Size2f size(picture);
    return {box.x / size.width, box.y / size.height, box.width / size.width, box.height / size.height};
}

std::vector<CompactDescriptor> AlbumFace::numbersOf(const Descriptors& descriptors) {
    std::vector<CompactDescriptor> numbers;
    for (const Descriptor& one : descriptors)
        numbers.push_back({&one.model(), std::vector<HalfFloat>(one.values().begin(), one.values().end())});
    return numbers;
}

Descriptors AlbumFace::descriptors() const {
    Descriptors all;
    for (const auto& [model, values] : numbers)
        all.emplace_back(*model, std::vector<float>(values.begin(), values.end()));
    return all;
}

Album::Album(std::vector<IndexedPhoto> indexed) {
    const auto sortByPath = [&] {
        std::ranges::sort(
            indexed, {}, [](const IndexedPhoto& one) -> auto& { return one.photo.files.front().native(); });
    };
    sortByPath();
    joinCopies(indexed);
    sortByPath();
    for (IndexedPhoto& one : indexed) {
        for (AlbumFace& face : one.faces)
            faces.emplace_back(std::move(face)).photo = photos.size();
        photos.push_back(std::move(one.photo));
    }

    models = commonModels(faces);
    if (!faces.empty())
        likenesses = likenessesOf(faces, bestOf(models));
}

std::vector<std::size_t> Album::photosOf(std::span<const std::size_t> someFaces) const {
    std::set<std::size_t> found;
    for (const std::size_t face : someFaces)
        found.insert(faces[face].photo);
    return {found.begin(), found.end()};
}

} // namespace mien
