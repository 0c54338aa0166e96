#pragma once

#include "vision/gallery/gallery.h"
#include "vision/pipeline/pipeline.h"

// Scenes composed from two portraits, in which it is known who is where.
namespace mien::test {

enum class Who { Collins, Hopper };

struct Placed {
    Who who;
    cv::Point2f centre; ///< of the portrait; `faceOf` gives the face's
    double scale = 0.8;
    double degrees = 0;
};

/// With its middle at `centre`.
void drawPortrait(cv::Mat& canvas, const cv::Mat& portrait, cv::Point2f centre, double scale, double degrees = 0);

/// Later portraits cover earlier ones.
cv::Mat scene(const std::vector<Placed>& portraits, cv::Size size = {640, 360});

/// With lids painted over the eyes of its upright faces.
cv::Mat withEyesShut(const cv::Mat& pixels);

/// Collins alone, with her head turned as a cylinder would: 0° faces the camera, and 180° shows only hair.
cv::Mat withHeadTurned(const Placed& collins, double degrees);

/// About where the nose of an upright portrait is.
cv::Point2f faceOf(const Placed& portrait);

const cv::Mat& portrait(Who who);
std::string nameOf(Who who);

/// Loaded once for the whole suite.
const Analyzer& analyzer();

/// Its fields, as they are with a classifier that has these classes.
Fields withClasses(const std::vector<std::string>& classes);

Enrolment enrolmentOf(Who who);
/// Someone made up, whom `face` matches by this margin.
Descriptors lookAlikeOf(const Descriptors& face, float margin, unsigned seed = 1);
/// Collins has the id 1, and Hopper 2.
std::shared_ptr<const Matcher> matcherOf(const std::vector<Who>& people);

/// The face whose box holds the point, or null.
const Face* faceAt(const std::vector<Face>& faces, cv::Point2f point);
std::string nameAt(const std::vector<Face>& faces, cv::Point2f point);

/// The portraits in each frame, at 30 frames a second.
using Script = std::function<std::vector<Placed>(int frame)>;

std::vector<FrameResult> analyseScript(const Script& script, int frames, const AnalysisSettings& settings = {},
                                       const Analyzer& with = analyzer());
std::filesystem::path writeVideo(const std::filesystem::path& file, const Script& script, int frames);
std::filesystem::path writePhoto(const std::filesystem::path& file, const cv::Mat& pixels);
/// Runs ffmpeg with these options between its input and its output, which it returns.
std::filesystem::path convertVideo(const std::filesystem::path& from, std::vector<std::string> options,
                                   const std::filesystem::path& to);
cv::Mat readPhoto(const std::filesystem::path& file);
std::vector<Frame> readAll(const std::filesystem::path& file);

/// Collins on the left and Hopper on the right, swaying.
std::vector<Placed> sideBySide(int frame);

/// Over 120 frames they change sides, and Hopper passes in front.
std::vector<Placed> crossing(int frame);

/// Collins, and from frame 20 on Hopper, with the face in the same place and of the same size.
std::vector<Placed> cutFromCollinsToHopper(int frame);

/// Person i has the id i + 1, and a sample for each of their descriptors.
std::shared_ptr<const Matcher> matcherFor(const std::vector<Enrolment>& people);

/// Someone whose samples are made up from the seed.
Enrolment madeUp(const std::string& name, unsigned seed, int samples = 1);

/// A plausible descriptor that is far from all others with another seed, and from any real face.
Descriptors syntheticDescriptors(unsigned seed, bool ofEveryModel = false);

/// All that the gallery holds, as text.
std::string contentsOf(const Gallery& gallery);

/// The mean difference of two pictures' values; infinite if their sizes differ.
double difference(const cv::Mat& a, const cv::Mat& b);

/// How much of a portrait's face, from brows to mouth, a copy still shows: about 1 if all, and 0 if it is covered.
double likenessOfFace(const cv::Mat& copy, const cv::Mat& original, const Placed& portrait);
inline bool isShown(const cv::Mat& copy, const cv::Mat& original, const Placed& portrait) {
    return likenessOfFace(copy, original, portrait) > 0.75;
}
inline bool isHidden(const cv::Mat& copy, const cv::Mat& original, const Placed& portrait) {
    return likenessOfFace(copy, original, portrait) < 0.1;
}

/// Runs a program, and returns whether it succeeded.
bool runTool(const std::string& program, const std::vector<std::string>& arguments);

} // namespace mien::test
