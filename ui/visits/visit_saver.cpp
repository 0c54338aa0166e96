#include "ui/visits/visit_saver.h"

#include "ui/common/text.h"

#include <QTimer>

namespace mien {

VisitSaver::VisitSaver(GalleryService& gallery) : gallery_(gallery) {
    connect(&gallery, &GalleryService::changed, this, [this] {
        // While the gallery can't be read, the last choice that it showed still holds.
        if (gallery_.state().trouble.isEmpty())
            keeps_ = gallery_.state().visitDays > 0;
    });
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, [this] {
        if (storesUnderWay_ == 0)
            store();
    });
    timer->start(qRound(1000 * VisitKeeper::intervalSeconds));
}

VisitSaver::~VisitSaver() {
    store();
}

void VisitSaver::note(const std::vector<Visit>& ended, const std::vector<Visit>& ongoing) {
    if (keeps_)
        keeper_->note(ended, ongoing);
}

void VisitSaver::store() {
    if (!keeps_)
        return;
    ++storesUnderWay_;
    gallery_.read(
        this, [keeper = keeper_](Gallery& gallery) { keeper->store(gallery); },
        [this] {
            --storesUnderWay_;
            failing_ = false;
        },
        [this](const Error& error) {
            --storesUnderWay_;
            if (!std::exchange(failing_, true))
                Q_EMIT gallery_.failed(Text::of(error));
        });
}

} // namespace mien
