#include "vision/media/photos/colour.h"

#include <lcms2.h>
#include <opencv2/imgproc.hpp>

#include <array>
#include <cmath>
#include <map>

namespace mien {
namespace {

using ColourProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

constexpr int pqTransfer = 16;
constexpr int hlgTransfer = 18;

std::shared_ptr<void> transformToSrgb(const ColourProfile& from, cmsUInt32Number layout) {
    const ColourProfile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    const cmsUInt32Number flags = T_COLORSPACE(layout) == PT_CMYK ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0;
    void* transform =
        cmsCreateTransform(from.get(), layout, srgb.get(), TYPE_BGR_8, INTENT_RELATIVE_COLORIMETRIC, flags);
    return transform ? std::shared_ptr<void>(transform, cmsDeleteTransform) : nullptr;
}

void applyTransform(void* transform, const cv::Mat& from, cv::Mat& to) {
    to.create(from.size(), CV_8UC3);
    for (int row = 0; row < from.rows; ++row)
        cmsDoTransform(transform, from.ptr(row), to.ptr(row), from.cols);
}

/// Most profiles are equivalent to sRGB, and then the conversion can be skipped.
bool changesColours(void* transform) {
    cv::Mat_<cv::Vec3b> lattice(1, 6 * 6 * 6);
    for (int i = 0; i < lattice.cols; ++i)
        lattice(i) = cv::Vec3b(i % 6 * 51, i / 6 % 6 * 51, i / 36 * 51);
    cv::Mat converted;
    applyTransform(transform, lattice, converted);
    return cv::norm(lattice, converted, cv::NORM_L1) > lattice.cols * 2;
}

/// By BT.2100, with HLG on its reference display of 1,000 cd/m².
double nitsOf(double signal, int transfer) {
    if (transfer == pqTransfer) {
        const double root = std::pow(signal, 1 / 78.84375);
        return 10'000 * std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 16384 / 2610.0);
    }
    const double scene =
        signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * std::pow(scene, 1.2);
}

/// From the signal to light on an ordinary screen.
cmsToneCurve* toneCurveOf(int transfer) {
    if (transfer != pqTransfer && transfer != hlgTransfer) {
        const std::array srgb{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
        return cmsBuildParametricToneCurve(nullptr, 4, srgb.data());
    }
    constexpr double referenceWhiteNits = 203;
    constexpr double knee = 0.65;
    std::array<float, 256> table{};
    for (std::size_t code = 0; code < table.size(); ++code) {
        const double light = nitsOf(static_cast<double>(code) / 255, transfer) / referenceWhiteNits;
        const double over = std::max(light - knee, 0.0) / (1 - knee);
        table.at(code) = static_cast<float>(std::min(light, knee) + (1 - knee) * over / (1 + over));
    }
    return cmsBuildTabulatedToneCurveFloat(nullptr, table.size(), table.data());
}

} // namespace

bool convertByProfile(cv::Mat& pixels, std::span<const unsigned char> profile) {
    const ColourProfile from(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
    if (!from)
        return false;
    const bool isCmyk = pixels.channels() == 4;
    const bool isGrey = !isCmyk && cmsGetColorSpace(from.get()) == cmsSigGrayData;
    const std::shared_ptr<void> transform = transformToSrgb(from, isCmyk   ? TYPE_CMYK_8_REV
                                                                  : isGrey ? TYPE_GRAY_8
                                                                           : TYPE_BGR_8);
    if (!transform)
        return false;
    cv::Mat stored = pixels;
    if (isGrey)
        cv::extractChannel(pixels, stored, 0);
    if (isCmyk || isGrey || changesColours(transform.get()))
        applyTransform(transform.get(), stored, pixels);
    return true;
}

SignalColours::SignalColours(int primaries, int transfer) {
    constexpr int bt709 = 1;
    static const std::map<int, cmsCIExyYTRIPLE> gamuts{
        {bt709, {{0.640, 0.330, 1}, {0.300, 0.600, 1}, {0.150, 0.060, 1}}},
        {9, {{0.708, 0.292, 1}, {0.170, 0.797, 1}, {0.131, 0.046, 1}}},   // BT.2020
        {11, {{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}}},  // DCI-P3
        {12, {{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}}}}; // Display P3
    const bool isHdr = transfer == pqTransfer || transfer == hlgTransfer;
    if (!gamuts.contains(primaries))
        primaries = isHdr ? 9 : bt709;
    if (primaries == bt709 && !isHdr)
        return;
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(toneCurveOf(transfer), cmsFreeToneCurve);
    const std::array curves{curve.get(), curve.get(), curve.get()};
    const cmsCIExyY daylight{0.3127, 0.3290, 1};
    transform_ = transformToSrgb(
        {cmsCreateRGBProfile(&daylight, &gamuts.at(primaries), curves.data()), cmsCloseProfile}, TYPE_BGR_8);
}

void SignalColours::convert(cv::Mat& pixels) const {
    if (transform_)
        applyTransform(transform_.get(), pixels, pixels);
}

void flatten(cv::Mat& pixels, const cv::Mat& alpha) {
    for (int row = 0; row < pixels.rows; ++row) {
        const unsigned char* opacity = alpha.ptr(row);
        unsigned char* values = pixels.ptr(row);
        for (int i = 0; i < pixels.cols * 3; ++i)
            values[i] = 255 - ((255 - values[i]) * opacity[i / 3] + 127) / 255;
    }
}

cv::Mat unflattened(const cv::Mat& pixels, const cv::Mat& alpha) {
    cv::Mat withAlpha;
    cv::merge(std::vector<cv::Mat>{~pixels, alpha}, withAlpha);
    cv::cvtColor(withAlpha, withAlpha, cv::COLOR_mRGBA2RGBA);
    return withAlpha ^ cv::Scalar(255, 255, 255, 0);
}

} // namespace mien
