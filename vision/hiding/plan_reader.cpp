#include "vision/base/json_text.h"
#include "vision/base/limits.h"
#include "vision/hiding/plan_file.h"
#include "vision/media/input_file.h"

#include <fstream>

namespace mien {
namespace {

constexpr double farthest = 1e7;

double numberWithin(const nlohmann::json& value, double least, double most) {
    if (!value.is_number())
        throw Error("A number is needed in the place of %1.", {value.dump(-1, ' ', true).substr(0, 40)});
    const auto number = value.get<double>();
    if (number < least || number > most)
        throw Error("%1 is not between %2 and %3.", {value.dump(), cv::format("%g", least), cv::format("%g", most)});
    return number;
}

/// The members of one object, without the content of its lists.
class PlanMembers {
public:
    PlanMembers(std::initializer_list<std::string_view> known) {
        for (const std::string_view name : known)
            values_.emplace_back(name, std::nullopt);
    }

    void clear() {
        for (auto& [name, value] : values_)
            value.reset();
    }

    /// A misspelt member would otherwise be dropped in silence, and with it perhaps a cover.
    void add(const std::string& name, const nlohmann::json& value) {
        const auto found = std::ranges::find(values_, name, &Member::first);
        if (found == values_.end())
            throw Error("\"%1\" means nothing in a plan.", {name.substr(0, 40)});
        if (found->second)
            throw Error("It has \"%1\" twice in one place.", {name});
        found->second.emplace(value);
    }

    const nlohmann::json& at(const char* name, nlohmann::json::value_t type) const {
        if (at(name).type() != type)
            throw Error("\"%1\" must be of the type %2.", {name, nlohmann::json(type).type_name()});
        return at(name);
    }

    const nlohmann::json& at(const char* name) const {
        const std::optional<nlohmann::json>& value = std::ranges::find(values_, name, &Member::first)->second;
        if (!value)
            throw Error("\"%1\" is missing.", {name});
        return *value;
    }

    bool has(const char* name) const { return std::ranges::find(values_, name, &Member::first)->second.has_value(); }
    std::string text(const char* name) const { return at(name, nlohmann::json::value_t::string); }
    bool flag(const char* name) const { return at(name, nlohmann::json::value_t::boolean); }
    int whole(const char* name, double least, double most) const {
        return static_cast<int>(numberWithin(at(name), least, most));
    }

    template <typename Enum>
    Enum oneOf(const char* name, const std::array<const char*, 4>& words) const {
        const std::string word = text(name);
        const auto found = std::ranges::find(words, word);
        if (found == words.end())
            throw Error("\"%1\" is not one of %2, %3, %4 and %5.",
                        {word.substr(0, 40), words[0], words[1], words[2], words[3]});
        return static_cast<Enum>(found - words.begin());
    }

private:
    using Member = std::pair<std::string_view, std::optional<nlohmann::json>>;

    std::vector<Member> values_;
};

/// A streaming reader, which never holds the whole JSON in memory.
class PlanReader {
public:
    explicit PlanReader(std::filesystem::path file) : file_(std::move(file)) {}

    SavedPlan read() {
        std::ifstream input(file_, std::ios::binary);
        readJson(input, file_, {[this](const std::string& /*key*/, const nlohmann::json& all) {
                     if (!all.is_object())
                         failAsNotAPlan();
                     return JsonReader{std::bind_front(&PlanReader::takeMember, this)};
                 }});
        if (!isPlan_)
            failAsNotAPlan();
        if (isNewer_)
            throw Error("%1 was saved by a newer Mien.", {file_});
        attempt([this] { finishPlan(); });
        if (fault_)
            throw Error("The plan %1 is damaged. %2", {file_, fault_->what()});
        return std::move(saved_);
    }

private:
    using Take = JsonReader (PlanReader::*)(const std::string& key, const nlohmann::json& value);
    using Finish = void (PlanReader::*)();

    [[noreturn]] void failAsNotAPlan() const { throw Error("%1 is not a plan from Mien's editor.", {file_}); }

    /// The first fault is reported only at the end, since a later "format" or "version" may explain it.
    template <typename Step>
    void attempt(Step step) {
        try {
            if (!fault_)
                step();
        } catch (const Error& error) {
            fault_ = error;
        }
    }

    template <Take take, Finish finish>
    JsonReader readerOf() {
        return {[this](const std::string& key, const nlohmann::json& value) {
                    JsonReader inner;
                    attempt([&] { inner = (this->*take)(key, value); });
                    return inner;
                },
                [this] { attempt([this] { (this->*finish)(); }); }};
    }

    static void requireList(bool holds) {
        if (!holds)
            throw Error("A track needs a list of paths, and each of those a list of keys.");
    }

    static void requireKey(bool holds) {
        if (!holds)
            throw Error("A key must be a list of six numbers, or of ten.");
    }

    JsonReader takeMember(const std::string& key, const nlohmann::json& value) {
        if (key == "format" && value != "mien-plan")
            failAsNotAPlan();
        isPlan_ = isPlan_ || key == "format";
        isNewer_ = isNewer_ || (key == "version" && value.is_number() && value > planVersion);
        attempt([&] { head_.add(key, value); });
        if (key != "tracks" || !value.is_array())
            return {};
        return {[this](const std::string& /*key*/, const nlohmann::json& track) {
            attempt([&] { requireList(track.is_object()); });
            members_.clear();
            paths_.clear();
            latest_ = -INFINITY;
            return readerOf<&PlanReader::takeOfTrack, &PlanReader::finishTrack>();
        }};
    }

