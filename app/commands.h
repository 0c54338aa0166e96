#pragma once

#include "vision/pipeline/frame_result.h"

#include <filesystem>

// Each command returns the exit status, or throws Error.
namespace mien {

/// Everything that the command line can say. Each command reads the members that it has options for.
struct Options {
    std::filesystem::path gallery;
    std::filesystem::path expressionModel;
    int minFace = 0;
    std::optional<Strictness> strictness;
    std::string cameraMode;

    std::vector<std::string> inputs;
    std::string name;
    std::string otherName;
    std::filesystem::path output;
    std::vector<std::string> names;
    std::optional<int> face;
    std::optional<int> days;
    bool descriptors = false;
    bool everyFrame = false;
    bool json = false;
    bool stored = false;
    bool floats = false;
};

int runViewer(const Options& options);
int runAnalyze(const Options& options);
int runEnroll(const Options& options);
int runCompare(const Options& options);
int runVisits(const Options& options);
int runBlur(const Options& options);
int runCameras(const Options& options);
int runBench(const Options& options);

int runGalleryList(const Options& options);
int runGalleryRename(const Options& options);
int runGalleryMerge(const Options& options);
int runGalleryRemove(const Options& options);
int runGalleryCheck(const Options& options);
int runGalleryImport(const Options& options);
int runGalleryExport(const Options& options);
int runGalleryKeepVisits(const Options& options);

/// The settings that the options ask for. Without anyone to name, it has no matcher.
AnalysisSettings settingsFrom(const Options& options, std::shared_ptr<const Matcher> matcher = {});

/// Opens a source whose troubles are told on standard error.
std::unique_ptr<Source> openInput(const std::string& address, const Options& options);

} // namespace mien
