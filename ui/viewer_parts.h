#pragma once

#include "ui/people/gallery_service.h"
#include "ui/video/feed.h"

namespace mien {

/// What works behind the window, wired together. Panels and actions take those that they need.
struct ViewerParts {
    ViewerParts(const AnalyzerOptions& options, std::filesystem::path galleryFile)
        : analyzer(options), gallery(std::move(galleryFile)) {
        QObject::connect(&gallery, &GalleryService::changed, &settings, [this] {
            for (const PersonId person : std::set(settings.visibility().keptPeople))
                settings.setKept(person, gallery.state().people.contains(person));
        });
    }

    SharedAnalyzer analyzer;
    GalleryService gallery;
    ViewSettings settings;
    Presenter presenter{settings};
    Feed feed{analyzer, gallery.watcher(), settings, presenter};
};

} // namespace mien
