#pragma once

#include "ui/people/gallery_service.h"

namespace mien {

/// Asks where, and saves what `text` then returns.
void askToSaveCsv(QWidget* parent, GalleryService& gallery, SerialPool& pool, const QString& suggestion,
                  const std::function<std::string()>& text);

} // namespace mien
