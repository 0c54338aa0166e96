#include "vision/hiding/plan_file.h"

#include "vision/base/limits.h"
#include "vision/base/private_file.h"
#include "vision/media/digest.h"

#include <nlohmann/json.hpp>

#include <ostream>

namespace mien {
namespace {

nlohmann::ordered_json jsonOf(const CoverTrack& track) {
    const auto rounded = [](double value, double steps) { return std::round(value * steps) / steps; };
    nlohmann::ordered_json entry{{"kind", trackKindNames.at(static_cast<std::size_t>(track.kind))},
                                 {"visible", track.isVisible},
                                 {"confirmed", track.isConfirmed},
                                 {"name", track.name},
                                 {"portrait", rounded(track.portraitSeconds, 1e6)},
                                 {"confidence", rounded(track.confidence, 100)}};
    for (const CoverPath& path : track.paths) {
        nlohmann::ordered_json& keys = entry["paths"].emplace_back();
        for (const auto& [seconds, box, isSeen, isPinned, head] : path) {
            keys.push_back({rounded(seconds, 1e6), rounded(box.x, 100), rounded(box.y, 100), rounded(box.width, 100),
                            rounded(box.height, 100), (isSeen ? seenFlag : 0) | (isPinned ? pinnedFlag : 0)});
            if (head != HeadMargins())
                std::ranges::copy(head.percents, std::back_inserter(keys.back()));
        }
    }
    return entry;
}

/// A plan may be passed on, so it names a file only if it uses it, and not by its whole path.
std::string pictureFrom(const std::filesystem::path& folder, const CoverStyle& style) {
    const std::filesystem::path name = style.pictureName;
    if (!name.is_absolute())
        return name;
    return style.fill == CoverStyle::Fill::Picture ? ("." / name.lexically_proximate(folder)).string()
                                                   : CoverStyle().pictureName;
}

} // namespace

void writePlan(const Destination& destination, const SavedPlan& saved) {
    const std::filesystem::path& file = destination.path;
    const CoverPlan& plan = saved.plan;
    const auto text = [](const nlohmann::ordered_json& value) {
        return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    };
    const std::filesystem::path folder = absolute(file).parent_path();
    std::string head = text({{"format", "mien-plan"},
                             {"version", planVersion},
                             {"file", absolute(saved.subject).lexically_proximate(folder)},
                             {"fingerprint", plan.fingerprint},
                             {"width", plan.size.width},
                             {"height", plan.size.height},
                             {"frames", plan.frames},
                             {"end", plan.lastSeconds},
                             {"style", CoverStyle::fillNames.at(static_cast<std::size_t>(plan.style.fill))},
                             {"size", plan.style.size},
                             {"heads", plan.style.coversHeads},
                             {"picture", pictureFrom(folder, plan.style)},
                             {"wraps", plan.wrapsAround}});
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

void requirePlanFits(const std::string& address, const CoverPlan& plan, const Frame& first) {
    const auto text = [](cv::Size size) { return cv::format("%dx%d", size.width, size.height); };
    if (first.pixels.size() != plan.size)
        throw Error(
            "The plan is for a picture of %1 pixels, but %2 has %3, so its covers would be in the wrong places.",
            {text(plan.size), address, text(first.pixels.size())});
    for (const auto& [number, track] : plan.tracks)
        if (track.start() > plan.lastSeconds + sameMoment || track.end() < first.seconds - sameMoment)
            throw Error("Track %1 of the plan, at %2 s, is outside the time of %3, so it would hide nothing.",
                        {std::to_string(number), cv::format("%g", track.start()), address});
}

void requirePlanEndsAt(const std::string& address, const CoverPlan& plan, const Frame& last) {
    const double frameSeconds = plan.frames > 1 ? last.seconds / static_cast<double>(plan.frames - 1) : 0;
    // A plan that was written by hand may give the time at which the last frame ends.
    if (std::abs(last.seconds - plan.lastSeconds) > 1.5 * frameSeconds + sameMoment)
        throw Error(
            "The plan ends at %1 s, but the last frame of %2 is at %3 s, so its covers would come at the wrong times.",
            {cv::format("%g", plan.lastSeconds), address, cv::format("%g", last.seconds)});
}

} // namespace mien
