#pragma once

namespace mien {

enum class Appearance { System, Light, Dark };

/// Keeps the platform's own palette wherever it is already as light or dark as is wanted.
void applyAppearance(Appearance appearance, bool desktopPrefersDark);

/// On a system without any font, such as a server, uses those that the relocatable archive brings.
void ensureFonts();

/// Lets a command draw text, which needs an application object. Call it on the main thread.
void startFontsWithoutDisplay();

} // namespace mien
