#pragma once

#include "ui/services/gallery_service.h"

namespace mien {

/// Asks where, and saves what `text` then returns. `saved` is called if that succeeds.
void askToSaveCsv(QWidget* parent, GalleryService& gallery, Jobs& jobs, const QString& suggestion,
                  const std::function<std::string()>& text, const std::function<void()>& saved = {});

} // namespace mien
