// Whether a hidden face can still be matched to its owner.
// usage: anonymity_eval LFW_FOLDER      (photos named Some_Name_0001.jpg)
//
// Each person's first photo is enrolled, and their second is hidden. The matcher is then told where the hidden face's
// 68 points were, which is more than anyone who has only the copy knows.

#include "vision/analysis/analyzer.h"
#include "vision/hiding/cover.h"
#include "vision/media/folders.h"
#include "vision/media/photos/photo.h"
#include "vision/recognition/recognition_models.h"

#include <tbb/parallel_for.h>

#include <cstdio>
#include <map>

using namespace mien;

namespace {

struct Subject {
    cv::Mat pixels;
    Face face;
};

std::optional<Subject> subjectOf(const Analyzer& analyzer, const std::filesystem::path& file) {
    const cv::Mat pixels = loadPhoto(file).pixels;
    const AnalysisSettings settings{.analyses = Analyses().set(Analysis::Recognition), .minFace = 60};
    for (const Face& face : analyzer.analyse(pixels, settings))
        if (face.detection.box.contains(cv::Point(pixels.size() / 2)))
            return Subject{pixels, face};
    return std::nullopt;
}

/// One row for each face, at unit length.
cv::Mat rowsOf(const std::vector<Face>& faces, const RecognitionModel& model, bool centred) {
    cv::Mat rows;
    for (const Face& face : faces)
        rows.push_back(cv::Mat(cv::Mat(findDescriptor(face.descriptors, model)->values()).t()));
    cv::Mat mean;
    cv::reduce(rows, mean, 0, cv::REDUCE_AVG);
    for (int row = 0; row < rows.rows; ++row)
        cv::normalize(rows.row(row) - mean * (centred ? 1 : 0), rows.row(row));
    return rows;
}

/// Hidden faces all look much alike to a network. Taking away their mean brings out whatever difference is left.
void report(const std::string& style, const std::vector<Face>& hidden, const std::vector<Face>& enrolled) {
    for (const RecognitionModel* model : recognitionModels()) {
        std::printf("%-14s %-15s", style.c_str(), std::string(model->id.substr(0, model->id.find('/'))).c_str());
        for (const bool centred : {false, true}) {
            const cv::Mat likeness = rowsOf(hidden, *model, centred) * rowsOf(enrolled, *model, centred).t();
            const int people = likeness.rows;
            int first = 0;
            double outranked = 0;
            for (int person = 0; person < people; ++person) {
                const int ahead = cv::countNonZero(likeness.row(person) > likeness.at<float>(person, person));
                first += ahead == 0 ? 1 : 0;
                outranked += static_cast<double>(ahead) / (people - 1) / people;
            }
            std::printf("  %s: owner first %3d, ahead of a stranger %.1f%%", centred ? "centred" : "plain", first,
                        100 * (1 - outranked));
        }
        std::puts("");
    }
}

} // namespace

int main(int count, char** arguments) try {
    if (count != 2)
        throw Error("usage: anonymity_eval LFW_FOLDER");
    cv::setNumThreads(0);
    const Analyzer analyzer;
    std::map<std::string, std::vector<std::filesystem::path>> people;
    for (const std::filesystem::path& file : photosBelow(arguments[1]).files)
        people[file.string().substr(0, file.string().rfind('_'))].push_back(file);

    std::vector<Face> enrolled;
    std::vector<Subject> shown;
    for (const auto& [name, files] : people) {
        const std::optional<Subject> first = files.size() > 1 ? subjectOf(analyzer, files[0]) : std::nullopt;
        if (const std::optional<Subject> second = first ? subjectOf(analyzer, files[1]) : std::nullopt;
            first && second) {
            enrolled.push_back(first->face);
            shown.push_back(*second);
        }
    }

    std::printf("%zu people. Chance puts the owner first once, and ahead of a stranger in 50 ± %.1f%%.\n", shown.size(),
                100 * 1.96 / std::sqrt(12.0 * static_cast<double>(shown.size())));
    const auto measure = [&](const std::string& name, const CoverStyle& style, bool isVisible = false) {
        std::vector<Face> hidden(shown.size());
        tbb::parallel_for(std::size_t{0}, shown.size(), [&](std::size_t index) {
            const auto& [pixels, face] = shown[index];
            const std::array covers{Cover{.box = face.detection.box, .isVisible = isVisible}};
            analyzer.run(recognitionAnalysis, Picture(covered(pixels, covers, style)), hidden[index] = face);
        });
        report(name, hidden, enrolled);
    };
    measure("not hidden", {}, true);
    for (const int size : {CoverStyle::leastSize, CoverStyle().size})
        for (const auto fill : {CoverStyle::Fill::Blur, CoverStyle::Fill::Pixelate, CoverStyle::Fill::Solid})
            measure(cv::format("%s %d%%", CoverStyle::fillNames.at(static_cast<std::size_t>(fill)), size),
                    {fill, size});
    // A picture lies over a blur, so a transparent one is the worst case, and that is the blur's own row.
    measure("blur, heads", {.coversHeads = true});
    measure("picture", {.fill = CoverStyle::Fill::Picture,
                        .picture = coverPictureOf(cv::Mat(8, 8, CV_8UC4, cv::Scalar(0, 64, 128, 128)))});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
