#pragma once

#include "vision/gallery/gallery_state.h"

#include <QWidget>

namespace mien {

/// Gives `chosen` the name to enrol under. If `typed` differs from someone's name only in case, accents or spacing, it
/// first asks which is meant, and the user may cancel.
void settleName(QWidget* parent, const GalleryState& gallery, const QString& typed,
                const std::function<void(const QString&)>& chosen);

} // namespace mien
