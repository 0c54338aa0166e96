#include "vision/study/face_row.h"

#include "vision/base/csv.h"

namespace mien {

FaceRow::FaceRow(const Face& face, std::int64_t frame, double seconds)
    : frame(frame), seconds(seconds), track(face.track), box(face.detection.box), score(face.detection.score),
      pose(face.landmarks ? std::optional(face.pose) : std::nullopt), ageGender(face.ageGender),
      expressions(face.expressions), eyes(face.eyes) {
    if (face.identity) {
        person = face.identity->person;
        distance = face.identity->distance;
    }
}

std::string FaceCsv::header(bool hasNonAsciiText) const {
    std::string columns = "source,frame,time,track,name,distance,x,y,width,height,score,yaw,pitch,roll,age,gender,"
                          "gender_probability,eyes_open,openness_left,openness_right,gaze_x,gaze_y,blinks,expression";
    for (const std::string& label : labels_)
        columns.append(",").append(csvText(std::string("expression_").append(label)));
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
    const auto [years, female] = row.ageGender.value_or(AgeGender());
    numbers(row.ageGender.has_value(), 2, {years});
    word(row.ageGender.has_value(), female >= 0.5F ? "female" : "male");
    numbers(row.ageGender.has_value(), 4, {std::max(female, 1 - female)});

    const EyeState eyes = row.eyes.value_or(EyeState());
    word(row.eyes.has_value(), eyes.areOpen ? "1" : "0");
    numbers(row.eyes.has_value(), 3, {eyes.openness[0], eyes.openness[1]});
    numbers(row.eyes && eyes.areOpen, 3, {eyes.gaze.x, eyes.gaze.y});
    word(eyes.blinks.has_value(), std::to_string(eyes.blinks.value_or(0)));

    const bool hasExpression = !row.expressions.empty();
    word(hasExpression, hasExpression ? labels_.at(likeliest(row.expressions)) : "");
    for (std::size_t i = 0; i < labels_.size(); ++i)
        numbers(hasExpression, 4, {hasExpression ? row.expressions.at(i) : 0});
    return text + '\n';
}

std::string FaceCsv::lines(const std::string& source, const std::vector<Face>& faces, std::int64_t frame,
                           double seconds) const {
    std::string text;
    for (const Face& face : faces)
        text += line(source, {face, frame, seconds}, face.identity ? face.identity->name : "");
    return text;
}

} // namespace mien
