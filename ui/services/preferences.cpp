#include "ui/services/preferences.h"

#include "ui/services/settings_file.h"

#include <QSettings>

namespace mien {
namespace {

/// Calls `visit(key, member)` for each preference. Released keys and enum values must not change.
template <typename AnyPreferences, typename Visit>
void forEach(AnyPreferences& all, Visit visit) {
    visit("layers/boxes", all.layers.boxes);
    visit("layers/landmarks", all.layers.landmarks);
    visit("layers/pose", all.layers.pose);
    visit("layers/names", all.layers.names);
    visit("layers/ageGender", all.layers.ageGender);
    visit("layers/expression", all.layers.expression);
    visit("layers/eyes", all.layers.eyes);
    visit("layers/mesh", all.layers.mesh);
    visit("view/mirrorCameras", all.mirrorCameras);
    visit("view/blurring", all.blurring);
    visit("hiding/style", all.coverStyle.fill);
    visit("hiding/size", all.coverStyle.size);
    visit("hiding/heads", all.coverStyle.coversHeads);
    visit("hiding/picture", all.coverStyle.pictureName);
    visit("hiding/kept", all.keptPeople);
    visit("view/appearance", all.appearance);
    visit("people/strictness", all.strictness);
    visit("analysis/detector", all.detector);
    visit("analysis/classifier", all.classifier);
    visit("visits/notify", all.notifies);
    visit("visits/askBeforeQuitting", all.asksAboutVisits);
    visit("alerts/strangers", all.notifiesOfStrangers);
    visit("alerts/outages", all.notifiesOfOutages);
    visit("alerts/muted", all.mutedPeople);
    visit("events/program", all.hook);
    visit("events/broker", all.broker);
    visit("events/brokerHasPassword", all.brokerHasPassword);
    visit("events/brokerAuthorities", all.brokerAuthorities);
    visit("events/brokerGetsPictures", all.brokerGetsPictures);
    visit("window/staysInTray", all.staysInTray);
    visit("camera/id", all.camera);
    visit("camera/mode", all.cameraMode);
    visit("window/geometry", all.geometry);
    visit("window/layout", all.layout);
    visit("window/panel", all.panel);
    visit("window/welcome", all.showsWelcome);
    visit("timeline/videos", all.chartsVideos);
    visit("timeline/live", all.chartsLive);
    visit("timeline/curves", all.curves);
    visit("view/sound", all.playsSound);
}

QVariantMap valuesOf(const Preferences& all) {
    QVariantMap values;
    forEach(all, [&]<typename Value>(const char* key, const Value& member) {
        if constexpr (std::is_enum_v<Value>)
            values[key] = static_cast<int>(member);
        else if constexpr (std::is_same_v<Value, std::string>)
            values[key] = QString::fromStdString(member);
        else
            values[key] = member;
    });
    return values;
}

} // namespace

Preferences Preferences::load() {
    const QSettings file("mien", "mien");
    Preferences all;
    forEach(all, [&]<typename Value>(const char* key, Value& member) {
        const QVariant stored = file.value(key);
        if constexpr (std::is_enum_v<Value>) {
            bool isNumber = false;
            const uint values = std::is_same_v<Value, CoverStyle::Fill> ? CoverStyle::fillNames.size() : 3;
            if (const uint number = stored.toUInt(&isNumber); isNumber && number < values)
                member = static_cast<Value>(number);
        } else if constexpr (std::is_same_v<Value, std::string>) {
            member = stored.isValid() ? stored.toString().toStdString() : member;
        } else if (stored.isValid()) {
            member = stored.value<Value>();
        }
    });
    all.coverStyle.size = std::clamp(all.coverStyle.size, CoverStyle::leastSize, CoverStyle::mostSize);
    all.stored_ = valuesOf(all);
    return all;
}

std::optional<Error> Preferences::save() {
    const QVariantMap values = valuesOf(*this);
    if (values == stored_)
        return std::nullopt;
    try {
        settingsFile::change([&](QSettings& file) {
            for (const auto& [key, value] : values.asKeyValueRange())
                if (value != stored_.value(key) || !file.contains(key))
                    file.setValue(key, value);
        });
    } catch (const Error& error) {
        return error;
    }
    stored_ = values;
    return std::nullopt;
}

} // namespace mien
