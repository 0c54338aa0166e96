#include "tests/support/scenes.h"

#include "vision/base/locations.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/media/photos/photo.h"
#include "vision/media/photos/photo_writer.h"
#include "vision/media/video/video_writer.h"
#include "vision/recognition/naming.h"
#include "vision/recognition/recognition_models.h"

#include <QProcess>
#include <opencv2/imgproc.hpp>

#include <random>

namespace mien::test {

const cv::Mat& portrait(Who who) {
    static const std::array<cv::Mat, 2> portraits{loadPhoto(dataFolder() / "demo/collins.jpg").pixels,
                                                  loadPhoto(MIEN_TEST_DATA "/hopper.jpg").pixels};
    return portraits.at(static_cast<std::size_t>(who));
}

std::string nameOf(Who who) {
    return who == Who::Collins ? "Collins" : "Hopper";
}

void drawPortrait(cv::Mat& canvas, const cv::Mat& portrait, cv::Point2f centre, double scale, double degrees) {
    const cv::Size2f size = portrait.size();
    const cv::RotatedRect outline(centre, size * static_cast<float>(scale), static_cast<float>(degrees));
    const cv::Rect part = outline.boundingRect() & cv::Rect({}, canvas.size());
    if (part.empty())
        return;
    const double c = scale * std::cos(degrees * CV_PI / 180);
    const double s = scale * std::sin(degrees * CV_PI / 180);
    const cv::Point2d middle = cv::Point2d(portrait.size()) / 2;
    const cv::Point2d target = centre - cv::Point2f(part.tl());
    const cv::Matx23d transform(c, -s, target.x - c * middle.x + s * middle.y, s, c,
                                target.y - s * middle.x - c * middle.y);
    cv::warpAffine(portrait, canvas(part), transform, part.size(), cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
}

cv::Mat scene(const std::vector<Placed>& portraits, cv::Size size) {
    cv::Mat canvas(size, CV_8UC3, cv::Scalar(70, 64, 60));
    for (const Placed& placed : portraits)
        drawPortrait(canvas, portrait(placed.who), placed.centre, placed.scale, placed.degrees);
    return canvas;
}

cv::Mat withHeadTurned(const Placed& collins, double degrees) {
    const cv::Mat_<cv::Vec3b> front = portrait(Who::Collins);
    const cv::Point2d centre(162, 102);
    const cv::Size2d radius(74, 90);
    cv::Mat_<cv::Vec3b> turned = front.clone();
    for (int y = cvCeil(centre.y - radius.height); y < centre.y + radius.height; ++y) {
        const double half = radius.width * std::sqrt(1 - std::pow((y - centre.y) / radius.height, 2));
        for (int x = cvCeil(centre.x - half); x < centre.x + half; ++x) {
            const double longitude = std::asin((x - centre.x) / half) + degrees * CV_PI / 180;
            const double across = half * std::sin(longitude);
            // The back of the head is the hair of its crown, drawn out.
            turned(y, x) = std::cos(longitude) > 0.7
                               ? front(y, cvRound(centre.x + across))
                               : front(cvRound(38 + y / 40.0), cvRound(centre.x + across / 3)) * (1 - y / 400.0);
        }
    }
    cv::Mat canvas = scene({});
    drawPortrait(canvas, turned, collins.centre, collins.scale);
    return canvas;
}

cv::Point2f faceOf(const Placed& portrait) {
    return portrait.centre +
           (portrait.who == Who::Collins ? cv::Point2f(0, -78) : cv::Point2f(4, -52)) * portrait.scale;
}

cv::Mat withEyesShut(const cv::Mat& pixels) {
    cv::Mat shut = pixels.clone();
    for (const Face& face : analyzer().analyse(pixels, {.analyses = {Analysis::Landmarks}})) {
        const Landmarks& points = face.landmarks.value();
        for (const std::size_t corner : {36, 42}) {
            const cv::Point2f middle = (points[corner] + points[corner + 3]) / 2;
            const int width = cvRound(cv::norm(points[corner + 3] - points[corner]));
            const cv::Scalar skin =
                cv::mean(pixels(cv::Rect(cv::Point(middle) + cv::Point(-2, width * 2 / 3), cv::Size(5, 5))));
            cv::Mat lid(pixels.size(), CV_8UC3, skin);
            cv::ellipse(lid, cv::Point(middle) + cv::Point(0, width / 10), {width * 11 / 20, width / 5}, 0, 0, 180,
                        skin * 0.15, std::max(width / 14, 1), cv::LINE_AA);
            cv::GaussianBlur(lid, lid, {}, 1);
            cv::Mat share = cv::Mat::zeros(pixels.size(), CV_32F);
            cv::ellipse(share, middle, {width * 3 / 4, width * 3 / 10}, 0, 0, 360, 1, cv::FILLED);
            cv::GaussianBlur(share, share, {}, width / 20.0);
            cv::blendLinear(lid, shut, share, cv::Mat(1 - share), shut);
        }
    }
    return shut;
}

const Analyzer& analyzer() {
    static const Analyzer shared;
    return shared;
}

Fields withClasses(const std::vector<std::string>& classes) {
    Fields fields = without(analyzer().fields(), Analysis::Mesh);
    std::ranges::find(fields, Analysis::Expression, &Field::analysis)->classes = classes;
    return fields;
}

Enrolment enrolmentOf(Who who) {
    return {nameOf(who), {sampleOf(chooseFace(analyzer().analyse(portrait(who)), "portrait"), "portrait")}};
}

Descriptors lookAlikeOf(const Descriptors& face, float margin, unsigned seed) {
    cv::RNG random(seed);
    Descriptors unlike;
    for (const Descriptor& own : face) {
        std::vector<float> values(own.values().size());
        random.fill(values, cv::RNG::NORMAL, 0, cv::norm(own.values()) / std::sqrt(values.size()));
        unlike.emplace_back(own.model(), values);
    }
    Descriptors blend;
    float share = 0.5F;
    for (int halving = 2; halving < 16; ++halving) {
        approach(blend = face, unlike, share);
        share += std::ldexp(compareFaces(face, blend, Strictness::Balanced).margin > margin ? 1.0F : -1.0F, -halving);
    }
    return blend;
}

std::shared_ptr<const Matcher> matcherOf(const std::vector<Who>& people) {
    Roster roster;
    for (const Who who : people) {
        roster.addPerson(static_cast<int>(who) + 1, nameOf(who));
        roster.addSample(static_cast<int>(who) + 1, enrolmentOf(who).samples.front().descriptors);
    }
    return std::make_shared<const Matcher>(std::move(roster));
}

std::shared_ptr<const Matcher> matcherFor(const std::vector<Enrolment>& people) {
    Roster roster;
    for (PersonId id = 0; const Enrolment& person : people) {
        roster.addPerson(++id, person.name);
        for (const Sample& sample : person.samples)
            roster.addSample(id, sample.descriptors);
    }
    return std::make_shared<const Matcher>(std::move(roster));
}

Enrolment madeUp(const std::string& name, unsigned seed, int samples) {
    Enrolment enrolment{name, {}};
    for (int i = 0; i < samples; ++i) {
        const std::string crop = "crop of " + name + std::string(std::size_t{seed} * 97 % 6000, '.');
        enrolment.samples.push_back(
            {syntheticDescriptors(seed * 100 + i), {crop.begin(), crop.end()}, "photo of " + name, 1000 + i});
    }
    return enrolment;
}

std::string contentsOf(const Gallery& gallery) {
    std::string text;
    for (const Enrolment& one : gallery.people.everyone(true))
        for (const Sample& sample : one.samples)
            text +=
                cv::format("%s %.6f %zu %s %ld\n", one.name.c_str(), cv::sum(primaryOf(sample.descriptors).values())[0],
                           sample.crop.size(), sample.origin.c_str(), sample.enrolled);
    for (const StoredVisit& visit : gallery.visits.during())
        text += cv::format("visit %s %.0f\n", visit.name.c_str(), visit.left - visit.arrived);
    return text;
}

const Face* faceAt(const std::vector<Face>& faces, cv::Point2f point) {
    const auto found =
        std::ranges::find_if(faces, [&](const Face& face) { return face.detection.box.contains(point); });
    return found == faces.end() ? nullptr : &*found;
}

std::string nameAt(const std::vector<Face>& faces, cv::Point2f point) {
    const Face* face = faceAt(faces, point);
    return face && face->identity ? face->identity->name : "";
}

std::vector<FrameResult> analyseScript(const Script& script, int frames, const AnalysisSettings& settings,
                                       const Analyzer& with) {
    std::vector<FrameResult> results;
    Pipeline pipeline(with, Pipeline::Policy::KeepAll,
                      [&](FrameResult result) { results.push_back(std::move(result)); });
    for (int frame = 0; frame < frames; ++frame)
        pipeline.submit({scene(script(frame)), frame / 30.0}, settings);
    pipeline.drain();
    return results;
}

std::filesystem::path writeVideo(const std::filesystem::path& file, const Script& script, int frames) {
    VideoWriter writer({file, true});
    for (int frame = 0; frame < frames; ++frame)
        writer.write(scene(script(frame)), frame / 30.0);
    writer.finish();
    return file;
}

std::filesystem::path writePhoto(const std::filesystem::path& file, const cv::Mat& pixels) {
    std::filesystem::create_directories(file.parent_path());
    PhotoWriter({file, true}).write(pixels);
    return file;
}

std::filesystem::path convertVideo(const std::filesystem::path& from, std::vector<std::string> options,
                                   const std::filesystem::path& to) {
    options.insert(options.begin(), {"-v", "error", "-y", "-i", from});
    options.push_back(to);
    if (!runTool("ffmpeg", options))
        throw std::runtime_error("ffmpeg failed to make " + to.string());
    return to;
}

cv::Mat readPhoto(const std::filesystem::path& file) {
    return loadPhoto(file).pixels;
}

std::vector<Frame> readAll(const std::filesystem::path& file) {
    std::vector<Frame> frames;
    const std::unique_ptr<Source> source = openSource(file);
    while (std::optional<Frame> frame = source->read({}))
        frames.push_back(*frame);
    return frames;
}

std::vector<Placed> sideBySide(int frame) {
    const float sway = 14 * std::sin(static_cast<float>(frame) / 9);
    return {{Who::Collins, {160 + sway, 185}}, {Who::Hopper, {480, 185 + sway}}};
}

std::vector<Placed> crossing(int frame) {
    const float walked = 3.0F * static_cast<float>(frame);
    return {{Who::Collins, {140 + walked, 195}}, {Who::Hopper, {500 - walked, 180}}};
}

std::vector<Placed> cutFromCollinsToHopper(int frame) {
    const Placed before{Who::Collins, {320, 210}, 1.0};
    return {frame < 20 ? before : Placed{Who::Hopper, faceOf(before) - faceOf({Who::Hopper, {}, 0.8})}};
}

Descriptors syntheticDescriptors(unsigned seed, bool ofEveryModel) {
    std::mt19937 random(seed);
    Descriptors descriptors;
    for (const RecognitionModel* model : recognitionModels().first(ofEveryModel ? recognitionModels().size() : 1)) {
        std::vector<float> values(model->size);
        for (float& value : values)
            value = static_cast<float>(static_cast<int>(random() % 4001) - 2000) / 10'000;
        descriptors.emplace_back(*model, values);
    }
    return descriptors;
}

double difference(const cv::Mat& a, const cv::Mat& b) {
    return a.size() == b.size() ? cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * 3) : INFINITY;
}

double likenessOfFace(const cv::Mat& copy, const cv::Mat& original, const Placed& portrait) {
    const double angle = portrait.degrees * CV_PI / 180;
    const cv::Point2f nose = faceOf(portrait) - portrait.centre;
    const cv::Point2f turned =
        cv::Matx22f(cv::Matx22d(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle))) * nose;
    const cv::Rect face = cv::Rect(boxAround(portrait.centre + turned, cv::Size2d(56, 56) * portrait.scale)) &
                          cv::Rect({}, original.size());
    const auto detailOf = [&](const cv::Mat& pixels) {
        cv::Mat fine;
        cv::Mat coarse;
        pixels(face).convertTo(fine, CV_32F);
        cv::GaussianBlur(fine, coarse, {}, 5 * portrait.scale);
        return cv::Mat(fine - coarse);
    };
    const cv::Mat detail = detailOf(original);
    return detail.dot(detailOf(copy)) / detail.dot(detail);
}

bool runTool(const std::string& program, const std::vector<std::string>& arguments) {
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    return QProcess::execute(QString::fromStdString(program), words) == 0;
}

} // namespace mien::test
