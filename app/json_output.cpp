#include "app/json_output.h"

#include "models/benchmark.h"
#include "vision/recognition/recognition_models.h"

#include <QByteArrayView>

#include <nlohmann/json.hpp>

namespace mien {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double value, int places) {
    const double scale = std::pow(10, places);
    return std::round(value * scale) / scale + 0.0; // adding 0 turns -0 into 0
}

/// A file's name needn't be UTF-8. Such text is written as `printf %b` reads it, so that no two names become one.
void escapeStrayBytes(Json& json) {
    if (json.is_structured())
        std::for_each(json.begin(), json.end(), escapeStrayBytes);
    if (!json.is_string() || QByteArrayView(json.get_ref<const std::string&>()).isValidUtf8())
        return;
    std::string text;
    for (const char byte : json.get_ref<const std::string&>())
        text += byte == '\\' ? "\\\\" : (byte & 0x80) != 0 ? cv::format("\\x%02x", byte & 0xFF) : std::string(1, byte);
    json = text;
}

std::string line(Json json) {
    escapeStrayBytes(json);
    return json.dump() + '\n';
}

Json pointJson(cv::Point2f point) {
    return Json::array({rounded(point.x, 2), rounded(point.y, 2)});
}

Json boxJson(const cv::Rect2f& box) {
    return {rounded(box.x, 1), rounded(box.y, 1), rounded(box.width, 1), rounded(box.height, 1)};
}

Json eyesJson(const Eyes& eyes) {
    Json json{{"open", eyes.areOpen},
              {"openness", Json::array({rounded(eyes.openness[0], 3), rounded(eyes.openness[1], 3)})},
              {"gaze", eyes.areOpen ? Json::array({rounded(eyes.gaze.x, 3), rounded(eyes.gaze.y, 3)}) : Json()}};
    if (eyes.blinks)
        json["blinks"] = *eyes.blinks;
    for (const Eyes::Shape& eye : eyes.shapes) {
        Json& outline = json["lids"].emplace_back();
        for (const cv::Point2f& point : eye.outline)
            outline.push_back(pointJson(point));
        json["irises"].push_back(
            Json::array({rounded(eye.iris.x, 2), rounded(eye.iris.y, 2), rounded(eye.irisRadius, 2)}));
    }
    return json;
}

void addField(Json& json, const Field& field, const std::vector<float>& values) {
    if (values.empty())
        return;
    const std::size_t best = likeliest(values);
    if (field.kind != Field::Kind::Scores)
        json[field.key] = field.classes.empty() ? Json(rounded(values[0], field.places)) : Json(field.classes.at(best));
    if (field.kind == Field::Kind::Choice)
        json[field.key + "_probability"] = rounded(values[best], field.places);
    const std::string object = field.kind == Field::Kind::Shares ? field.key + 's' : field.key;
    for (std::size_t i = 0; field.reportsEveryClass() && i < values.size(); ++i)
        json[object][field.classes.at(i)] = rounded(values[i], field.places);
}

Json faceJson(const Face& face, const FaceFields& fields) {
    Json json{{"box", boxJson(face.detection.box)}, {"score", rounded(face.detection.score, 4)}};
    if (face.track)
        json["track"] = *face.track;
    if (face.landmarks) {
        Json& points = json["landmarks"];
        for (const cv::Point2f& point : *face.landmarks)
            points.push_back(pointJson(point));
        const Pose pose = face.bestPose();
        json["pose"] = {
            {"yaw", rounded(pose.yaw, 1)}, {"pitch", rounded(pose.pitch, 1)}, {"roll", rounded(pose.roll, 1)}};
    }
    json["name"] = face.identity ? Json(face.identity->name) : Json();
    json["distance"] = face.identity ? Json(rounded(face.identity->distance, 4)) : Json();
    for (const Field& field : fields.declared)
        addField(json, field, field.read(face));
    if (fields.withLiveness)
        json["live"] = face.liveness ? Json(rounded(face.liveness->score, 4)) : Json();
    if (face.eyes)
        json["eyes"] = eyesJson(*face.eyes);
    if (face.mesh) {
        Json& vertices = json["mesh"];
        for (const cv::Point3f& point : face.mesh->points)
            vertices.push_back({rounded(point.x, 2), rounded(point.y, 2), rounded(point.z, 2)});
    }
    if (fields.withDescriptor) {
        for (const Descriptor& descriptor : face.descriptors) {
            const std::string_view id = descriptor.model().id;
            Json& numbers = &descriptor.model() == &primaryModel
                                ? json["descriptor"]
                                : json["embeddings"][std::string(id.substr(0, id.find('/')))];
            for (const float value : descriptor.values())
                numbers.push_back(rounded(value, 6));
        }
    }
    return json;
}

