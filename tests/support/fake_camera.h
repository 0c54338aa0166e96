#pragma once

#include <opencv2/core.hpp>

#include <linux/videodev2.h>

#include <functional>
#include <string>

// Simulated V4L2 devices. The library replaces open, ioctl, poll, select and close in the program that links it, so
// Mien and OpenCV's real V4L2 back end run unchanged, and the machine's own cameras are hidden.
namespace mien::test {

struct FakeCamera {
    struct Mode {
        __u32 format;
        cv::Size size;
        unsigned fps;
        bool isRefused = false; ///< listed, but asking for it silently gives the first mode
        int paddingPixels = 0;  ///< after each row
    };

    std::string name = "Simulated Camera";
    std::string bus = "usb-1";
    std::vector<Mode> modes = {{V4L2_PIX_FMT_YUYV, {640, 360}, 30}};
    /// BGR, of any size. Called on the reading thread with a count of the frames.
    std::function<cv::Mat(int)> picture = {};
    /// May spoil or replace a frame's bytes.
    std::function<void(int, std::vector<unsigned char>&)> rewrite = {};
    bool isMetadataNode = false;
    bool isForbidden = false;
    bool isBusy = false;
    bool needsLibcamera = false;
    bool isLoopback = false; ///< it takes pictures, as v4l2loopback with exclusive_caps does; `isBusy` if it is fed
};

/// Makes the camera /dev/video<number>.
void plugIn(int number, FakeCamera camera);
void unplug(int number);
void unplugAll();
void setStalled(int number, bool stalled);

/// The whole pictures that have been written to a loopback device, in BGR.
std::vector<cv::Mat> picturesSentTo(int number);

/// The mode in which the camera is streaming, or one of format 0.
FakeCamera::Mode streamingMode(int number);

} // namespace mien::test
