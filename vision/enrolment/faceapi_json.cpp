#include "vision/enrolment/faceapi_json.h"

#include "vision/error.h"
#include "vision/gallery/names.h"
#include "vision/json_text.h"
#include "vision/recognition/recognition_model.h"

#include <ostream>

namespace mien {
namespace {

using nlohmann::json;

/// face-api.js's older versions have no toJSON, and serialise their private members.
const json* member(const json& object, const std::string& key) {
    for (const std::string& spelling : {key, '_' + key})
        if (const auto found = object.find(spelling); found != object.end())
            return &*found;
    return nullptr;
}

Descriptor descriptorFrom(const json& numbers) {
    std::vector<float> values(resnetModel.size);
    if (!numbers.is_structured())
        throw Error("A descriptor must be a list of 128 numbers.");
    if (numbers.size() != values.size())
        throw Error("A descriptor has %1 numbers, not 128.", {std::to_string(numbers.size())});
    for (std::size_t i = 0; i < values.size(); ++i) {
        const json number = numbers.is_array() ? numbers[i] : numbers.value(std::to_string(i), json());
        if (!number.is_number())
            throw Error("Value %1 of a descriptor is not a number.", {std::to_string(i)});
        values[i] = static_cast<float>(std::clamp(number.get<double>(), -1e6, 1e6));
    }
    Descriptor descriptor(resnetModel, std::move(values));
    if (!descriptor.isPlausible())
        throw Error("A descriptor has impossible values.");
    return descriptor;
}

/// Converts each entry as soon as it is parsed and then drops it, so that the document is never in memory whole.
class Reader {
public:
    explicit Reader(const std::string& name) : name_(name), origin_(std::filesystem::path(name).filename()) {}

    bool keep(int depth, json::parse_event_t event, const json& parsed) {
        using Event = json::parse_event_t;
        if (++heldValues_ > limits::jsonEntryValues)
            throw Error("%1 has an entry with more than the limit of %2 values.",
                        {name_, std::to_string(limits::jsonEntryValues)});

        if (event == Event::key && depth == 1)
            topKey_ = parsed.get<std::string>();
        const bool isTheList =
            depth == 0 || (depth == 1 && (topKey_ == "labeledDescriptors" || topKey_ == "_labeledDescriptors"));
        if (event == Event::array_start && isTheList) {
            entryDepth_ = depth + 1;
            sawList_ = true;
        } else if (event == Event::array_end && depth + 1 == entryDepth_) {
            entryDepth_ = -1;
        } else if (depth == entryDepth_ &&
                   (event == Event::object_end || event == Event::array_end || event == Event::value)) {
            convert(parsed);
            heldValues_ = 0;
            return false;
        }
        return true;
    }

    std::vector<Enrolment> finish() {
        if (!sawList_)
            throw Error("%1 has no \"labeledDescriptors\" list.", {name_});
        return std::move(enrolments_);
    }

private:
    void convert(const json& entry) {
        std::string subject = std::to_string(enrolments_.size() + 1);
        try {
            const json* label = member(entry, "label");
            const json* descriptors = member(entry, "descriptors");
            if (!label || !label->is_string())
                throw Error("It has no \"label\" text.");
            Enrolment enrolment{normalisedName(label->get<std::string>()), {}};
            subject += " (\"" + enrolment.name + "\")";
            if (!descriptors || !descriptors->is_array())
                throw Error("It has no \"descriptors\" list.");
            for (const json& numbers : *descriptors)
                enrolment.samples.push_back({.descriptors = {descriptorFrom(numbers)}, .origin = origin_});
            enrolments_.push_back(std::move(enrolment));
        } catch (const Error& error) {
            throw Error("%1, entry %2: %3", {name_, subject, error.what()});
        }
    }

    std::string name_;
    std::string origin_;
    std::string topKey_;
    int entryDepth_ = -1;
    bool sawList_ = false;
    std::int64_t heldValues_ = 0;
    std::vector<Enrolment> enrolments_;
};

} // namespace

std::vector<Enrolment> readFaceApiJson(std::istream& input, const std::string& name) {
    Reader reader(name);
    const json rest = parseJson(input, name, [&](int depth, json::parse_event_t event, const json& parsed) {
        return reader.keep(depth, event, parsed);
    });
    return reader.finish();
}

void writeFaceApiJson(std::ostream& output, std::span<const Enrolment> everyone) {
    output << R"({"distanceThreshold":0.6,"labeledDescriptors":[)";
    for (const Enrolment& person : everyone) {
        nlohmann::ordered_json entry{{"label", person.name}, {"descriptors", json::array()}};
        for (const Sample& sample : person.samples)
            entry["descriptors"].emplace_back(primaryOf(sample.descriptors).values());
        output << (&person == everyone.data() ? "\n" : ",\n") << entry.dump();
    }
    output << "\n]}\n";
}

} // namespace mien
