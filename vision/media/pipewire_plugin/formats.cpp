#include "vision/base/limits.h"
#include "vision/media/pipewire_plugin/link.h"

#include <spa/param/video/format-utils.h>

#include <algorithm>
#include <array>
#include <set>

namespace mien::pipewire {
namespace {

using FormatName = std::pair<std::uint32_t, std::string_view>;

/// With V4L2's names for them.
constexpr std::array<FormatName, 13> rawFormats{{{SPA_VIDEO_FORMAT_YUY2, "YUYV"},
                                                 {SPA_VIDEO_FORMAT_UYVY, "UYVY"},
                                                 {SPA_VIDEO_FORMAT_NV12, "NV12"},
                                                 {SPA_VIDEO_FORMAT_NV21, "NV21"},
                                                 {SPA_VIDEO_FORMAT_I420, "YU12"},
                                                 {SPA_VIDEO_FORMAT_YV12, "YV12"},
                                                 {SPA_VIDEO_FORMAT_BGR, "BGR3"},
                                                 {SPA_VIDEO_FORMAT_RGB, "RGB3"},
                                                 {SPA_VIDEO_FORMAT_BGRx, "XR24"},
                                                 {SPA_VIDEO_FORMAT_BGRA, "AR24"},
                                                 {SPA_VIDEO_FORMAT_RGBx, "XB24"},
                                                 {SPA_VIDEO_FORMAT_RGBA, "AB24"},
                                                 {SPA_VIDEO_FORMAT_GRAY8, "GREY"}}};

/// A property's values. A range has three: the default, the least and the most.
template <typename Value>
struct Choices {
    Choices(const spa_pod& format, std::uint32_t key, std::uint32_t type) {
        const spa_pod_prop* property = spa_pod_find_prop(&format, nullptr, key);
        std::uint32_t count = 0;
        std::uint32_t choice = 0;
        const spa_pod* first = property ? spa_pod_get_values(&property->value, &count, &choice) : nullptr;
        if (!first || first->type != type || first->size != sizeof(Value))
            return;
        values = {static_cast<const Value*>(SPA_POD_BODY_CONST(first)), choice == SPA_CHOICE_None ? 1 : count};
        isRange = count >= 3 && (choice == SPA_CHOICE_Range || choice == SPA_CHOICE_Step);
    }

    std::span<const Value> values;
    bool isRange = false;
};

std::set<std::pair<int, int>> sizesIn(const spa_pod& format) {
    const Choices<spa_rectangle> offered(format, SPA_FORMAT_VIDEO_size, SPA_TYPE_Rectangle);
    std::set<std::pair<int, int>> sizes;
    for (const spa_rectangle& size : offered.isRange ? offered.values.first(1) : offered.values)
        if (size.width > 0 && size.height > 0 && std::uint64_t{size.width} * size.height <= limits::videoPixels)
            sizes.emplace(size.width, size.height);
    for (const spa_rectangle& size : {spa_rectangle{640, 480}, {1280, 720}, {1920, 1080}})
        if (offered.isRange && size.width >= offered.values[1].width && size.width <= offered.values[2].width &&
            size.height >= offered.values[1].height && size.height <= offered.values[2].height)
            sizes.emplace(size.width, size.height);
    return sizes;
}

/// libcamera names no rates, and a source of changing rate names 0.
std::set<int> ratesIn(const spa_pod& format) {
    const Choices<spa_fraction> offered(format, SPA_FORMAT_VIDEO_framerate, SPA_TYPE_Fraction);
    const auto rounded = [](const spa_fraction& rate) {
        return static_cast<int>(std::min(1000.0, 0.5 + static_cast<double>(rate.num) / std::max(rate.denom, 1U)));
    };
    std::set<int> rates;
    for (const spa_fraction& rate : offered.values)
        rates.insert(rounded(rate));
    if (offered.isRange)
        rates = {std::min(30, rounded(offered.values[2]))};
    rates.erase(0);
    return rates.empty() ? std::set{30} : rates;
}

} // namespace

std::vector<CameraMode> modesIn(const spa_pod& format) {
    std::uint32_t type = 0;
    std::uint32_t subtype = 0;
    if (spa_format_parse(&format, &type, &subtype) < 0 || type != SPA_MEDIA_TYPE_video)
        return {};
    std::set<std::string> names;
    if (subtype == SPA_MEDIA_SUBTYPE_mjpg)
        names.insert("MJPG");
    for (const std::uint32_t id : Choices<std::uint32_t>(format, SPA_FORMAT_VIDEO_format, SPA_TYPE_Id).values)
        if (const auto* known = std::ranges::find(rawFormats, id, &FormatName::first);
            subtype == SPA_MEDIA_SUBTYPE_raw && known != rawFormats.end())
            names.emplace(known->second);
    std::vector<CameraMode> modes;
    for (const std::string& name : names)
        for (const auto& [width, height] : sizesIn(format))
            for (const int rate : ratesIn(format))
                modes.push_back({width, height, rate, name});
    return modes;
}

const spa_pod* formatOf(const CameraMode& mode, bool isRateFixed, Pods& pods) {
    const auto* raw = std::ranges::find(rawFormats, mode.format, &FormatName::second);
    const spa_rectangle size{static_cast<std::uint32_t>(mode.width), static_cast<std::uint32_t>(mode.height)};
    const spa_fraction rate{static_cast<std::uint32_t>(mode.fps), 1};
    const spa_fraction slowest{0, 1};
    const spa_fraction fastest{1000, 1};
    spa_pod_frame frame{};
    spa_pod_builder_push_object(&pods.builder, &frame, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat);
    spa_pod_builder_add(&pods.builder, SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video), SPA_FORMAT_mediaSubtype,
                        SPA_POD_Id(raw == rawFormats.end() ? SPA_MEDIA_SUBTYPE_mjpg : SPA_MEDIA_SUBTYPE_raw), 0);
    if (raw != rawFormats.end())
        spa_pod_builder_add(&pods.builder, SPA_FORMAT_VIDEO_format, SPA_POD_Id(raw->first), 0);
    spa_pod_builder_add(&pods.builder, SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&size), 0);
    if (isRateFixed)
        spa_pod_builder_add(&pods.builder, SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&rate), 0);
    else
        spa_pod_builder_add(&pods.builder, SPA_FORMAT_VIDEO_framerate,
                            SPA_POD_CHOICE_RANGE_Fraction(&rate, &slowest, &fastest), 0);
    return static_cast<const spa_pod*>(spa_pod_builder_pop(&pods.builder, &frame));
}

} // namespace mien::pipewire
