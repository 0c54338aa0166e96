#pragma once

#include "vision/gallery/gallery_state.h"

#include <QWidget>

namespace mien {

/// Gives `chosen` the name to enrol under. If `typed` differs from someone's name only in case, accents or spacing, it
/// first asks which is meant, and the user may cancel. A person who is being `renamed` doesn't count.
void settleName(QWidget* parent, const GalleryState& gallery, const QString& typed,
                const std::function<void(const QString&)>& chosen, std::optional<PersonId> renamed = {});

} // namespace mien
