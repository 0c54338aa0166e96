#include "vision/privacy/plan_file.h"

#include "vision/digest.h"
#include "vision/json_text.h"
#include "vision/limits.h"
#include "vision/output/private_file.h"
#include "vision/sources/input_file.h"

#include <fstream>
#include <set>

namespace mien {
namespace {

constexpr int planVersion = 1;
constexpr std::array<const char*, 3> trackKindNames{"face", "drawn", "failed"};
constexpr int seenFlag = 1;
constexpr int pinnedFlag = 2;

template <typename Enum>
Enum namedIn(const std::array<const char*, 3>& names, const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw Error("\"%1\" is not one of %2, %3 and %4.", {name.substr(0, 40), names[0], names[1], names[2]});
    return static_cast<Enum>(found - names.begin());
}

double numberWithin(const nlohmann::json& value, double least, double most) {
    const auto number = value.get<double>();
    if (number < least || number > most)
        throw Error("%1 is not between %2 and %3.", {value.dump(), cv::format("%g", least), cv::format("%g", most)});
    return number;
}

/// A misspelt member would otherwise be dropped in silence, and with it perhaps a cover.
void requireMembers(const nlohmann::json& object, std::initializer_list<std::string_view> known) {
    for (const auto& [name, value] : object.get_ref<const nlohmann::json::object_t&>())
        if (std::ranges::count(known, name) == 0)
            throw Error("\"%1\" means nothing in a plan.", {name.substr(0, 40)});
}

const nlohmann::json::array_t& filledList(const nlohmann::json& value) {
    if (!value.is_array() || value.empty())
        throw Error("A track needs a list of paths, and each of those a list of keys.");
    return value.get_ref<const nlohmann::json::array_t&>();
}

constexpr double farthest = 1e7;

PathKey keyFrom(const nlohmann::json& values) {
    if (!values.is_array() || values.size() != 6)
        throw Error("A key must be a list of six numbers.");
    const cv::Rect2d box(numberWithin(values[1], -farthest, farthest), numberWithin(values[2], -farthest, farthest),
                         numberWithin(values[3], 0.01, farthest), numberWithin(values[4], 0.01, farthest));
    const auto flags = static_cast<int>(numberWithin(values[5], 0, seenFlag | pinnedFlag));
    return {numberWithin(values[0], -farthest, farthest), box, (flags & seenFlag) != 0, (flags & pinnedFlag) != 0};
}

CoverTrack trackFrom(const nlohmann::json& entry) {
    requireMembers(entry, {"kind", "visible", "confirmed", "name", "portrait", "paths"});
    CoverTrack track{.kind = namedIn<CoverTrack::Kind>(trackKindNames, entry.at("kind")),
                     .isVisible = entry.at("visible"),
                     .isConfirmed = entry.at("confirmed"),
                     .name = entry.at("name"),
                     .portraitSeconds = entry.at("portrait")};
    double latest = -INFINITY;
    for (const nlohmann::json& keys : filledList(entry.at("paths"))) {
        CoverPath& path = track.paths.emplace_back();
        for (const nlohmann::json& values : filledList(keys)) {
            path.push_back(keyFrom(values));
            if (std::exchange(latest, path.back().seconds) >= path.back().seconds)
                throw Error("A track's keys are out of order at %1 s.", {values[0].dump()});
        }
    }
    return track;
}

CoverPlan planFrom(const nlohmann::json& all) {
    requireMembers(all, {"format", "version", "file", "fingerprint", "width", "height", "frames", "end", "style",
                         "size", "tracks"});
    const auto whole = [&](const char* name, double least, double most) {
        return static_cast<int>(numberWithin(all.at(name), least, most));
    };
    CoverPlan plan{all.at("fingerprint"),
                   {whole("width", 1, farthest), whole("height", 1, farthest)},
                   whole("frames", 1, INT_MAX),
                   numberWithin(all.at("end"), 0, farthest),
                   {namedIn<CoverStyle::Fill>(CoverStyle::fillNames, all.at("style")),
                    whole("size", CoverStyle::leastSize, CoverStyle::mostSize)}};
    for (const nlohmann::json& entry : all.at("tracks").get_ref<const nlohmann::json::array_t&>())
        plan.tracks[plan.nextNumber()] = trackFrom(entry);
    return plan;
}

nlohmann::ordered_json jsonOf(const CoverTrack& track) {
    const auto rounded = [](double value, double steps) { return std::round(value * steps) / steps; };
    nlohmann::ordered_json entry{{"kind", trackKindNames.at(static_cast<std::size_t>(track.kind))},
                                 {"visible", track.isVisible},
                                 {"confirmed", track.isConfirmed},
                                 {"name", track.name},
                                 {"portrait", rounded(track.portraitSeconds, 1e6)}};
    for (const CoverPath& path : track.paths) {
        nlohmann::ordered_json& keys = entry["paths"].emplace_back();
        for (const auto& [seconds, box, isSeen, isPinned] : path)
            keys.push_back({rounded(seconds, 1e6), rounded(box.x, 100), rounded(box.y, 100), rounded(box.width, 100),
                            rounded(box.height, 100), (isSeen ? seenFlag : 0) | (isPinned ? pinnedFlag : 0)});
    }
    return entry;
}

} // namespace

SavedPlan readPlan(const std::filesystem::path& file) {
    requireReadableFile(file);
    if (std::filesystem::file_size(file) > limits::planBytes)
        throw Error("%1 is larger than the limit of %2 MB.", {file, std::to_string(limits::planBytes >> 20)});
    std::ifstream input(file, std::ios::binary);
    std::vector<std::set<std::string>> members;
    const nlohmann::json all = parseJson(input, file, [&](int /*depth*/, auto event, const nlohmann::json& parsed) {
        using Event = nlohmann::json::parse_event_t;
        if (event == Event::object_start)
            members.emplace_back();
        else if (event == Event::object_end)
            members.pop_back();
        else if (event == Event::key && !members.back().insert(parsed).second)
            throw Error("%1 has \"%2\" twice in one place.", {file, parsed.get<std::string>().substr(0, 40)});
        return true;
    });
    if (!all.is_object() || all.value("format", nlohmann::json()) != "mien-plan")
        throw Error("%1 is not a plan from Mien's editor.", {file});
    if (const nlohmann::json version = all.value("version", nlohmann::json());
        version.is_number() && version > planVersion)
        throw Error("%1 was saved by a newer Mien.", {file});
    try {
        numberWithin(all.at("version"), 1, planVersion);
        return {planFrom(all), (file.parent_path() / all.at("file").get<std::string>()).lexically_normal()};
    } catch (const nlohmann::json::exception& error) {
        throw Error("The plan %1 is damaged: %2.", {file, causeOf(error)});
    } catch (const Error& error) {
        throw Error("The plan %1 is damaged. %2", {file, error.what()});
    }
}

void writePlan(const Destination& destination, const SavedPlan& saved) {
    const std::filesystem::path& file = destination.path;
    const CoverPlan& plan = saved.plan;
    const auto text = [](const nlohmann::ordered_json& value) {
        return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    };
    std::string head = text({{"format", "mien-plan"},
                             {"version", planVersion},
                             {"file", absolute(saved.subject).lexically_proximate(absolute(file).parent_path())},
                             {"fingerprint", plan.fingerprint},
                             {"width", plan.size.width},
                             {"height", plan.size.height},
                             {"frames", plan.frames},
                             {"end", plan.lastSeconds},
                             {"style", CoverStyle::fillNames.at(static_cast<std::size_t>(plan.style.fill))},
                             {"size", plan.style.size}});
    head.back() = ',';
    PendingFile pending(destination, {saved.subject});
    pending.write([&](std::ostream& output) {
        output << head << R"("tracks":[)";
        const char* separator = "\n";
        for (const auto& [number, track] : plan.tracks)
            output << std::exchange(separator, ",\n") << text(jsonOf(track));
        output << "\n]}\n";
    });
    if (std::filesystem::file_size(pending.temporary()) > limits::planBytes)
        throw Error("%1 is larger than the limit of %2 MB.", {file, std::to_string(limits::planBytes >> 20)});
    pending.commit();
}

void requirePlanFor(const std::string& address, const CoverPlan& plan, const Progress& progress) {
    if (digestOfFile(address, progress) != plan.fingerprint)
        throw Error("The plan was made for another file than %1, or that has been changed since.", {address});
}

} // namespace mien
