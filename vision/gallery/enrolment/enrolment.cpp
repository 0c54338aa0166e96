#include "vision/gallery/enrolment/enrolment.h"

namespace mien {
namespace {

Error unclearWhich(const std::string& source, std::size_t faces) {
    return Error("%1 has %2 faces, and it isn't clear which is meant.", {source, std::to_string(faces)});
}

} // namespace

void findFacesToEnrol(const Analyzer& analyzer, std::span<const std::filesystem::path> photos,
                      const AnalysisSettings& settings, const std::function<void(PhotoResult)>& sink,
                      const Progress& progress) {
    const float certain = analyzer.detector(settings.detector, Medium::Photo).scores().certain;
    const auto withoutBackground = [&](PhotoResult photo) {
        const auto isCertain = [&](const Face& face) { return face.detection.score >= certain; };
        if (const auto subject = std::ranges::find_if(photo.faces, isCertain); subject != photo.faces.end())
            photo.faces.erase(std::remove_if(subject + 1, photo.faces.end(), std::not_fn(isCertain)),
                              photo.faces.end());
        sortFromLeft(photo.faces);
        sink(std::move(photo));
    };
    analysePhotos(analyzer, photos, settings.forDescribing(), withoutBackground, progress);
    progress.throwIfCancelled();
}

LargestFace largestFaceIn(const std::filesystem::path& photo, const Analyzer& analyzer,
                          const AnalysisSettings& settings) {
    LargestFace largest;
    const auto takeLargest = [&](const PhotoResult& result) {
        if (result.error)
            throw Error(*result.error);
        if (result.faces.empty())
            throw Error("No face was found in %1.", {photo});
        largest = {result.faces.front(), result.warnings};
        if (result.faces.size() > 1)
            largest.warnings.push_back(
                Error("%1 has %2 faces; the largest is used.", {photo, std::to_string(result.faces.size())}));
        if (!isFitForNaming(largest.face))
            largest.warnings.push_back(
                Error("The face in %1 is too small, dark, blurred or turned for a reliable answer.", {photo}));
    };
    analysePhotos(analyzer, std::span(&photo, 1), settings.forDescribing(), takeLargest);
    return largest;
}

void sortFromLeft(std::vector<Face>& faces) {
    std::ranges::stable_sort(faces, {}, [](const Face& face) { return centreOf(face.detection.box).x; });
}

Face chooseFace(const std::vector<Face>& faces, const std::string& source, std::optional<int> which) {
    if (faces.empty())
        throw Error("No face was found in %1.", {source});
    if (!which && faces.size() > 1)
        throw unclearWhich(source, faces.size());
    if (which.value_or(1) > std::ssize(faces))
        throw Error("%1 has no face number %2: %3 found.",
                    {source, std::to_string(which.value_or(1)), std::to_string(faces.size())});
    return faces.at(which.value_or(1) - 1);
}

Error GroupPhoto::refusal() const {
    return unclearWhich(file, faces.size());
}

GroupPhoto groupPhotoOf(const PhotoResult& photo) {
    GroupPhoto group{photo.file, {}};
    for (const Face& face : photo.faces)
        group.faces.push_back(sampleOf(face, photo.file.filename()));
    return group;
}

void adoptMatchingFaces(std::vector<Sample>& samples, std::vector<GroupPhoto>& photos) {
    if (samples.empty() || photos.empty())
        return;
    Roster own;
    own.addPerson(0, {});
    for (auto sample = samples.begin(); const bool isOdd : oddOnesOut(samples))
        if (const Descriptors& descriptors = sample++->descriptors; !isOdd)
            own.addSample(0, descriptors);
    const Matcher matcher(std::move(own));
    const auto isTheirs = [&](const Sample& face) {
        return matcher.identify(face.descriptors, Strictness::Balanced).has_value();
    };
    for (GroupPhoto& photo : std::exchange(photos, {})) {
        if (std::ranges::count_if(photo.faces, isTheirs) == 1)
            samples.push_back(std::move(*std::ranges::find_if(photo.faces, isTheirs)));
        else
            photos.push_back(std::move(photo));
    }
}

} // namespace mien
