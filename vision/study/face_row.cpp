#include "vision/study/face_row.h"

#include "vision/base/csv.h"

namespace mien {

FaceRow::FaceRow(const Face& face, const Fields& fields, std::int64_t frame, double seconds)
    : frame(frame), seconds(seconds), track(face.track), box(face.detection.box), score(face.detection.score),
      pose(face.landmarks ? std::optional(face.bestPose()) : std::nullopt), eyes(face.eyes) {
    if (face.identity) {
        person = face.identity->person;
        distance = face.identity->distance;
    }
    for (const Field& field : fields) {
        std::vector<float> own = field.read(face);
        own.resize(field.width(), NAN);
        values.insert(values.end(), own.begin(), own.end());
    }
    values.shrink_to_fit();
}

std::span<const float> FaceRow::valuesOf(const Fields& fields, std::size_t field) const {
    std::size_t first = 0;
    for (const Field& earlier : std::span(fields).first(field))
        first += earlier.width();
    return std::span(values).subspan(first, std::isnan(values.at(first)) ? 0 : fields[field].width());
}

// Scripts rely on the column order: the eyes' columns come before the expression's, and new columns go last.
std::string FaceCsv::header(bool hasNonAsciiText) const {
    std::string columns = "source,frame,time,track,name,distance,x,y,width,height,score,yaw,pitch,roll";
    for (const Field& field : fields_) {
        if (field.key == "expression")
            columns += ",eyes_open,openness_left,openness_right,gaze_x,gaze_y,blinks";
        if (field.kind != Field::Kind::Scores)
            columns += ',' + field.key;
        if (field.kind == Field::Kind::Choice)
            columns += ',' + field.key + "_probability";
        const std::string prefix = field.kind == Field::Kind::Shares ? field.key + '_' : "";
        for (std::size_t i = 0; field.reportsEveryClass() && i < field.width(); ++i)
            columns += ',' + csvText(prefix + field.classes[i]);
    }
    return csvHeader(columns, hasNonAsciiText || !isAscii(columns));
}

std::string FaceCsv::line(const std::string& source, const FaceRow& row, const std::string& name) const {
    std::string text = csvText(source);
    const auto word = [&](bool isKnown, const std::string& value) {
        text.append(",").append(isKnown ? csvText(value) : "");
    };
    const auto numbers = [&](bool areKnown, int places, std::initializer_list<double> values) {
        for (const double value : values)
            text.append(",").append(areKnown ? csvNumber(value, places) : "");
    };
    word(true, std::to_string(row.frame));
    numbers(true, 6, {row.seconds});
    word(row.track.has_value(), std::to_string(row.track.value_or(0)));
    word(true, name);
    numbers(!name.empty(), 4, {row.distance});
    numbers(true, 1, {row.box.x, row.box.y, row.box.width, row.box.height});
    numbers(true, 4, {row.score});

    const Pose pose = row.pose.value_or(Pose());
    numbers(row.pose.has_value(), 1, {pose.yaw, pose.pitch, pose.roll});
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        const Field& field = fields_[index];
        if (field.key == "expression") {
            const EyeState eyes = row.eyes.value_or(EyeState());
            word(row.eyes.has_value(), eyes.areOpen ? "1" : "0");
            numbers(row.eyes.has_value(), 3, {eyes.openness[0], eyes.openness[1]});
            numbers(row.eyes && eyes.areOpen, 3, {eyes.gaze.x, eyes.gaze.y});
            word(eyes.blinks.has_value(), std::to_string(eyes.blinks.value_or(0)));
        }
        const std::span<const float> values = row.valuesOf(fields_, index);
        const auto value = [&](std::size_t i) {
            numbers(!values.empty(), field.places, {values.empty() ? 0 : values[i]});
        };
        if (field.reportsLikeliest())
            word(!values.empty(), field.classes.at(likeliest(values)));
        if (!field.reportsEveryClass())
            value(likeliest(values));
        for (std::size_t i = 0; field.reportsEveryClass() && i < field.width(); ++i)
            value(i);
    }
    return text + '\n';
}

std::string FaceCsv::lines(const std::string& source, const std::vector<Face>& faces, std::int64_t frame,
                           double seconds) const {
    std::string text;
    for (const Face& face : faces)
        text += line(source, {face, fields_, frame, seconds}, face.identity ? face.identity->name : "");
    return text;
}

} // namespace mien
