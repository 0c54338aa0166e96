#include "vision/library/album.h"

#include "vision/library/copies.h"
#include "vision/recognition/matcher.h"

#include <numeric>

namespace mien {
namespace {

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

bool Decision::isAbout(const cv::Rect2f& otherBox, double otherSeconds) const {
    return std::abs(seconds - otherSeconds) < 0.01 && intersectionOverUnion(box, otherBox) > 0.5F;
}

cv::Rect2f fractionsOf(const cv::Rect2f& box, cv::Size picture) {
    const cv::Size2f size(picture);
    return {box.x / size.width, box.y / size.height, box.width / size.width, box.height / size.height};
}

cv::Rect2f boxOfFractions(const cv::Rect2f& fractions, cv::Size picture) {
    const cv::Size2f size(picture);
    return {fractions.x * size.width, fractions.y * size.height, fractions.width * size.width,
            fractions.height * size.height};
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
    const auto sortByTime = [&] {
        std::ranges::sort(indexed, {}, [](const IndexedPhoto& one) {
            return std::tie(one.photo.taken, one.photo.files.front().native());
        });
    };
    sortByTime();
    joinCopies(indexed);
    sortByTime();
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
    std::vector<std::size_t> found;
    for (const std::size_t face : someFaces)
        found.push_back(faces[face].photo);
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::vector<std::size_t> Album::facesTogether(std::span<const std::vector<std::size_t>> sets) const {
    std::vector<std::size_t> counts(photos.size());
    for (const std::vector<std::size_t>& set : sets)
        for (const std::size_t photo : photosOf(set))
            ++counts[photo];
    std::vector<std::size_t> found;
    for (const std::vector<std::size_t>& set : sets)
        std::ranges::copy_if(set, std::back_inserter(found),
                             [&](std::size_t face) { return counts[faces[face].photo] == sets.size(); });
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::vector<std::size_t> Album::facesIn(std::size_t photo) const {
    const auto [first, last] = std::ranges::equal_range(faces, photo, {}, &AlbumFace::photo);
    std::vector<std::size_t> found(last - first);
    std::iota(found.begin(), found.end(), first - faces.begin());
    return found;
}

} // namespace mien
