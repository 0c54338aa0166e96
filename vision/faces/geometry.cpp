#include "vision/faces/geometry.h"

#include <complex>
#include <numbers>
#include <numeric>

namespace mien {
namespace {

using Complex = std::complex<float>;

struct TemplatePoint {
    int index;
    float x;
    float y;
};

/// The eyes, nose and upper lip, as pixel centres in dlib's 150 px chip at padding 0.25.
constexpr std::array<TemplatePoint, 33> averageFace{
    {{27, 74.013F, 45.335F},  {28, 74.013F, 55.701F},  {29, 74.013F, 65.98F},   {30, 74.013F, 76.562F},
     {31, 61.688F, 83.733F},  {32, 67.604F, 85.934F},  {33, 74.013F, 87.811F},  {34, 80.422F, 85.934F},
     {35, 86.337F, 83.733F},  {36, 37.174F, 46.642F},  {37, 43.712F, 42.876F},  {38, 51.583F, 42.985F},
     {39, 58.461F, 48.173F},  {40, 51.092F, 49.51F},   {41, 43.274F, 49.408F},  {42, 89.565F, 48.173F},
     {43, 96.443F, 42.985F},  {44, 104.313F, 42.876F}, {45, 110.852F, 46.642F}, {46, 104.751F, 49.408F},
     {47, 96.933F, 49.51F},   {48, 50.415F, 103.023F}, {49, 59.099F, 99.54F},   {50, 67.886F, 97.739F},
     {51, 74.013F, 99.258F},  {52, 80.139F, 97.739F},  {53, 88.927F, 99.54F},   {54, 97.61F, 103.023F},
     {60, 54.038F, 103.479F}, {61, 67.81F, 102.875F},  {62, 74.013F, 103.534F}, {63, 80.216F, 102.875F},
     {64, 93.987F, 103.479F}}};

Complex complexOf(cv::Point2f point) {
    return {point.x, point.y};
}

cv::Point2f pointOf(Complex value) {
    return {value.real(), value.imag()};
}

cv::Point2f meanOfSix(const Landmarks& points, int first) {
    return std::accumulate(&points[first], &points[first + 6], cv::Point2f()) / 6;
}

Square squareAlong(cv::Point2f direction, std::span<const cv::Point2f> points, float growth) {
    const float angle = std::arg(complexOf(direction));
    const Complex turn = std::polar(1.0F, angle);
    cv::Point2f low(INFINITY, INFINITY);
    cv::Point2f high = -low;
    for (const cv::Point2f& point : points) {
        const cv::Point2f level = pointOf(complexOf(point) * std::conj(turn));
        low = {std::min(low.x, level.x), std::min(low.y, level.y)};
        high = {std::max(high.x, level.x), std::max(high.y, level.y)};
    }
    return {pointOf(complexOf((low + high) / 2) * turn), growth * std::max(high.x - low.x, high.y - low.y), angle};
}

} // namespace

cv::Point2f Square::at(float across, float down) const {
    return centre + pointOf(std::polar(side, angle) * Complex(across - 0.5F, down - 0.5F));
}

cv::Point2f Square::fractionsOf(cv::Point2f point) const {
    return pointOf(complexOf(point - centre) / std::polar(side, angle) + Complex(0.5F, 0.5F));
}

Detection scaled(Detection detection, float factor) {
    detection.box = {detection.box.tl() * factor, detection.box.size() * factor};
    for (cv::Point2f& point : detection.points)
        point *= factor;
    return detection;
}

Square squareAround(const cv::Rect2f& box) {
    return {centreOf(box), std::max(box.width, box.height)};
}

cv::Point2f leftEye(const Landmarks& points) {
    return meanOfSix(points, 36);
}

cv::Point2f rightEye(const Landmarks& points) {
    return meanOfSix(points, 42);
}

Square levelSquare(const Landmarks& points, float growth) {
    return squareAlong(rightEye(points) - leftEye(points), points, growth);
}

Square levelSquare(const std::vector<cv::Point3f>& mesh, float growth) {
    constexpr std::size_t leftCorner = 33;
    constexpr std::size_t rightCorner = 263;
    std::vector<cv::Point2f> flat(mesh.size());
    std::ranges::transform(mesh, flat.begin(), [](cv::Point3f point) { return cv::Point2f(point.x, point.y); });
    return squareAlong(flat.at(rightCorner) - flat[leftCorner], flat, growth);
}

Square fittedSquare(std::span<const cv::Point2f> inCrop, std::span<const cv::Point2f> inPicture, int side) {
    const auto count = static_cast<float>(inCrop.size());
    Complex cropMean;
    Complex pictureMean;
    for (std::size_t i = 0; i < inCrop.size(); ++i) {
        cropMean += complexOf(inCrop[i]) / count;
        pictureMean += complexOf(inPicture[i]) / count;
    }
    Complex product;
    float spread = 0;
    for (std::size_t i = 0; i < inCrop.size(); ++i) {
        const Complex offset = complexOf(inCrop[i]) - cropMean;
        product += (complexOf(inPicture[i]) - pictureMean) * std::conj(offset);
        spread += std::norm(offset);
    }
    const Complex scaleAndTurn = product / spread;
    const float middle = static_cast<float>(side - 1) / 2;
    return {pointOf(pictureMean + scaleAndTurn * (Complex(middle, middle) - cropMean)),
            static_cast<float>(side) * std::abs(scaleAndTurn), std::arg(scaleAndTurn)};
}

Square chipSquare(const Landmarks& points) {
    std::array<cv::Point2f, averageFace.size()> inChip;
    std::array<cv::Point2f, averageFace.size()> inPicture;
    for (std::size_t i = 0; i < averageFace.size(); ++i) {
        inChip[i] = {averageFace[i].x, averageFace[i].y};
        inPicture[i] = points[averageFace[i].index];
    }
    return fittedSquare(inChip, inPicture, chipSide);
}

Detection detectionInChip() {
    return {
        {18, 0, 114, 145}, 1, {{{48.4F, 47.1F}, {100.6F, 47.1F}, {74.5F, 77.1F}, {50.9F, 103.5F}, {98.1F, 103.5F}}}};
}

Square uprightSquare(const Detection& detection) {
    // The landmark networks cope with a lean, and the line from eyes to mouth slants in a profile too.
    constexpr float leastTurn = std::numbers::pi_v<float> / 4;
    const auto& points = detection.points;
    const float turn = std::arg(complexOf(points[3] + points[4] - points[0] - points[1]) / Complex(0, 1));
    Square square = squareAround(detection.box);
    square.angle = std::abs(turn) > leastTurn ? turn : 0;
    return square;
}

Landmarks averageLandmarks(const Detection& detection) {
    // The landmark network's median points on frontal portraits, with (0, 0) between the eyes and (0, 100) mid-mouth.
    static const Landmarks typical{
        {{-109, 1},  {-107, 30}, {-103, 58}, {-98, 83},  {-89, 111}, {-75, 132}, {-58, 147}, {-35, 160}, {-1, 168},
         {33, 161},  {55, 149},  {72, 136},  {87, 113},  {97, 86},   {102, 60},  {106, 33},  {108, 4},   {-84, -23},
         {-72, -31}, {-55, -34}, {-40, -33}, {-26, -28}, {28, -27},  {41, -32},  {56, -33},  {73, -29},  {85, -21},
         {0, 2},     {0, 20},    {0, 38},    {0, 54},    {-18, 65},  {-10, 67},  {0, 69},    {10, 67},   {18, 65},
         {-63, -2},  {-54, -5},  {-40, -6},  {-28, 1},   {-39, 5},   {-53, 4},   {28, 2},    {40, -5},   {54, -5},
         {63, 1},    {53, 6},    {39, 5},    {-39, 99},  {-25, 93},  {-9, 88},   {0, 90},    {8, 88},    {25, 94},
         {39, 101},  {24, 111},  {13, 117},  {-1, 118},  {-13, 117}, {-25, 111}, {-36, 100}, {-13, 97},  {0, 97},
         {11, 98},   {35, 100},  {11, 104},  {0, 105},   {-12, 104}}};
    const Complex eyes = complexOf(detection.points[0] + detection.points[1]) / 2.0F;
    const Complex mouth = complexOf(detection.points[3] + detection.points[4]) / 2.0F;
    Landmarks points;
    std::ranges::transform(typical, points.begin(), [&](cv::Point2f point) {
        return pointOf(eyes + complexOf(point) * (mouth - eyes) / Complex(0, 100));
    });
    return points;
}

bool isHeadOf(const cv::Rect2f& head, const cv::Rect2f& face) {
    const float growth = squareAround(head).side / squareAround(face).side;
    return head.contains(centreOf(face)) && growth > 0.8F && growth < 3;
}

float intersectionOverUnion(const cv::Rect2f& a, const cv::Rect2f& b) {
    const float both = (a & b).area();
    return both > 0 ? both / (a.area() + b.area() - both) : 0;
}

float intersectionOverSmaller(const cv::Rect2f& a, const cv::Rect2f& b) {
    const float both = (a & b).area();
    return both > 0 ? both / std::min(a.area(), b.area()) : 0;
}

} // namespace mien
