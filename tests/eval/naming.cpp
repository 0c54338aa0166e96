// The naming figures of docs/accuracy.md. Each photo is described once, and then matched against many galleries.
#include "vision/recognition/naming.h"
#include "vision/analysis/analyzer.h"
#include "vision/media/folders.h"
#include "vision/media/photos/photo.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <tbb/parallel_for.h>

#include <numeric>
#include <random>

namespace {

using namespace mien;
namespace fs = std::filesystem;

/// Each person's photos. A face that wasn't found has no descriptors.
using People = std::vector<std::vector<Face>>;
using Files = std::vector<std::vector<fs::path>>;
using Change = std::function<cv::Mat(const cv::Mat&)>;

const Analyzer& sharedAnalyzer() {
    static const Analyzer analyzer({.recognition = availableRecognitionModels()});
    return analyzer;
}

Face middleFace(const cv::Mat& pixels) {
    const cv::Point2f middle(cv::Size2f(pixels.size()) / 2.0F);
    const std::vector<Face> faces = sharedAnalyzer().forBackground().analyse(
        pixels, {.analyses = {Analysis::Recognition}, .minFace = std::clamp(pixels.rows / 4, 28, 48)});
    Face face = faces.empty() ? Face() : std::ranges::min(faces, {}, [&](const Face& one) {
        return cv::norm(centreOf(one.detection.box) - middle);
    });
    face.chip.release();
    face.portrait.pixels.release();
    return face;
}

cv::Mat compressed(const cv::Mat& pixels, int quality) {
    std::vector<unsigned char> jpeg;
    cv::imencode(".jpg", pixels, jpeg, {cv::IMWRITE_JPEG_QUALITY, quality});
    return cv::imdecode(jpeg, cv::IMREAD_COLOR);
}

cv::Mat dimmed(const cv::Mat& pixels) {
    cv::Mat small;
    cv::resize(pixels, small, {110, 110}, 0, 0, cv::INTER_AREA);
    cv::Mat noise(small.size(), CV_32FC3);
    cv::RNG(static_cast<std::uint64_t>(cv::sum(small)[0])).fill(noise, cv::RNG::NORMAL, 0, 4);
    cv::addWeighted(small, 0.55, noise, 1, 0, small, CV_8U);
    return compressed(small, 60);
}

cv::Mat masked(const cv::Mat& pixels) {
    cv::Mat copy = pixels.clone();
    if (const std::optional<Landmarks> points = middleFace(pixels).landmarks) {
        std::vector<cv::Point> outline(points->begin() + 2, points->begin() + 15);
        outline.emplace_back((*points)[29]);
        cv::fillPoly(copy, std::vector<std::vector<cv::Point>>{outline}, {230, 205, 170});
    }
    return compressed(copy, 92);
}

/// By folder or, for loose photos, by the name before a last number.
Files filesByPerson(const fs::path& folder, std::size_t mostEach) {
    std::map<std::string, std::vector<fs::path>> byName;
    for (const fs::path& file : photosBelow(folder).files) {
        const std::string stem = file.stem();
        auto& own =
            byName[file.parent_path() == folder ? stem.substr(0, stem.rfind("_0")) : file.parent_path().string()];
        if (own.size() < mostEach)
            own.push_back(file);
    }
    Files files;
    for (const auto& [name, own] : byName)
        files.push_back(own);
    return files;
}

People described(const Files& files, const Change& change = std::identity()) {
    People people(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t person) {
        for (const fs::path& file : files[person])
            people[person].push_back(middleFace(change(loadPhoto(file).pixels)));
    });
    return people;
}

struct Trial {
    std::size_t enrolled;
    std::size_t samples = 1;
    Strictness strictness = Strictness::Balanced;
    const People* shown = nullptr;  ///< the same people's photos in another form
    const People* others = nullptr; ///< of whom `added` are enrolled too, and never shown
    std::size_t added = 0;
    bool hasTwoNames = false; ///< each sample is enrolled under a name of its own
};

struct Counts {
    double own = 0;
    double named = 0;
    double asked = 0;
    double strangers = 0;
    double wrong = 0;
    double strangersAsked = 0;
};

Descriptors only(RecognitionModels models, Descriptors descriptors) {
    std::erase_if(descriptors, [&](const Descriptor& one) { return std::ranges::count(models, &one.model()) == 0; });
    return descriptors;
}

void runOnce(const People& people, const Trial& trial, RecognitionModels models, std::mt19937& random, Counts& counts) {
    std::vector<std::size_t> order(people.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    // In a set that has them, the people with a photo to spare are enrolled.
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t person) { return people[person].size() > trial.samples; });
    Roster roster;
    PersonId id = 0;
    const auto enrol = [&](const std::string& name, std::span<const Face> faces) {
        for (bool isFirst = true; const Face& face : faces) {
            if (face.descriptors.empty())
                continue;
            if (std::exchange(isFirst, false) || trial.hasTwoNames)
                roster.addPerson(++id, name);
            roster.addSample(id, only(models, face.descriptors));
        }
    };
    for (const std::size_t person : std::span(order).first(trial.enrolled))
        enrol(std::to_string(person), std::span(people[person]).first(std::min(trial.samples, people[person].size())));
    People others;
    if (trial.others)
        std::ranges::sample(*trial.others, std::back_inserter(others), static_cast<std::ptrdiff_t>(trial.added),
                            random);
    for (const std::vector<Face>& faces : others)
        enrol("other", std::span(faces).first(1));
    const Matcher matcher(std::move(roster));

    for (std::size_t place = 0; place < order.size(); ++place) {
        const bool isEnrolled = place < trial.enrolled;
        const std::string name = std::to_string(order[place]);
        const std::vector<Face>& photos = (trial.shown ? *trial.shown : people)[order[place]];
        for (std::size_t photo = isEnrolled ? trial.samples : 0; photo < photos.size(); ++photo) {
            std::vector faces{photos[photo]};
            faces[0].descriptors = only(models, faces[0].descriptors);
            nameFaces(faces, matcher, trial.strictness);
            const auto& [identity, suggestion] = std::tie(faces[0].identity, faces[0].suggestion);
            ++(isEnrolled ? counts.own : counts.strangers);
            if (identity)
                ++(identity->name == name ? counts.named : counts.wrong);
            else if (suggestion && (suggestion->name == name || !isEnrolled))
                ++(isEnrolled ? counts.asked : counts.strangersAsked);
        }
    }
}

