#include "vision/gallery/enrolment/faceapi_json.h"

#include "vision/base/error.h"
#include "vision/base/json_text.h"
#include "vision/gallery/names.h"

#include <charconv>
#include <ostream>

namespace mien {
namespace {

using nlohmann::json;

/// face-api.js's older versions have no toJSON, and serialise their private members.
bool isMember(std::string_view key, std::string_view name) {
    return key.substr(key.starts_with('_') ? 1 : 0) == name;
}

/// A streaming reader: converts each descriptor as it arrives, and skips unknown members.
class FaceApiReader {
public:
    explicit FaceApiReader(const std::string& name) : name_(name), origin_(std::filesystem::path(name).filename()) {}

    std::vector<Enrolment> read(std::istream& input) {
        const auto member = [this](const std::string& key, const json& value) {
            return isMember(key, "labeledDescriptors") && value.is_array() ? entries() : JsonReader();
        };
        readJson(input, name_, {[&](const std::string& /*key*/, const json& all) {
                     return all.is_array() ? entries() : JsonReader{member};
                 }});
        if (!sawList_)
            throw Error("%1 has no \"labeledDescriptors\" list.", {name_});
        return std::move(enrolments_);
    }

private:
    struct Entry {
        std::optional<std::string> label;
        std::optional<std::vector<Sample>> samples;
        std::optional<Error> fault; ///< the first fault, held until the label, which may come later, is known
    };

    JsonReader entries() {
        sawList_ = true;
        return {[this](const std::string& /*key*/, const json& entry) {
            entry_ = {};
            if (!entry.is_structured())
                finishEntry();
            return JsonReader{std::bind_front(&FaceApiReader::takeMember, this), [this] { finishEntry(); }};
        }};
    }

    JsonReader takeMember(const std::string& key, const json& value) {
        if ((isMember(key, "label") && entry_.label) || (isMember(key, "descriptors") && entry_.samples)) {
            note(Error("It has \"%1\" twice.", {key}));
        } else if (isMember(key, "label") && value.is_string()) {
            entry_.label = value.get<std::string>();
        } else if (isMember(key, "descriptors") && value.is_array()) {
            entry_.samples.emplace();
            return {[this](const std::string& /*key*/, const json& numbers) { return takeDescriptor(numbers); }};
        }
        return {};
    }

    JsonReader takeDescriptor(const json& numbers) {
        if (entry_.fault)
            return {};
        if (!numbers.is_structured())
            note(Error("A descriptor must be a list of 128 numbers."));
        values_.assign(resnetModel.size, NAN);
        count_ = 0;
        const auto take = [this, isList = numbers.is_array()](const std::string& key, const json& number) {
            std::size_t place = count_++;
            const char* const end = key.data() + key.size();
            const bool isPlace = isList || (!key.empty() && std::from_chars(key.data(), end, place).ptr == end);
            if (isPlace && place < values_.size() && number.is_number())
                values_[place] = static_cast<float>(std::clamp(number.get<double>(), -1e6, 1e6));
            return JsonReader();
        };
        return {take, [this] { finishDescriptor(); }};
    }

    void finishDescriptor() {
        if (count_ != values_.size())
            return note(Error("A descriptor has %1 numbers, not 128.", {std::to_string(count_)}));
        if (const auto gap = std::ranges::find_if(values_, [](float one) { return std::isnan(one); });
            gap != values_.end())
            return note(Error("Value %1 of a descriptor is not a number.", {std::to_string(gap - values_.begin())}));
        const Descriptor descriptor(resnetModel, values_);
        if (!descriptor.isPlausible())
            return note(Error("A descriptor has impossible values."));
        entry_.samples.value().push_back({.descriptors = {descriptor}, .origin = origin_});
    }

    void note(const Error& fault) {
        if (!entry_.fault)
            entry_.fault = fault;
    }

    void finishEntry() {
        std::string subject = std::to_string(enrolments_.size() + 1);
        try {
            if (!entry_.label)
                throw Error("It has no \"label\" text.");
            const std::string person = normalisedName(*entry_.label);
            subject += " (\"" + person + "\")";
            if (entry_.fault)
                throw Error(*entry_.fault);
            if (!entry_.samples)
                throw Error("It has no \"descriptors\" list.");
            enrolments_.push_back({person, std::move(*entry_.samples)});
        } catch (const Error& error) {
            throw Error("%1, entry %2: %3", {name_, subject, error.what()});
        }
    }

    std::string name_;
    std::string origin_;
    bool sawList_ = false;
    Entry entry_;
    std::vector<float> values_; ///< of the descriptor that is being read
    std::size_t count_ = 0;
    std::vector<Enrolment> enrolments_;
};

} // namespace

std::vector<Enrolment> readFaceApiJson(std::istream& input, const std::string& name) {
    return FaceApiReader(name).read(input);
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
