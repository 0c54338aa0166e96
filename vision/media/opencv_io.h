#pragma once

#include <opencv2/core.hpp>

#include <chrono>
#include <memory>

namespace mien {

/// `cv::VideoCapture` on its V4L2 back end.
class OpenCvCamera {
public:
    virtual ~OpenCvCamera() = default;

    virtual bool open(const std::string& path) = 0;
    virtual void release() = 0;
    virtual void set(int property, double value) = 0;
    virtual double get(int property) const = 0;
    /// False if no frame comes in that time. Throws cv::Exception if the camera is gone.
    virtual bool grab(std::chrono::nanoseconds timeout) = 0;
    virtual bool retrieve(cv::Mat& frame) = 0;
};

/// What Mien uses of OpenCV's imgcodecs and videoio. Distributions link these modules to GDAL, GStreamer and some
/// eighty more libraries, which would treble the start-up time. So they are in a plug-in, `opencv_plugin.cpp`.
///
/// A running Mien may load the plug-in of a later release, so add to these tables only at their ends.
struct OpenCvIo {
    bool (*encode)(const std::string& extension, cv::InputArray pixels, std::vector<uchar>& bytes,
                   const std::vector<int>& options);
    cv::Mat (*decode)(cv::InputArray bytes, int flags);
    cv::Mat (*read)(const std::string& file, int flags);
    std::unique_ptr<OpenCvCamera> (*makeCamera)();
};

/// Loads the plug-in at the first call. Throws Error if loading fails.
const OpenCvIo& openCvIo();

} // namespace mien
