#include "models/networks.h"
#include "vision/analysis/analyzer.h"
#include "vision/faces/network_input.h"
#include "vision/faces/smoothing.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

/// A square of `side` about `centre`, shrunk and shifted to fit the picture.
cv::Mat surroundingsOf(const cv::Mat& pixels, cv::Point2f centre, float side) {
    const int fitted = std::min({cvRound(side), pixels.cols, pixels.rows});
    const cv::Rect part(std::clamp(cvRound(centre.x) - fitted / 2, 0, pixels.cols - fitted),
                        std::clamp(cvRound(centre.y) - fitted / 2, 0, pixels.rows - fitted), fitted, fitted);
    cv::Mat crop;
    // Without smoothing, as in training: the networks go by fine texture.
    cv::resize(pixels(part), crop, {LivenessNet::format.side, LivenessNet::format.side});
    return crop;
}

/// Whether all colours lie on one line, as in an infrared picture, however it is tinted.
bool isMonochrome(const cv::Mat& crop) {
    constexpr double leastLevels = 2;
    cv::Mat covariance;
    cv::Mat mean;
    cv::calcCovarMatrix(crop.reshape(1, static_cast<int>(crop.total())), covariance, mean,
                        cv::COVAR_NORMAL | cv::COVAR_ROWS | cv::COVAR_SCALE);
    cv::Mat variances;
    cv::eigen(covariance, variances);
    return variances.at<double>(1) < leastLevels * leastLevels;
}

void judgeLiveness(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace) {
    constexpr float smallestFace = 48;
    constexpr float leastRoom = 1.5F; // the networks judge by what is around a face, such as a print's edge
    const cv::Mat& pixels = picture.pixels();
    const float size = std::sqrt(face.detection.box.area());
    const std::optional<Networks::Pack>& pack = analyzer.networks().pack;
    if (!pack || size < smallestFace || leastRoom * size > static_cast<float>(std::min(pixels.cols, pixels.rows)))
        return;
    const cv::Mat near = surroundingsOf(pixels, centreOf(face.detection.box), 2.7F * size);
    const cv::Mat far = surroundingsOf(pixels, centreOf(face.detection.box), 4 * size);
    if (isMonochrome(far))
        return;
    const auto scoreOf = [&](const LivenessNet& network, const cv::Mat& crop) {
        std::vector<float> classes = outputsOf(forward(network, crop, workspace));
        softmax(classes);
        return classes[LivenessNet::personClass];
    };
    face.liveness = Liveness{(scoreOf(*pack->liveness, near) + scoreOf(*pack->farLiveness, far)) / 2};
}

class LivenessSmoother : public Smoother {
public:
    void update(Face& face, double /*elapsedSeconds*/) override {
        constexpr int looksInMean = 10;
        if (face.liveness)
            mean_.score = std::lerp(mean_.score, face.liveness->score, nextWeight(mean_.looks, looksInMean));
        if (mean_.looks > 0)
            face.liveness = mean_;
    }

private:
    Liveness mean_{0, 0};
};

} // namespace

const FaceAnalysis livenessAnalysis{.id = Analysis::Liveness,
                                    .run = judgeLiveness,
                                    .intervalSeconds = 0.3,
                                    .firstRuns = Liveness::looksToJudge,
                                    .makeSmoother = makeSmoother<LivenessSmoother>};

} // namespace mien
