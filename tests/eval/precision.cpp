// How far the 16-bit products move each output from the float path's, on the largest face of each photo in a folder.
#include "models/networks.h"
#include "vision/media/folders.h"
#include "vision/pipeline/analyse.h"
#include "vision/recognition/recognition_models.h"

#include <cstdio>

int main(int count, char** arguments) {
    using namespace mien;
    if (count != 2) {
        std::fputs("usage: precision_eval FOLDER\n", stderr);
        return 2;
    }
    const Analyzer exact({.precision = Precision::Float});
    const Analyzer reduced;
    std::map<std::string, double> worst;
    const auto note = [&](const std::string& output, double error) { worst[output] = std::max(worst[output], error); };
    int faces = 0;
    for (const std::filesystem::path& file : photosBelow(arguments[1]).files) {
        const Picture picture(loadPhoto(file).pixels);
        const std::vector<Face> found = exact.analyse(picture.pixels(), {.analyses = Analyses::all()});
        if (found.empty())
            continue;
        ++faces;
        const Face& wanted = found.front();
        Face face = wanted;
        for (const FaceAnalysis* analysis : faceAnalyses)
            reduced.run(*analysis, picture, face);
        for (std::size_t i = 0; i < face.descriptors.size(); ++i)
            note(std::string(face.descriptors[i].model().id),
                 distanceBetween(face.descriptors[i], wanted.descriptors[i]));
        note("probabilities", cv::norm(face.expressions, wanted.expressions, cv::NORM_INF));
        note("probabilities", std::abs(face.ageGender.value().female - wanted.ageGender.value().female));
        note("years", std::abs(face.ageGender.value().years - wanted.ageGender.value().years));
        if (face.eyes && wanted.eyes)
            note("openness", std::abs(face.eyes->meanOpenness() - wanted.eyes->meanOpenness()));

        Face again = wanted;
        exact.locate(picture, again, &wanted.landmarks.value());
        reduced.locate(picture, face, &wanted.landmarks.value());
        for (std::size_t i = 0; i < Landmarks().size(); ++i)
            note("landmarks, in the network's pixels",
                 cv::norm(face.landmarks.value()[i] - again.landmarks.value()[i]) * DenseNet::format.side /
                     levelSquare(wanted.landmarks.value(), 1.25F).side);
    }
    std::printf("The largest differences over %d faces:\n", faces);
    for (const auto& [output, error] : worst)
        std::printf("  %-36s%.4f\n", output.c_str(), error);
}
