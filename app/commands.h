#pragma once

#include "vision/analysis/settings.h"
#include "vision/base/destination.h"

// command_line.cpp fills in these options. A command returns the exit status, or throws Error or UsageError.
namespace mien {

/// The options that every command takes, so that they may stand anywhere.
struct SharedOptions {
    std::filesystem::path gallery;
    std::filesystem::path expressionModel;
    std::string detector;
    int minFace = 0;
    std::optional<Strictness> strictness;
    std::string cameraMode;
    bool force = false;
    bool verbose = false;

    Destination destination(const std::filesystem::path& path) const { return {path, force}; }

    AnalysisSettings settings(Analyses analyses = Analyses::usual()) const {
        return {.analyses = analyses,
                .detector = detector,
                .minFace = minFace,
                .strictness = strictness.value_or(Strictness::Balanced)};
    }
};

/// A command was given options that don't go together. The exit status is 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

int runViewer(const SharedOptions& shared, const std::string& source);

struct AnalyzeOptions {
    std::vector<std::string> inputs;
    bool descriptors = false;
    bool eyes = false;
    bool mesh = false;
    bool liveness = false;
    bool csv = false;
    bool everyFrame = false;
    bool keepsSubtitles = false;
    std::filesystem::path render;
};

int analyze(const SharedOptions& shared, const AnalyzeOptions& options);

struct EnrollOptions {
    std::string name;
    std::vector<std::string> inputs;
    std::optional<int> face;
};

int enroll(const SharedOptions& shared, const EnrollOptions& options);

struct CompareOptions {
    std::vector<std::string> photos;
    bool json = false;
};

int compare(const SharedOptions& shared, const CompareOptions& options);

struct FolderOptions {
    std::vector<std::string> folders;
    bool remembers = false;
    bool takesVideos = false;
    std::vector<std::string> excluded = {};
};

struct GroupOptions : FolderOptions {
    bool json = false;
    std::filesystem::path crops;
};

struct FindOptions : FolderOptions {
    std::string sought;
    std::vector<std::string> others;
    std::string from;
    std::string to;
    bool withCopies = false;
    bool endsWithNull = false;
};

struct TagOptions : FolderOptions {
    std::optional<std::string> removed;
};

int tagPhotos(const SharedOptions& shared, const TagOptions& options);
int groupFaces(const SharedOptions& shared, const GroupOptions& options);
int findPhotos(const SharedOptions& shared, const FindOptions& options);
int listFolders(const SharedOptions& shared);
int forgetOneFolder(const SharedOptions& shared, const std::string& folder);

struct VisitsOptions {
    std::string input;
    bool stored = false;
    bool byDay = false;
    bool outages = false;
    bool withCamera = false;
    bool withBlinks = false;
    bool withStrangers = false;
    bool withPrints = false;
    bool gaps = false;
    std::string from;
    std::string to;
};

int printVisits(const SharedOptions& shared, const VisitsOptions& options);

struct WatchOptions {
    std::vector<std::string> sources;
    std::string program;
    std::string broker;
    std::filesystem::path authorities;
    bool publishesPictures = false;
};

int watch(const SharedOptions& shared, const WatchOptions& options);

struct BlurOptions {
    std::string input;
    std::filesystem::path output;
    std::vector<std::string> kept;
    std::string style;
    std::string picture;
    std::optional<int> size;
    bool coversHeads = false;
    std::filesystem::path plan;
    bool keepsSubtitles = false;
};

int blur(const SharedOptions& shared, const BlurOptions& options);

int listPeople(const SharedOptions& shared, bool asJson);
int renamePerson(const SharedOptions& shared, const std::string& name, const std::string& other);
int mergePeople(const SharedOptions& shared, const std::string& name, const std::string& other);
int removePerson(const SharedOptions& shared, const std::string& name);
int forgetCorrections(const SharedOptions& shared);
int checkGallery(const SharedOptions& shared);
int importPeople(const SharedOptions& shared, const std::string& from, bool fromTags);
int exportPeople(const SharedOptions& shared, const std::filesystem::path& file);
int keepVisits(const SharedOptions& shared, const std::optional<int>& wanted);
int keepStrangers(const SharedOptions& shared, const std::optional<int>& wanted);

int keepPictures(const SharedOptions& shared, const std::string& wanted);
int publishPerson(const SharedOptions& shared, const std::string& name, const std::string& wanted);

struct CamerasOptions {
    bool asJson = false;
    bool saved = false;
    std::string toSave;
    std::string toForget;
    std::string toSet;
    std::optional<std::string> rotation;
    std::optional<std::string> aspect;
    std::vector<std::string> zones;
};

int runCameras(const SharedOptions& shared, const CamerasOptions& options);

struct BenchOptions {
    bool json = false;
    bool floats = false;
};

int bench(const SharedOptions& shared, const BenchOptions& options);

/// Parses the command line, runs the command, and returns the exit status. The command's Errors pass through.
int runCommandLine(int count, const char* const* arguments);

} // namespace mien
