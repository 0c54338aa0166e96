#include "ui/playback/mesh_layer.h"

#include "ui/common/painting.h"

#include <QPainterPath>

namespace mien {
namespace {

const std::vector<std::vector<int>>& meshFeatures() {
    static const std::vector<std::vector<int>> lines{
        {61, 40, 37, 0, 267, 270, 291}, // the lips, outside and inside
        {61, 91, 84, 17, 314, 321, 291}, {78, 80, 82, 13, 312, 310, 308},
        {78, 88, 87, 14, 317, 318, 308}, {33, 161, 159, 157, 133}, // the lids
        {33, 163, 145, 154, 133},        {263, 388, 386, 384, 362},
        {263, 390, 374, 381, 362},       {46, 53, 52, 65, 55}, // the brows
        {276, 283, 282, 295, 285}};
    return lines;
}

/// The first vertex of an iris, and of its eye the middles of the upper and the lower lid.
struct MeshEye {
    int iris;
    int upperLid;
    int lowerLid;
};
constexpr std::array<MeshEye, 2> meshEyes{{{468, 159, 145}, {473, 386, 374}}};

constexpr int meshShades = 5;

/// Each edge once, by how brightly its triangle is lit. Triangles that face away are left out.
std::array<QList<QLineF>, meshShades> shadedEdges(const Mesh& mesh, const QPolygonF& shown) {
    const cv::Point3f towardsLight(-0.35F, -0.45F, -0.82F);
    std::vector<bool> isDrawn(mesh.points.size() * mesh.points.size());
    std::array<QList<QLineF>, meshShades> shades;
    for (const auto& [a, b, c] : *mesh.triangles) {
        const cv::Point3f normal = (mesh.points[b] - mesh.points[a]).cross(mesh.points[c] - mesh.points[a]);
        if (normal.z >= 0)
            continue;
        const double light = std::max(normal.dot(towardsLight) / cv::norm(normal), 0.0);
        QList<QLineF>& edges = shades.at(std::min(static_cast<int>(light * light * meshShades), meshShades - 1));
        for (const auto& [from, to] : {std::minmax(a, b), std::minmax(b, c), std::minmax(a, c)}) {
            if (auto drawn = isDrawn[from * mesh.points.size() + to]; !drawn) {
                drawn = true;
                edges.emplace_back(shown[from], shown[to]);
            }
        }
    }
    return shades;
}

} // namespace

void addCurve(QPainterPath& path, const QPolygonF& points) {
    const auto at = [&](qsizetype i) { return points[std::clamp<qsizetype>(i, 0, points.size() - 1)]; };
    path.moveTo(at(0));
    for (qsizetype i = 0; i + 1 < points.size(); ++i)
        path.cubicTo(at(i) + (at(i + 1) - at(i - 1)) / 6, at(i + 1) - (at(i + 2) - at(i)) / 6, at(i + 1));
}

void paintMesh(QPainter& painter, const Face& face, const QTransform& toView, const QColor& colour, qreal unit) {
    const Mesh& mesh = face.mesh.value();
    QPolygonF shown;
    for (const cv::Point3f& point : mesh.points)
        shown << toView.map(QPointF(point.x, point.y));
    const qreal width = shown.boundingRect().width();

    // On a small face the lines lie close, and would cover it. Qt draws lines of width 0 many times faster.
    const double strength = std::clamp(width * painter.device()->devicePixelRatioF() / 260, 0.25, 1.0);
    const QColor pale = colour.lighter(115);
    for (int shade = 0; const QList<QLineF>& edges : shadedEdges(mesh, shown)) {
        painter.setPen(QPen(withAlpha(shade < 2 ? colour : pale, qRound(strength * (120 + 20 * shade))), 0));
        painter.drawLines(edges);
        ++shade;
    }

    QPainterPath features;
    for (const std::vector<int>& line : meshFeatures()) {
        QPolygonF points;
        for (const int vertex : line)
            points << shown.at(vertex);
        addCurve(features, points);
    }
    for (const MeshEye& eye : meshEyes) {
        const qreal radius = QLineF(shown.at(eye.iris + 1), shown.at(eye.iris + 3)).length() / 2;
        if (QLineF(shown[eye.upperLid], shown[eye.lowerLid]).length() > 0.8 * radius && radius > 2.5)
            features.addEllipse(shown[eye.iris], radius, radius);
    }
    painter.strokePath(features, QPen(withAlpha(Qt::white, 215), std::clamp(width / 220, 0.7, 1.6 * unit),
                                      Qt::SolidLine, Qt::RoundCap));
}

} // namespace mien
