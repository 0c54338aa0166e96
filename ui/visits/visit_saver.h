#pragma once

#include "ui/people/gallery_service.h"
#include "vision/visits/visit_keeper.h"

namespace mien {

/// Stores live visits in the background every few seconds, if the user has chosen to keep them. A failure is told
/// once, and what it left unstored is tried again.
class VisitSaver : public QObject {
public:
    explicit VisitSaver(GalleryService& gallery);

    /// Stores what is left.
    ~VisitSaver() override;

    void note(const std::vector<Visit>& ended, const std::vector<Visit>& ongoing);
    void store();

private:
    GalleryService& gallery_;
    std::shared_ptr<VisitKeeper> keeper_ = std::make_shared<VisitKeeper>();
    bool keeps_ = false;
    int storesUnderWay_ = 0;
    bool failing_ = false;
};

} // namespace mien