    JsonReader takeOfTrack(const std::string& key, const nlohmann::json& value) {
        members_.add(key, value);
        if (key != "paths")
            return {};
        requireList(value.is_array());
        return readerOf<&PlanReader::takePath, &PlanReader::finishPaths>();
    }

    JsonReader takePath(const std::string& /*key*/, const nlohmann::json& keys) {
        requireList(keys.is_array());
        return readerOf<&PlanReader::takeKey, &PlanReader::finishPath>();
    }

    JsonReader takeKey(const std::string& /*key*/, const nlohmann::json& numbers) {
        requireKey(numbers.is_array());
        numbers_.clear();
        return readerOf<&PlanReader::takeNumber, &PlanReader::finishKey>();
    }

    JsonReader takeNumber(const std::string& /*key*/, const nlohmann::json& number) {
        requireKey(number.is_number() && numbers_.size() < 10);
        numbers_.push_back(number);
        return {};
    }

    void finishKey() {
        requireKey(numbers_.size() == 6 || numbers_.size() == 10);
        const cv::Rect2d box(numberWithin(numbers_[1], -farthest, farthest),
                             numberWithin(numbers_[2], -farthest, farthest), numberWithin(numbers_[3], 0.01, farthest),
                             numberWithin(numbers_[4], 0.01, farthest));
        const auto flags = static_cast<int>(numberWithin(numbers_[5], 0, seenFlag | pinnedFlag));
        const double seconds = numberWithin(numbers_[0], -farthest, farthest);
        if (std::exchange(latest_, seconds) >= seconds)
            throw Error("A track's keys are out of order at %1 s.", {numbers_[0].dump()});
        keys_.push_back({seconds, box, (flags & seenFlag) != 0, (flags & pinnedFlag) != 0});
        for (std::size_t side = 0; side + 6 < numbers_.size(); ++side)
            keys_.back().head.percents.at(side) = static_cast<std::uint8_t>(numberWithin(numbers_[side + 6], 0, 255));
    }

    void finishPath() {
        requireList(!keys_.empty());
        // A long path's spare room is never touched, so it costs less than a copy would.
        if (keys_.size() < 100'000)
            keys_.shrink_to_fit();
        paths_.push_back(std::exchange(keys_, {}));
    }

    void finishPaths() { requireList(!paths_.empty()); }

    void finishTrack() {
        finishPaths();
        saved_.plan.tracks[saved_.plan.nextNumber()] = {
            .kind = members_.oneOf<CoverTrack::Kind>("kind", trackKindNames),
            .paths = std::move(paths_),
            .isVisible = members_.flag("visible"),
            .isConfirmed = members_.flag("confirmed"),
            .name = members_.text("name"),
            .portraitSeconds = numberWithin(members_.at("portrait"), -farthest, farthest),
            .confidence =
                members_.has("confidence") ? static_cast<float>(numberWithin(members_.at("confidence"), 0, 1)) : 1};
    }

    void finishPlan() {
        head_.whole("version", 1, planVersion);
        head_.at("tracks", nlohmann::json::value_t::array);
        saved_.subject = (file_.parent_path() / head_.text("file")).lexically_normal();
        CoverPlan& plan = saved_.plan;
        plan.fingerprint = head_.text("fingerprint");
        plan.size = {head_.whole("width", 1, farthest), head_.whole("height", 1, farthest)};
        plan.frames = head_.whole("frames", 1, INT_MAX);
        plan.lastSeconds = numberWithin(head_.at("end"), 0, farthest);
        plan.style = {head_.oneOf<CoverStyle::Fill>("style", CoverStyle::fillNames),
                      head_.whole("size", CoverStyle::leastSize, CoverStyle::mostSize),
                      head_.has("heads") && head_.flag("heads")};
        plan.wrapsAround = head_.has("wraps") && head_.flag("wraps");
        if (head_.has("picture"))
            plan.style.pictureName = head_.text("picture");
        if (std::string& name = plan.style.pictureName; name.find_first_of("./") != std::string::npos)
            name = (absolute(file_).parent_path() / name).lexically_normal();
    }

    std::filesystem::path file_;
    SavedPlan saved_;
    bool isPlan_ = false;
    bool isNewer_ = false;
    std::optional<Error> fault_;
    PlanMembers head_{"format", "version", "file", "fingerprint", "width",   "height", "frames",
                      "end",    "style",   "size", "heads",       "picture", "wraps",  "tracks"};
    // Of the track, the path and the key that are being read.
    PlanMembers members_{"kind", "visible", "confirmed", "name", "portrait", "confidence", "paths"};
    std::vector<CoverPath> paths_;
    double latest_ = 0;
    CoverPath keys_;
    std::vector<nlohmann::json> numbers_;
};

} // namespace

SavedPlan readPlan(const std::filesystem::path& file) {
    requireReadableFile(file);
    if (std::filesystem::file_size(file) > limits::planBytes)
        throw Error("%1 is larger than the limit of %2 MB.", {file, std::to_string(limits::planBytes >> 20)});
    return PlanReader(file).read();
}

} // namespace mien
