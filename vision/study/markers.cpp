#include "vision/study/markers.h"

#include "vision/base/error.h"
#include "vision/base/json_text.h"
#include "vision/base/limits.h"
#include "vision/base/locations.h"
#include "vision/base/private_file.h"
#include "vision/media/digest.h"
#include "vision/media/input_file.h"

#include <climits>
#include <fstream>
#include <set>

namespace mien {
namespace {

constexpr int markerFormat = 1;
constexpr const char* markerSuffix = ".mienmarks";

bool isTaken(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

bool canWriteBeside(const std::filesystem::path& file) {
    if (file.filename().native().size() > NAME_MAX)
        return false;
    try {
        const PendingFile trial({file, true});
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Refuses whatever saving again would lose.
class MarkerReader {
public:
    explicit MarkerReader(std::string name) : name_(std::move(name)) {}

    void read(std::istream& input) {
        readJson(input, name_, {[this](const std::string& /*key*/, const nlohmann::json& value) {
                     if (!value.is_object())
                         refuseAsForeign();
                     return JsonReader{std::bind_front(&MarkerReader::takeMember, this)};
                 }});
        if (!keys_.contains("mien_markers"))
            refuseAsForeign();
        if (fault_)
            throw Error(*fault_);
        if (!keys_.contains("duration") || !keys_.contains("markers"))
            throw Error("%1 is damaged: it lacks \"duration\" or \"markers\".", {name_});
    }

    double duration = 0;
    std::uintmax_t bytes = 0;
    Markers markers;

private:
    [[noreturn]] void refuseAsForeign() const { throw Error("%1 is not a file of Mien's markers.", {name_}); }

    /// It is reported only once the file is known to be Mien's.
    JsonReader noteFault(Error fault) {
        if (!fault_)
            fault_ = std::move(fault);
        return {};
    }

    JsonReader takeMember(const std::string& key, const nlohmann::json& value) {
        const bool isFirst = keys_.insert(key).second;
        if (isFirst && key == "mien_markers" && value.is_number()) {
            if (value != markerFormat)
                throw Error("%1 has format %2, which this version of Mien can't read.", {name_, value.dump()});
            return {};
        }
        if (isFirst && key == "duration" && value.is_number()) {
            duration = value.get<double>();
            return {};
        }
        if (isFirst && key == "bytes" && value.is_number_unsigned()) {
            bytes = value.get<std::uintmax_t>();
            return {};
        }
        if (isFirst && key == "markers" && value.is_array())
            return {[this](const std::string& /*key*/, const nlohmann::json& marker) { return takeMarker(marker); }};
        return noteFault(Error("%1 is damaged: \"%2\" is unknown, repeated or of the wrong type.", {name_, key}));
    }

    JsonReader refuseMarker() {
        return noteFault(Error("%1 is damaged: marker %2 needs a time \"from\", and may have only a later \"to\" and "
                               "a \"note\".",
                               {name_, std::to_string(markers.size())}));
    }

    JsonReader takeMarker(const nlohmann::json& marker) {
        markers.emplace_back();
        markerKeys_.clear();
        if (!marker.is_object())
            return refuseMarker();
        const auto take = [this](const std::string& key, const nlohmann::json& value) {
            const bool isFirst = markerKeys_.insert(key).second;
            if (isFirst && (key == "from" || key == "to") && value.is_number())
                (key == "from" ? markers.back().from : markers.back().to) = value.get<double>();
            else if (isFirst && key == "note" && value.is_string())
                markers.back().note = value.get<std::string>();
            else
                return refuseMarker();
            return JsonReader();
        };
        const auto finish = [this] {
            constexpr double latestSeconds = 1e7;
            Marker& own = markers.back();
            if (!markerKeys_.contains("to"))
                own.to = own.from;
            if (!markerKeys_.contains("from") || own.from < 0 || own.to < own.from || own.to > latestSeconds)
                refuseMarker();
        };
        return {take, finish};
    }

    std::string name_;
    std::set<std::string> keys_;
    std::set<std::string> markerKeys_;
    std::optional<Error> fault_;
};

MarkerReader readMarkers(const std::filesystem::path& file) {
    requireReadableFile(file);
    if (std::filesystem::file_size(file) > limits::markerBytes)
        throw Error("%1 is larger than a file of markers may be, which is %2 MiB.",
                    {file, std::to_string(limits::markerBytes >> 20)});
    std::ifstream input(file, std::ios::binary);
    MarkerReader reader(file);
    reader.read(input);
    return reader;
}

/// A file in the folder whose own video is gone, and which was made for a video of this very size and duration.
std::optional<std::filesystem::path> orphanIn(const std::filesystem::path& folder, std::uintmax_t bytes,
                                              double duration) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        const std::filesystem::path& file = entry->path();
        if (file.extension() != markerSuffix || isTaken(file.parent_path() / file.stem()))
            continue;
        try {
            if (const MarkerReader found = readMarkers(file); found.bytes == bytes && found.duration == duration)
                return file;
        } catch (const Error&) {
            // Nothing says that it is this video's.
        }
    }
    return std::nullopt;
}

} // namespace

MarkerFile::MarkerFile(const std::filesystem::path& video, double duration)
    : path_(video.native() + markerSuffix), duration_(duration) {
    std::error_code ignored;
    const std::string whole = std::filesystem::weakly_canonical(video, ignored);
    const std::filesystem::path apart =
        defaultGalleryFile().parent_path() / "markers" /
        (digestOf(std::vector<unsigned char>(whole.begin(), whole.end())) + markerSuffix);
    bytes_ = std::filesystem::file_size(video, ignored);
    if (isTaken(path_))
        return;
    if (isTaken(apart) || !canWriteBeside(path_))
        path_ = apart;
    else
        path_ = orphanIn(std::filesystem::path(whole).parent_path(), bytes_, duration).value_or(path_);
}

Markers MarkerFile::read() const {
    if (!isTaken(path_))
        return {};
    MarkerReader reader = readMarkers(path_);
    // Another container or version of FFmpeg may give a slightly different duration.
    constexpr double slackSeconds = 0.5;
    if (std::abs(reader.duration - duration_) > slackSeconds)
        throw Error("%1 belongs to another video, which lasts %2 s. This one lasts %3 s.",
                    {path_, std::to_string(std::llround(reader.duration)), std::to_string(std::llround(duration_))});
    std::sort(reader.markers.begin(), reader.markers.end());
    return reader.markers;
}

Markers MarkerFile::change(const std::function<void(Markers&)>& edit) const {
    Markers markers = read();
    edit(markers);
    std::sort(markers.begin(), markers.end());
    if (markers.empty()) {
        if (std::error_code error; !std::filesystem::remove(path_, error) && error)
            throw Error("%1 can't be deleted: %2.", {path_, error.message()});
        return markers;
    }
    nlohmann::ordered_json json{{"mien_markers", markerFormat}, {"duration", duration_}, {"bytes", bytes_}};
    for (const Marker& marker : markers) {
        nlohmann::ordered_json& entry = json["markers"].emplace_back();
        entry["from"] = marker.from;
        if (marker.isRange())
            entry["to"] = marker.to;
        if (!marker.note.empty())
            entry["note"] = marker.note;
    }
    const std::string text = json.dump(2) + '\n';
    if (text.size() > limits::markerBytes)
        throw Error("A video's markers and notes may take %1 MiB at most.",
                    {std::to_string(limits::markerBytes >> 20)});
    createPrivateFolder(path_.parent_path());
    PendingFile file({path_, true});
    file.write([&](std::ostream& out) { out << text; });
    file.commit();
    return markers;
}

} // namespace mien
