#include "vision/media/opencv_io.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

namespace mien {
namespace {

class V4l2Capture : public OpenCvCamera {
public:
    bool open(const std::string& path) override { return captures_.front().open(path, cv::CAP_V4L2); }
    void release() override { captures_.front().release(); }
    void set(int property, double value) override { captures_.front().set(property, value); }
    double get(int property) const override { return captures_.front().get(property); }
    bool retrieve(cv::Mat& frame) override { return captures_.front().retrieve(frame); }

    bool grab(std::chrono::nanoseconds timeout) override {
        std::vector<int> ready;
        return cv::VideoCapture::waitAny(captures_, ready, timeout.count()) && !ready.empty();
    }

private:
    /// `waitAny`, the only read with a time-out, takes a list.
    std::vector<cv::VideoCapture> captures_ = std::vector<cv::VideoCapture>(1);
};

} // namespace

extern "C" const OpenCvIo mienOpenCvIo{cv::imencode, cv::imdecode, cv::imread, []() -> std::unique_ptr<OpenCvCamera> {
                                           return std::make_unique<V4l2Capture>();
                                       }};

} // namespace mien