Json pictureJson(const std::string& source, std::int64_t index, double seconds, cv::Size size,
                 const std::vector<Face>& faces, const FaceFields& fields) {
    Json json{{"source", source},    {"frame", index},        {"time", rounded(seconds, 6)},
              {"width", size.width}, {"height", size.height}, {"faces", Json::array()}};
    for (const Face& face : faces)
        json["faces"].push_back(faceJson(face, fields));
    return json;
}

} // namespace

std::string frameJson(const std::string& source, const FrameResult& result, const FaceFields& fields) {
    Json json =
        pictureJson(source, result.index, result.frame.seconds, result.frame.pixels.size(), result.faces, fields);
    if (result.error)
        json["error"] = result.error->what();
    return line(std::move(json));
}

std::string photoJson(const PhotoResult& photo, const FaceFields& fields) {
    return line(pictureJson(photo.file, 0, 0, photo.size, photo.faces, fields));
}

std::string errorJson(const std::string& source, const Error& error) {
    return line({{"source", source}, {"error", error.what()}});
}

std::string peopleJson(const std::vector<Person>& people) {
    Json list = Json::array();
    for (const Person& person : people)
        list.push_back({{"name", person.name}, {"samples", person.samples}});
    return line(list);
}

std::string groupsJson(const Album& album, const std::vector<FaceGroup>& groups) {
    Json list = Json::array();
    for (const FaceGroup& group : groups) {
        Json faces = Json::array();
        for (const std::size_t index : group.faces) {
            const AlbumFace& face = album.faces[index];
            faces.push_back({{"source", album.fileOf(index).native()}, {"box", boxJson(face.detection.box)}});
            if (album.photos[face.photo].isVideo)
                faces.back()["time"] = rounded(face.seconds, 3);
            for (const std::filesystem::path& copy : std::span(album.photos[face.photo].files).subspan(1))
                faces.back()["copies"].push_back(copy.native());
        }
        list.push_back({{"name", group.name().empty() ? Json() : Json(group.name())}, {"faces", std::move(faces)}});
    }
    return line(list);
}

std::string comparisonJson(const Comparison& comparison) {
    return line({{"same", comparison.samePerson},
                 {"distance", rounded(comparison.distance, 4)},
                 {"margin", rounded(comparison.margin, 4)}});
}

std::string camerasJson(const std::vector<CameraDevice>& cameras) {
    Json list = Json::array();
    for (const CameraDevice& camera : cameras) {
        Json modes = Json::array();
        for (const CameraMode& mode : camera.modes)
            modes.push_back(
                {{"width", mode.width}, {"height", mode.height}, {"fps", mode.fps}, {"format", mode.format}});
        list.push_back({{"path", camera.path}, {"name", camera.name}, {"id", camera.id}, {"modes", modes}});
    }
    return line(list);
}

std::string timingsJson(const Kernels& kernels, const std::vector<Timing>& timings) {
    Json json{{"target", kernels.name}, {"precision", kernels.precision == Precision::Float ? "float" : "reduced"}};
    for (const Timing& timing : timings)
        json["networks"][timing.workload] = rounded(timing.milliseconds, 4);
    return line(json);
}

} // namespace mien
