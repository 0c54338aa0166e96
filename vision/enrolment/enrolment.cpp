#include "vision/enrolment/enrolment.h"

#include <opencv2/imgcodecs.hpp>

#include <set>

namespace mien {

void findFacesToEnrol(const Analyzer& analyzer, std::span<const std::filesystem::path> photos, int minFace,
                      const std::function<void(PhotoResult)>& sink, const Progress& progress) {
    const auto sorted = [&](PhotoResult photo) {
        sortFromLeft(photo.faces);
        sink(std::move(photo));
    };
    analysePhotos(analyzer, photos, {.analyses = {Analysis::Recognition}, .minFace = minFace}, sorted, progress);
    progress.throwIfCancelled();
}

void sortFromLeft(std::vector<Face>& faces) {
    std::stable_sort(faces.begin(), faces.end(), [](const Face& a, const Face& b) {
        return centreOf(a.detection.box).x < centreOf(b.detection.box).x;
    });
}

Face chooseFace(const std::vector<Face>& faces, const std::string& source, std::optional<int> which) {
    const std::string count = std::to_string(faces.size());
    if (faces.empty())
        throw Error("No face was found in %1.", {source});
    if (!which && faces.size() > 1)
        throw Error("%1 has %2 faces, and it isn't clear which is meant.", {source, count});
    if (which.value_or(1) > std::ssize(faces))
        throw Error("%1 has no face number %2: %3 found.", {source, std::to_string(which.value_or(1)), count});
    return faces.at(which.value_or(1) - 1);
}

Sample sampleOf(const Face& face, const std::string& origin) {
    Sample sample{.descriptors = face.descriptors, .origin = origin};
    cv::imencode(".jpg", face.chip, sample.crop, {cv::IMWRITE_JPEG_QUALITY, 95});
    return sample;
}

std::vector<Error> warningsFor(const Enrolment& enrolment, const Matcher& matcher) {
    // Well beyond the limit for a name: a new sample is most useful when the old ones don't quite cover it.
    constexpr float unlike = -0.07F;
    const std::string& name = enrolment.name;
    std::vector<Error> warnings;
    std::set<std::string> mentioned;
    for (const Sample& sample : enrolment.samples) {
        for (const Identity& other : matcher.rank(sample.descriptors, Strictness::Balanced, 2))
            if (other.margin >= 0 && other.name != name && mentioned.insert(other.name).second)
                warnings.push_back(Error("This face looks like %1, who is already enrolled.", {other.name}));
        const std::optional<Identity> own = matcher.compareWith(name, sample.descriptors, Strictness::Balanced);
        if (own && own->margin < unlike && mentioned.insert(name).second)
            warnings.push_back(Error("This face doesn't look like the samples that %1 already has.", {name}));
    }
    return warnings;
}

} // namespace mien
