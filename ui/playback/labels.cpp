#include "ui/playback/labels.h"

#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"

namespace mien {
namespace {

constexpr std::size_t mostFacesWithDetails = 4;
constexpr QColor labelGround(14, 17, 22, 215);

enum class Detail { Number, Name, All };

qreal paddingFor(const QFontMetricsF& metrics) {
    return metrics.height() / 3;
}

QSizeF badgeSize(int number, const QFont& font) {
    const QFontMetricsF metrics(bolder(font));
    return {std::max(metrics.horizontalAdvance(QString::number(number)) + paddingFor(metrics), metrics.height()),
            metrics.height()};
}

Label wordsFor(const std::vector<Face>& faces, std::size_t index, const OverlayStyle& style, Detail detail) {
    const Face& face = faces[index];
    const Layers& layers = style.layers;
    Label label;
    if (faces.size() > 1 && (layers.names || layers.ageGender || layers.expression))
        label.number = numberOf(faces, index, style);
    if (layers.names && face.identity)
        label.title = QString::fromStdString(face.identity->name);
    else if (layers.names && style.marksStrangers && (detail != Detail::Number || label.number == 0))
        label.title = Text::tr("Unknown");
    if (layers.names && face.liveness && face.liveness->isPrint())
        label.lines << Text::tr("print or screen");
    for (std::size_t i = 0; detail == Detail::All && i < style.fields.size(); ++i)
        if (const Analysis analysis = style.fields[i].analysis; layers.analyses().has(analysis))
            label.lines << Text::of(face, style.fields, analysis);
    label.lines.removeDuplicates();
    label.lines.removeAll(QString());
    return label;
}

/// Shortens the label's lines to `widest`, and returns its size.
QSizeF fit(Label& label, const QFont& font, qreal widest) {
    const qreal padding = paddingFor(QFontMetricsF(font));
    if (label.title.isEmpty() && label.lines.isEmpty())
        return label.number > 0 ? badgeSize(label.number, font) : QSizeF();
    QSizeF size(0, 0);
    const qreal indent = label.number > 0 ? badgeSize(label.number, font).width() + padding : 0;
    const auto add = [&](QString& text, const QFontMetricsF& metrics) {
        text = metrics.elidedText(text, Qt::ElideRight, widest - 2 * padding - indent);
        size = {std::max(size.width(), metrics.horizontalAdvance(text)), size.height() + metrics.height()};
    };
    if (!label.title.isEmpty())
        add(label.title, QFontMetricsF(bolder(font)));
    for (QString& line : label.lines)
        add(line, QFontMetricsF(font));
    return size + QSizeF(2 * padding + indent, padding);
}

QRectF movedInside(QRectF place, const QRectF& view) {
    place.moveLeft(std::max(std::min(place.left(), view.right() - place.width()), view.left()));
    place.moveTop(std::max(std::min(place.top(), view.bottom() - place.height()), view.top()));
    return place;
}

/// Tracks the occupied areas, and puts each label on the side of its box where it covers least of them.
class LabelRoom {
public:
    LabelRoom(std::vector<QRectF> boxes, const QRectF& visible, const QFont& font)
        : taken_(std::move(boxes)), visible_(visible), font_(font), line_(QFontMetricsF(font).height()) {}

    /// Returns the fraction of the label's area that covers something.
    qreal place(Label& label) const {
        const QSizeF size = fit(label, font_, std::min(visible_.width(), 18 * line_));
        if (size.isEmpty())
            return 0;
        const qreal gap = line_ / 3;
        const QRectF& box = label.box;
        const QPointF centred = box.center() - QPointF(size.width(), size.height()) / 2;
        qreal least = INFINITY;
        for (const QPointF corner :
             {QPointF(centred.x(), box.bottom() + gap), QPointF(centred.x(), box.top() - gap - size.height()),
              QPointF(box.right() + gap, centred.y()), QPointF(box.left() - gap - size.width(), centred.y())}) {
            const QRectF candidate = movedInside({corner, size}, visible_);
            // Only a clearly better side wins, or labels would hop about as boxes jitter.
            if (const qreal share = coveredBy(candidate, box) / (size.width() * size.height()); share < least - 0.1)
                std::tie(least, label.place) = std::tie(share, candidate);
        }
        return least;
    }

    void take(const QRectF& place) { taken_.push_back(place); }

private:
    /// Covering the label's own face costs most, unless the face is large enough to spare a corner.
    qreal coveredBy(const QRectF& place, const QRectF& own) const {
        qreal area = 0;
        const qreal ownWeight = own.width() > 1.5 * place.width() ? 0.12 : 3;
        for (const QRectF& other : taken_)
            if (const QRectF both = other & place; !both.isEmpty())
                area += both.width() * both.height() * (other == own ? ownWeight : 1);
        return area;
    }

