#include "vision/library/copies.h"

#include "vision/faces/geometry.h"

#include <numeric>
#include <unordered_map>

namespace mien {
namespace {

/// In grey levels, between the fingerprints of a photo and of a smaller copy.
constexpr int copyTolerance = 3;

int brightnessOf(const IndexedPhoto& one) {
    return std::accumulate(one.photo.fingerprint.begin(), one.photo.fingerprint.end(), 0);
}

/// The index of the face of `other` that lies where `face` does in `own`.
std::optional<std::size_t> counterpartOf(const AlbumFace& face, const IndexedPhoto& own, const IndexedPhoto& other) {
    const cv::Rect2f box = fractionsOf(face.detection.box, own.photo.size);
    for (std::size_t i = 0; i < other.faces.size(); ++i)
        if (std::abs(other.faces[i].seconds - face.seconds) < 0.25 &&
            markOneFace(box, fractionsOf(other.faces[i].detection.box, other.photo.size)))
            return i;
    return std::nullopt;
}

/// Whether each face of `own` is in `other` too, within that `separation`, unless it would be too small to be found.
bool hasFacesOf(const IndexedPhoto& own, const IndexedPhoto& other, float most) {
    constexpr float surelyFound = 40;
    constexpr float comparable = 24;
    const float scale =
        std::min(static_cast<float>(other.photo.size.width) / static_cast<float>(own.photo.size.width), 1.0F);
    return std::ranges::all_of(own.faces, [&](const AlbumFace& face) {
        const float width = face.detection.box.width * scale;
        const std::optional<std::size_t> place = counterpartOf(face, own, other);
        if (!place)
            return face.isDrawn || face.clarity == Clarity::Poor || width < surelyFound;
        const AlbumFace& same = other.faces[*place];
        const bool isRough = std::min(face.clarity, same.clarity) == Clarity::Poor || width < surelyFound;
        return face.isDrawn || same.isDrawn || std::min(width, same.detection.box.width) < comparable ||
               separation(face.descriptors(), same.descriptors()) < (isRough && most >= AlbumFace::sameShot ? 1 : most);
    });
}

bool haveSameFaces(const IndexedPhoto& a, const IndexedPhoto& b, float most) {
    return a.photo.isVideo == b.photo.isVideo && hasFacesOf(a, b, most) && hasFacesOf(b, a, most);
}

/// The shots of a burst are as alike as copies are, but they have one size and format, and their faces differ.
bool isCopy(const IndexedPhoto& a, const IndexedPhoto& b) {
    constexpr float onlyRecompressed = 0.2F;
    const bool mayBeBurst =
        a.photo.size == b.photo.size && a.photo.files[0].extension() == b.photo.files[0].extension();
    const auto isNear = [=](int x, int y) { return std::abs(x - y) <= (mayBeBurst ? 1 : copyTolerance); };
    // A video's fingerprint is of its first frame alone.
    return !a.photo.isVideo && std::ranges::equal(a.photo.fingerprint, b.photo.fingerprint, isNear) &&
           std::abs(a.photo.size.aspectRatio() / b.photo.size.aspectRatio() - 1) < 0.01 &&
           haveSameFaces(a, b, mayBeBurst ? onlyRecompressed : AlbumFace::sameShot);
}

/// For files of one name, such as a RAW file and the JPEG made from it, whose tones and edges may differ.
bool isSameShot(const IndexedPhoto& a, const IndexedPhoto& b) {
    const auto normalised = [](const Fingerprint& fingerprint) {
        cv::Mat levels;
        cv::Mat(fingerprint, false).convertTo(levels, CV_32F);
        cv::normalize(levels - cv::mean(levels), levels);
        return levels;
    };
    return !a.photo.isVideo && normalised(a.photo.fingerprint).dot(normalised(b.photo.fingerprint)) > 0.9 &&
           haveSameFaces(a, b, 1);
}

void absorbCopy(IndexedPhoto& original, IndexedPhoto& copy) {
    std::vector<std::filesystem::path>& files = original.photo.files;
    for (std::filesystem::path& file : std::exchange(copy.photo.files, {}))
        if (std::ranges::find(files, file) == files.end())
            files.push_back(std::move(file));
    original.photo.taken = std::min(original.photo.taken, copy.photo.taken);
    for (AlbumFace& face : copy.faces) {
        if (face.tag.name.empty())
            continue;
        if (const std::optional<std::size_t> place = counterpartOf(face, copy, original); !place) {
            face.detection = scaled(face.detection, static_cast<float>(original.photo.size.width) /
                                                        static_cast<float>(copy.photo.size.width));
            original.faces.push_back(std::move(face));
        } else if (NameTag& tag = original.faces[*place].tag; tag.name.empty() || (tag.isMatch && !face.tag.isMatch)) {
            tag = face.tag;
        }
    }
}

} // namespace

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
    std::unordered_map<std::string, IndexedPhoto*> byStem;
    for (IndexedPhoto& one : all) {
        IndexedPhoto*& namesake = byStem[std::filesystem::path(one.photo.files[0]).replace_extension()];
        IndexedPhoto* original = namesake && isSameShot(*namesake, one) ? namesake : originalOf(one);
        if (original)
            absorbCopy(*original, one);
        else
            originals[brightnessOf(one)].emplace_back(rowOf(one), &one);
        if (!namesake && !one.photo.isVideo)
            namesake = original ? original : &one;
    }
    std::erase_if(all, [](const IndexedPhoto& one) { return one.photo.files.empty(); });
}

} // namespace mien
