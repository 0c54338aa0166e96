#pragma once

#include "ui/services/gallery_service.h"

namespace mien {

/// Asks for a file, calls `text`, and writes its result through `jobs`. `saved` is called on success.
void askToSaveCsv(
    QWidget* parent, GalleryService& gallery, Jobs& jobs, const QString& suggestion,
    const std::function<std::string()>& text, const std::function<void()>& saved = [] {});

} // namespace mien