    std::vector<QRectF> taken_;
    QRectF visible_;
    QFont font_;
    qreal line_;
};

/// From the label's edge to the nearest point of the box.
QPolygonF pointerOf(const Label& label, qreal reach) {
    const QRectF& place = label.place;
    const auto nearestIn = [](const QRectF& area, QPointF point) {
        return QPointF(std::clamp(point.x(), area.left(), area.right()),
                       std::clamp(point.y(), area.top(), area.bottom()));
    };
    const QPointF tip = nearestIn(label.box, place.center());
    if (place.contains(tip))
        return {};
    const bool isBeside = tip.y() > place.top() && tip.y() < place.bottom();
    const QPointF along = isBeside ? QPointF(0, reach) : QPointF(reach, 0);
    const QPointF base = nearestIn(place.adjusted(along.x(), along.y(), -along.x(), -along.y()), tip);
    return {{base - along, tip, base + along}};
}

} // namespace

std::vector<Label> layOutLabels(const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                                const OverlayStyle& style, const QFont& font, const Emphasis& emphasis) {
    const QTransform toView = pictureToView(picture, view, style.mirrored);
    const QRectF visible = emphasis.visible.isNull() ? view : emphasis.visible;
    std::vector<QRectF> boxes(faces.size());
    std::ranges::transform(faces, boxes.begin(),
                           [&](const Face& face) { return toView.mapRect(toQt(face.detection.box)); });
    const auto isInSight = [&](const QRectF& box) { return box.intersects(visible); };
    const bool isCrowd = static_cast<std::size_t>(std::ranges::count_if(boxes, isInSight)) > mostFacesWithDetails;

    LabelRoom room(boxes, visible, font);
    std::vector<Label> labels(faces.size());
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (!style.visibility.shows(faces[i]) || !isInSight(boxes[i]))
            continue;
        // A label drops details rather than cover much.
        for (const Detail detail : {Detail::All, Detail::Name, Detail::Number}) {
            if (isCrowd && detail != Detail::Number)
                continue;
            labels[i] = wordsFor(faces, i, style, detail);
            labels[i].box = boxes[i];
            if (room.place(labels[i]) < 0.15)
                break;
        }
        room.take(labels[i].place);
    }
    // Placed last, so that hovering over a face moves no other label.
    const LabelRoom aroundFaces(boxes, visible, font);
    for (const std::optional<std::size_t>& i : {emphasis.hovered, emphasis.chosen}) {
        if (!i || labels.at(*i).box.isNull())
            continue;
        Label& label = labels[*i] = wordsFor(faces, *i, style, Detail::All);
        label.box = boxes[*i];
        if (const std::optional<Eyes>& eyes = faces[*i].eyes; style.layers.eyes && eyes)
            label.lines << Text::of(*eyes);
        if (i == emphasis.chosen && !emphasis.hint.isEmpty())
            label.lines << emphasis.hint;
        aroundFaces.place(label);
    }
    return labels;
}

void paintBadge(QPainter& painter, QPointF corner, int number, const QFont& font, const QColor& colour) {
    const QRectF place(corner, badgeSize(number, font));
    paintPatch(painter, place, colour, Qt::NoPen, place.height() / 4);
    painter.save();
    painter.setFont(bolder(font));
    painter.setPen(labelGround.rgb());
    painter.drawText(place, Qt::AlignCenter, QString::number(number));
    painter.restore();
}

void paintLabel(QPainter& painter, const Label& label, const QFont& font, const QColor& colour) {
    const QFontMetricsF metrics(font);
    const qreal padding = paddingFor(metrics);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(pointerOf(label, padding * 0.9));
    if (label.title.isEmpty() && label.lines.isEmpty())
        return paintBadge(painter, label.place.topLeft(), label.number, font, colour);
    painter.setBrush(labelGround);
    painter.drawRoundedRect(label.place, padding, padding);

    QPointF corner = label.place.topLeft() + QPointF(padding, padding / 2);
    if (label.number > 0) {
        paintBadge(painter, corner - QPointF(padding / 2, 0), label.number, font, colour);
        corner.rx() += badgeSize(label.number, font).width() + padding;
    }
    const auto write = [&](const QString& text, const QFont& style, const QColor& pen) {
        painter.setFont(style);
        painter.setPen(pen);
        painter.drawText(corner + QPointF(0, metrics.ascent()), text);
        corner.ry() += metrics.height();
    };
    if (!label.title.isEmpty())
        write(label.title, bolder(font), colour);
    for (const QString& line : label.lines)
        write(line, font, Qt::white);
}

} // namespace mien
