#pragma once

namespace mien {

enum class Appearance { System, Light, Dark };

/// Mien's own style and colours, unless $QT_STYLE_OVERRIDE names a style. That keeps the platform's palette too, if it
/// is as light or dark as is wanted.
void applyAppearance(Appearance appearance, bool desktopPrefersDark);

/// On a system without any font, such as a server, uses those that the relocatable archive brings.
void ensureFonts();

/// Lets a command draw text, which needs an application object. Call it on the main thread.
void startFontsWithoutDisplay();

} // namespace mien
