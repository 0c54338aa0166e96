#include "vision/library/album.h"

#include "vision/library/copies.h"
#include "vision/media/digest.h"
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

} // namespace

Mark Mark::ofTag(const std::string& name) {
    return {Kind::Tagged,
            std::stoll(digestOf({reinterpret_cast<const unsigned char*>(name.data()), name.size()}).substr(0, 15),
                       nullptr, 16)};
}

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
    for (const auto& [model, values] : numbers) {
        std::vector<float> floats(values.size());
        cv::Mat(1, model->size, CV_16F, const_cast<HalfFloat*>(values.data()))
            .convertTo(cv::Mat(1, model->size, CV_32F, floats.data()), CV_32F);
        all.emplace_back(*model, std::move(floats));
    }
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
    photos.reserve(indexed.size());
    faces.reserve(std::accumulate(indexed.begin(), indexed.end(), std::size_t{0},
                                  [](std::size_t sum, const IndexedPhoto& one) { return sum + one.faces.size(); }));
    for (IndexedPhoto& one : indexed) {
        for (AlbumFace& face : one.faces)
            faces.emplace_back(std::move(face)).photo = photos.size();
        photos.push_back(std::move(one.photo));
        one.faces = {};
    }

    models = commonModels(faces);
    if (!faces.empty())
        findScalings(bestOf(models));
}

/// A face that lacks the model is like no other, and counts as poor.
void Album::findScalings(const RecognitionModel& model) {
    constexpr std::size_t batch = 512;
    parts_ = {&model};
    if (model.calibration.primaryShare > 0)
        parts_.push_back(&primaryModel);
    scalings_.resize(faces.size());
    for (std::size_t first = 0; first < faces.size(); first += batch) {
        std::vector<Descriptors> described;
        for (AlbumFace& face : std::span(faces).subspan(first, std::min(batch, faces.size() - first))) {
            if (Descriptors& own = described.emplace_back(face.descriptors()); !findDescriptor(own, model)) {
                own.emplace_back(model, std::vector<float>(model.size));
                face.clarity = Clarity::Poor;
            }
        }
        const std::vector<Likeness> likenesses = Likeness::of(described, model, &Calibration::groupLimit);
        for (std::size_t i = 0; i < likenesses.size(); ++i) {
            Scaling& scaling = scalings_[first + i];
            const cv::Mat values(likenesses[i].values);
            for (int part = 0, start = 0; part < std::ssize(parts_); start += parts_[part++]->size)
                scaling.factors.at(part) = static_cast<float>(
                    cv::norm(values.rowRange(start, start + parts_[part]->size)) /
                    std::max(cv::norm(findDescriptor(described[i], *parts_[part])->values()), 1e-20));
            // Two doubtful faces must match strictly.
            scaling.bias = likenesses[i].bias +
                           (faces[first + i].clarity == Clarity::Good ? 0 : allowance(Strictness::Strict) / 2);
        }
    }
}

Likeness Album::likenessOf(std::size_t face) const {
    Likeness likeness{{}, scalings_[face].bias};
    likeness.values.resize(parts_.front()->size + (parts_.size() > 1 ? parts_.back()->size : 0));
    float* next = likeness.values.data();
    for (std::size_t part = 0; part < parts_.size(); next += parts_[part++]->size) {
        const auto own = std::ranges::find(faces[face].numbers, parts_[part], &CompactDescriptor::model);
        if (const int size = parts_[part]->size; own != faces[face].numbers.end())
            cv::Mat(1, size, CV_16F, const_cast<HalfFloat*>(own->values.data()))
                .convertTo(cv::Mat(1, size, CV_32F, next), CV_32F, scalings_[face].factors.at(part));
    }
    return likeness;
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
    const auto first = std::ranges::lower_bound(faces, photo, {}, &AlbumFace::photo);
    const auto last = std::ranges::upper_bound(faces, photo, {}, &AlbumFace::photo);
    std::vector<std::size_t> found(last - first);
    std::iota(found.begin(), found.end(), first - faces.begin());
    return found;
}

} // namespace mien
