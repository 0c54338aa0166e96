#include "vision/gallery/enrolment/samples.h"

#include "vision/faces/picture.h"
#include "vision/faces/pose.h"
#include "vision/gallery/names.h"
#include "vision/media/opencv_io.h"
#include "vision/recognition/naming.h"

#include <opencv2/imgcodecs.hpp>

#include <numbers>
#include <set>

namespace mien {

Sample sampleOf(const Face& face, const std::string& origin) {
    Sample sample{.descriptors = face.descriptors, .origin = origin, .points = face.portrait.points};
    openCvIo().encode(".jpg", face.portrait.pixels, sample.crop, {cv::IMWRITE_JPEG_QUALITY, 92});
    return sample;
}

float worthOf(const Face& face) {
    if (!isFitForNaming(face) || face.isUnverified || face.portrait.pixels.empty())
        return 0;
    return face.quality.size * face.quality.sharpness * std::cos(face.pose.yaw * std::numbers::pi_v<float> / 180);
}

cv::Mat pixelsOf(const Sample& sample) {
    try {
        return sample.crop.empty() ? cv::Mat() : openCvIo().decode(sample.crop, cv::IMREAD_COLOR);
    } catch (const cv::Exception&) {
        return {};
    }
}

Flaw flawOf(const Sample& sample) {
    const cv::Mat pixels = pixelsOf(sample);
    if (pixels.empty())
        return Flaw::None;
    // The crop doesn't tell how large the face was, but one that was tiny is blurred in it.
    const Landmarks points = sample.points.value_or(averageLandmarks(detectionInChip()));
    Face face;
    face.pose = sample.points ? estimatePose(points) : Pose();
    face.quality = measureQuality(Picture(pixels).crop(chipSquare(points), chipSide), chipSide);
    return flawForNaming(face);
}

std::vector<std::vector<std::size_t>> groupByFace(std::span<const Sample> samples) {
    // A few members stand for a group, which keeps a large folder quick.
    constexpr std::size_t membersCompared = 8;
    constexpr std::size_t groupsCompared = 50;
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const auto matches = [&](std::size_t member) {
            // The user has given both as one person's, so half a near miss is enough.
            return compareFaces(samples[index].descriptors, samples[member].descriptors, Strictness::Balanced).margin >=
                   nearMiss / 2;
        };
        // A face that matches several groups joins them into one.
        std::vector<std::size_t> joined;
        for (std::vector<std::size_t>& group : std::span(groups).first(std::min(groups.size(), groupsCompared)))
            if (std::ranges::any_of(std::span(group).first(std::min(group.size(), membersCompared)), matches))
                std::ranges::copy(std::exchange(group, {}), std::back_inserter(joined));
        joined.push_back(index);
        groups.push_back(std::move(joined));
        std::erase(groups, std::vector<std::size_t>());
        std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.size(); });
    }
    for (std::vector<std::size_t>& group : groups)
        std::ranges::sort(group);
    return groups;
}

std::vector<bool> oddOnesOut(std::span<const Sample> samples) {
    std::vector<bool> odd(samples.size(), true);
    if (const auto groups = groupByFace(samples); !groups.empty())
        for (const std::size_t member : groups.front())
            odd[member] = false;
    return odd;
}

std::vector<Error> doubtsAbout(const Enrolment& enrolment) {
    const std::vector<Sample>& samples = enrolment.samples;
    const std::vector<bool> odd = oddOnesOut(samples);
    const std::size_t typical = std::find(odd.begin(), odd.end(), false) - odd.begin();
    std::vector<Error> doubts;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (odd[i])
            doubts.push_back(Error("The face in %1 doesn't look like the one in %2, though both are given as %3.",
                                   {samples[i].origin, samples[typical].origin, enrolment.name}));
        if (flawOf(samples[i]) != Flaw::None)
            doubts.push_back(
                Error("The face in %1 is small, dark, blurred or turned away, so it makes a poor sample of %2.",
                      {samples[i].origin, enrolment.name}));
    }
    return doubts;
}

std::vector<Error> warningsFor(const Enrolment& enrolment, const Matcher& matcher) {
    const std::string& name = enrolment.name;
    std::vector<Error> warnings;
    std::set<std::string> mentioned;
    for (const Sample& sample : enrolment.samples) {
        for (const Identity& other : matcher.rank(sample.descriptors, Strictness::Balanced, 2))
            if (other.margin >= 0 && other.name != name && mentioned.insert(other.name).second)
                warnings.push_back(Error("This face looks like %1, who is already enrolled.", {other.name}));
        const std::optional<Identity> own = matcher.compareWith(name, sample.descriptors, Strictness::Balanced);
        // A new sample is most useful when the old ones nearly miss it.
        if (own && own->margin < nearMiss && mentioned.insert(name).second)
            warnings.push_back(Error("This face doesn't look like the samples that %1 already has.", {name}));
    }
    if (const std::optional<Error> advice = adviceOnSamples(enrolment, matcher); advice && warnings.empty())
        warnings.push_back(*advice);
    return warnings;
}

std::vector<Error> warningsOfSimilarNames(std::span<const Enrolment> enrolments, std::span<const Person> enrolled) {
    SimilarNames names;
    for (const Person& person : enrolled)
        names.add(person.name);
    std::vector<Error> warnings;
    for (const Enrolment& enrolment : enrolments)
        if (const std::optional<Error> warning = names.addWithWarning(normalisedName(enrolment.name)))
            warnings.push_back(*warning);
    return warnings;
}

std::optional<Error> adviceOnSamples(const Enrolment& enrolment, const Matcher& matcher, bool areEnrolled) {
    constexpr std::size_t enough = 3;
    const auto hasRivals = [&](const Sample& one) { return matcher.hasCloseRivals(one.descriptors, enrolment.name); };
    if (matcher.countSamplesOf(enrolment.name) + (areEnrolled ? 0 : enrolment.samples.size()) >= enough ||
        std::ranges::none_of(enrolment.samples, hasRivals))
        return std::nullopt;
    return Error("Other enrolled people resemble this face, so it will often go unnamed. Three samples from different "
                 "days tell it from theirs.");
}

std::optional<Error> adviceOnSamples(std::span<const Enrolment> added, const Gallery& gallery) {
    constexpr std::size_t mostJudged = 1000;
    constexpr int mostListed = 10;
    if (added.size() > mostJudged)
        return std::nullopt;
    const Matcher matcher(gallery.roster());
    std::string names;
    int count = 0;
    for (const Enrolment& person : added)
        if (adviceOnSamples({normalisedName(person.name), person.samples}, matcher, true) && ++count <= mostListed)
            names += (count > 1 ? ", " : "") + person.name;
    if (count == 0)
        return std::nullopt;
    return Error("People who need more samples to be told from the others (%1): %2.",
                 {std::to_string(count), count > mostListed ? names + ", …" : names});
}

} // namespace mien
