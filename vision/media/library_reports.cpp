#include "vision/media/library_reports.h"

#include "models/core/kernels.h"
#include "vision/base/log.h"
#include "vision/media/cameras/camera_devices.h"
#include "vision/media/video/ffmpeg.h"

#include <libheif/heif.h>
#include <opencv2/core.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <sqlite3.h>
#include <tbb/info.h>
#include <tbb/version.h>

#include <iostream>

namespace mien {
namespace {

/// OpenCV has no hook for its log. It writes each entry to std::cerr in one piece, which Mien itself never uses.
class OpenCvLog : public std::streambuf {
protected:
    std::streamsize xsputn(const char* letters, std::streamsize count) override {
        std::string_view entry(letters, count);
        // An entry starts with the level, the time and the source location: "[ WARN:0@1.5] global a/b.cpp (9) ".
        if (const std::size_t place = entry.find("pp"); entry.starts_with('[') && place != std::string_view::npos)
            entry.remove_prefix(std::min(entry.find(' ', place), entry.size()));
        logLibraryMessage("OpenCV", std::string(entry));
        return count;
    }
    int_type overflow(int_type letter) override { return letter; }
};

} // namespace

void captureLibraryMessages() {
    ffmpeg::captureMessages();
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_WARNING);
    static auto* openCvLog = new OpenCvLog;
    std::cerr.rdbuf(openCvLog);
    sqlite3_config(
        SQLITE_CONFIG_LOG, +[](void*, int, const char* text) { logLibraryMessage("SQLite", text); }, nullptr);
}

std::vector<std::string> describeSystem() {
    const Kernels& kernels = bestKernels();
    std::vector<std::string> lines{cv::format("OpenCV %s, FFmpeg %s, libheif %s, SQLite %s, oneTBB %s",
                                              cv::getVersionString().c_str(), av_version_info(), heif_get_version(),
                                              sqlite3_libversion(), TBB_runtime_version()),
                                   cv::format("CPU: %s kernels, %s, %d cores", kernels.name,
                                              kernels.precision == Precision::Float ? "floats" : "16-bit products",
                                              tbb::info::default_concurrency())};
    for (const CameraDevice& camera : listCameras()) {
        std::string& line = lines.emplace_back("Camera " + camera.path + ", " + camera.name);
        for (const CameraMode& mode : camera.modes)
            line += (&mode == camera.modes.data() ? ": " : ", ") + mode.text();
    }
    return lines;
}

} // namespace mien
