#include "ui/common/appearance.h"

#include "ui/common/flat_style.h"
#include "ui/common/painting.h"
#include "vision/base/locations.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QPalette>
#include <QRawFont>

namespace mien {
namespace {

QPalette paletteFrom(const QColor& window, const QColor& base, const QColor& text) {
    QPalette palette(window, window);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, withAlpha(text, 110));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::PlaceholderText, withAlpha(text, 170));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::ToolTipText, text);
    palette.setColor(QPalette::Highlight, QColor(0x2B, 0x6C, 0xD0));
    palette.setColor(QPalette::Link, base.lightness() < 128 ? 0x7DB8F2 : 0x1A5FB4);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Disabled, QPalette::Light, window);
    palette.setResolveMask(~QPalette::ResolveMask{0});
    return palette;
}

} // namespace

void applyAppearance(Appearance appearance, bool desktopPrefersDark) {
    const bool isOwnLook = qEnvironmentVariableIsEmpty("QT_STYLE_OVERRIDE");
    if (isOwnLook && !qobject_cast<FlatStyle*>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    QApplication::setPalette(QPalette());
    const bool isDark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    const bool wantsDark =
        appearance == Appearance::System ? isDark || desktopPrefersDark : appearance == Appearance::Dark;
    if (isOwnLook || wantsDark != isDark)
        QApplication::setPalette(wantsDark ? paletteFrom(0x292B30, 0x1E2024, 0xECEEF1)
                                           : paletteFrom(0xF2F3F5, 0xFFFFFF, 0x1B1D21));
}

void ensureFonts() {
    if (QRawFont::fromFont(QGuiApplication::font()).isValid())
        return;
    for (const QFileInfo& file : QDir(dataFolder() / "fonts").entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(file.filePath());
    QGuiApplication::setFont(QFont("DejaVu Sans", 9));
}

void startFontsWithoutDisplay() {
    static std::string program = "mien";
    static std::array arguments{program.data(), static_cast<char*>(nullptr)};
    static int count = 1;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // a desktop's theme would want its display
    static const QGuiApplication application(count, arguments.data());
    ensureFonts();
}

} // namespace mien
