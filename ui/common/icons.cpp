#include "ui/common/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

namespace mien {
namespace {

void drawPerson(QPainter& painter, qreal x) {
    painter.drawEllipse(QPointF(x, 8), 4, 4);
    painter.drawArc(QRectF(x - 7, 14.5, 14, 12), 0, 180 * 16);
}

/// On a grid of 24 x 24.
void drawOnGrid(QPainter& painter, Symbol symbol) {
    const QColor ink = painter.pen().color();
    switch (symbol) {
    case Symbol::Camera:
        painter.drawRoundedRect(QRectF(2, 6, 14, 12), 2, 2);
        return painter.drawPolyline(QPolygonF({{16, 10.5}, {22, 7}, {22, 17}, {16, 13.5}}));
    case Symbol::Open:
        return painter.drawPolygon(QPolygonF({{3, 5}, {9, 5}, {11, 8}, {21, 8}, {21, 19}, {3, 19}}));
    case Symbol::Person:
        return drawPerson(painter, 12);
    case Symbol::AddPerson:
        drawPerson(painter, 9);
        return painter.drawLines(QList<QLineF>{{19.5, 7, 19.5, 13}, {16.5, 10, 22.5, 10}});
    case Symbol::Blur:
        for (int cell = 0; cell < 9; ++cell)
            painter.fillRect(
                QRect(3 + cell % 3 * 6, 3 + cell / 3 * 6, 6, 6),
                QColor(ink.red(), ink.green(), ink.blue(), cell % 2 == 0 ? ink.alpha() * 3 / 4 : ink.alpha() / 4));
        return;
    case Symbol::Snapshot:
        painter.drawPolygon(QPolygonF({{2, 7}, {7, 7}, {9, 4}, {15, 4}, {17, 7}, {22, 7}, {22, 20}, {2, 20}}));
        return painter.drawEllipse(QPointF(12, 13), 3.6, 3.6);
    case Symbol::Record:
        painter.drawEllipse(QPointF(12, 12), 9, 9);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0xE5, 0x48, 0x4D));
        return painter.drawEllipse(QPointF(12, 12), 5, 5);
    case Symbol::Layers:
        painter.drawPolygon(QPolygonF({{12, 4}, {21, 9}, {12, 14}, {3, 9}}));
        return painter.drawPolyline(QPolygonF({{3, 15}, {12, 20}, {21, 15}}));
    case Symbol::FullScreen:
        for (int corner = 0; corner < 4; ++corner) {
            painter.drawPolyline(QPolygonF({{4, 9}, {4, 4}, {9, 4}}));
            painter.translate(24, 0);
            painter.rotate(90);
        }
        return;
    case Symbol::Panel:
        painter.drawRoundedRect(QRectF(3, 4, 18, 16), 2, 2);
        return painter.drawLine(15, 4, 15, 20);
    case Symbol::Play:
        painter.setBrush(ink);
        return painter.drawPolygon(QPolygonF({{8, 5}, {19, 12}, {8, 19}}));
    case Symbol::Pause:
        painter.setBrush(ink);
        return painter.drawRects(QList<QRectF>{{7, 5, 2.5, 14}, {14.5, 5, 2.5, 14}});
    }
}

class SymbolEngine : public QIconEngine {
public:
    explicit SymbolEngine(Symbol symbol) : symbol_(symbol) {}

    QIconEngine* clone() const override { return new SymbolEngine(symbol_); }

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QPalette::ColorGroup group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        drawSymbol(*painter, symbol_, place, QGuiApplication::palette().color(group, QPalette::ButtonText));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    Symbol symbol_;
};

} // namespace

void drawSymbol(QPainter& painter, Symbol symbol, const QRectF& place, const QColor& colour) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(place.topLeft());
    painter.scale(place.width() / 24, place.height() / 24);
    painter.setPen(QPen(colour, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(Qt::NoBrush);
    drawOnGrid(painter, symbol);
    painter.restore();
}

QIcon iconOf(Symbol symbol) {
    return QIcon(new SymbolEngine(symbol));
}

} // namespace mien
