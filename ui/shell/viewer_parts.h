#pragma once

#include "ui/playback/face_choice.h"
#include "ui/services/gallery_service.h"
#include "ui/watch/camera_wall.h"
#include "vision/gallery/enrolment/sample_upgrade.h"

namespace mien {

/// What works behind the window, wired together. Panels and actions take those that they need.
struct ViewerParts {
    explicit ViewerParts(std::filesystem::path galleryFile) : gallery(std::move(galleryFile)) {
        QObject::connect(&analyzer, &SharedAnalyzer::loaded, &settings, [this] {
            if (!upgradingWith)
                upgrading = keepSamplesUpgraded(*(upgradingWith = analyzer.get()), gallery.watcher());
        });
        QObject::connect(&gallery, &GalleryService::changed, &settings, [this] {
            settings.keepOnly([this](PersonId person) { return gallery.state().people.contains(person); });
        });
    }

    SharedAnalyzer analyzer;
    GalleryService gallery;
    ViewSettings settings;
    FeedSupplies supplies{analyzer, gallery.watcher(), settings,
                          [this](const std::optional<Error>& trouble) { gallery.tellOfStoring(trouble); }};
    Presenter presenter{settings};
    FaceChoice choice{presenter};
    Feed feed{supplies, presenter};
    CameraWall wall{supplies, feed};
    std::shared_ptr<const Analyzer> upgradingWith;
    std::jthread upgrading;
};

} // namespace mien
