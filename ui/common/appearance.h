#pragma once

namespace mien {

enum class Appearance { System, Light, Dark };

/// Keeps the platform's own palette wherever it is already as light or dark as is wanted.
void applyAppearance(Appearance appearance, bool desktopPrefersDark);

} // namespace mien
