#include "ui/common/icons.h"

#include <QFile>
#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace mien {
namespace {

class PaletteIconEngine : public QIconEngine {
public:
    explicit PaletteIconEngine(QString name) : name_(std::move(name)) {}

    QIconEngine* clone() const override { return new PaletteIconEngine(name_); }

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QPalette::ColorGroup group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        drawIcon(*painter, name_, place,
                 QGuiApplication::palette().color(group, mode == QIcon::Selected ? QPalette::HighlightedText
                                                                                 : QPalette::ButtonText));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    QString name_;
};

} // namespace

void drawIcon(QPainter& painter, const QString& name, const QRectF& place, const QColor& colour) {
    QFile file(":/icons/" + name + ".svg");
    if (!file.open(QFile::ReadOnly))
        return;
    painter.save();
    painter.setOpacity(painter.opacity() * colour.alphaF());
    QSvgRenderer(file.readAll().replace("currentColor", colour.name().toLatin1())).render(&painter, place);
    painter.restore();
}

QIcon iconOf(const QString& name) {
    return QIcon(new PaletteIconEngine(name));
}

} // namespace mien
