#pragma once

namespace mien {

enum class Appearance { System, Light, Dark };

/// Installs Mien's style and palette. If $QT_STYLE_OVERRIDE names a style, that style stays, and so does the platform's
/// palette if it is already light or dark as wanted.
void applyAppearance(Appearance appearance, bool desktopPrefersDark);

/// On a system without fonts, such as a server, loads the fonts bundled in the relocatable archive.
void ensureFonts();

/// Lets a command draw text, which needs an application object. Call it on the main thread.
void startFontsWithoutDisplay();

} // namespace mien