/// One line, with the figures of a full build, a basic one, and imported descriptors.
void report(const std::string& title, const People& people, const Trial& trial) {
    static const std::array full{&resnetModel, &wideFaceModel};
    static const std::array basic{&resnetModel, &mobileFaceModel};
    std::printf("%-40s", title.c_str());
    for (const RecognitionModels models :
         {RecognitionModels(full), RecognitionModels(basic), RecognitionModels(basic).first(1)}) {
        std::mt19937 random(1);
        Counts counts;
        for (std::size_t round = 0; round < (people.size() > 500 ? 4 : 40); ++round)
            runOnce(people, trial, models, random, counts);
        const double own = std::max(counts.own, 1.0) / 100;
        std::printf(" | %5.1f %5.1f %5.2f %5.1f", counts.named / own, counts.asked / own,
                    100 * counts.wrong / counts.strangers, 100 * counts.strangersAsked / counts.strangers);
    }
    std::printf("\n");
    static_cast<void>(std::fflush(stdout));
}

/// The sets share some famous people, under other names or none.
void removeWhoIsIn(const People& set, People& others) {
    constexpr float beyondDoubt = 0.13F;
    LikenessTable table;
    for (const std::vector<Face>& photos : set)
        for (const Face& face : photos)
            if (!face.descriptors.empty())
                table.add(Likeness::of(face.descriptors, wideFaceModel));
    std::erase_if(others, [&](const std::vector<Face>& photos) {
        const Descriptors& face = photos.front().descriptors;
        return face.empty() || std::ranges::max(table.marginsWith(Likeness::of(face, wideFaceModel))) > beyondDoubt;
    });
}

void reportGroup(const std::string& title, const People& people, const People& unlike) {
    const std::size_t half = people.size() / 2;
    report(title + ", " + std::to_string(half) + " enrolled", people, {half});
    report("  3 enrolled", people, {3});
    report("  1 enrolled", people, {1});
    report("  3 enrolled among 100 of LFW", people, {.enrolled = 3, .others = &unlike, .added = 100});
    if (std::ranges::count_if(people, [](const auto& photos) { return photos.size() > 3; }) >= std::ssize(people) / 2)
        report("  3 samples each", people, {half, 3});
}

} // namespace

int main(int count, char** words) try {
    if (count != 2 || !std::ranges::count(availableRecognitionModels(), &wideFaceModel))
        throw Error("usage, with a full build: naming_eval DATA");
    const fs::path data = words[1];
    std::printf("Per cent named, asked about, named wrongly, and of strangers asked about: full | basic | imported\n");
    const Files lfwFiles = filesByPerson(data / "lfw", 4);
    const People lfw = described(lfwFiles);
    for (const char* set : {"chinese", "indian", "families", "black-families", "profiles"})
        reportGroup(set, described(filesByPerson(data / "people" / set, 10)), lfw);
    const auto middle = [](const cv::Mat& pixels) { return pixels(cv::Rect(124, 104, 200, 230)).clone(); };
    reportGroup("children", described(filesByPerson(data / "people/children", 1), middle), lfw);
    Files some;
    std::ranges::copy_if(lfwFiles, std::back_inserter(some),
                         [&](const auto& own) { return own.size() > 3 && some.size() < 80; });
    const People strangers = described(filesByPerson(data / "lfw-background", 1));
    reportGroup("masks", described(some, masked), strangers);

    for (const std::size_t enrolled : {1, 30, 300})
        report("LFW, " + std::to_string(enrolled) + " enrolled", lfw, {enrolled});
    report("  strict", lfw, {300, 1, Strictness::Strict});
    report("  lenient", lfw, {300, 1, Strictness::Lenient});
    const People dim = described(lfwFiles, dimmed);
    report("  dim", lfw, {.enrolled = 300, .shown = &dim});
    report("LFW, 100 enrolled, 3 samples each", lfw, {100, 3});
    report("  dim", lfw, {.enrolled = 100, .samples = 3, .shown = &dim});
    report("LFW, 100 enrolled, 2 samples each", lfw, {100, 2});
    report("  under two names", lfw, {.enrolled = 100, .samples = 2, .hasTwoNames = true});
    Files loose;
    for (const fs::path& file : photosBelow(data / "utkface-background").files)
        loose.push_back({file});
    People others = described(loose);
    others.insert(others.end(), strangers.begin(), strangers.end());
    removeWhoIsIn(lfw, others);
    for (const std::size_t added : {std::size_t{0}, std::size_t{200}, std::size_t{1000}, others.size()}) {
        report("LFW, 100 and " + std::to_string(added) + " more", lfw,
               {.enrolled = 100, .others = &others, .added = added});
        report("  dim", lfw, {.enrolled = 100, .shown = &dim, .others = &others, .added = added});
    }
} catch (const std::exception& exception) {
    std::fprintf(stderr, "%s\n", exception.what());
    return 1;
}
