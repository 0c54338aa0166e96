#include "ui/watch/visit_pictures.h"

#include "ui/common/images.h"

#include <QTimer>

namespace mien {

VisitPictures::VisitPictures(GalleryService& gallery) : gallery_(gallery) {
    connect(&gallery, &GalleryService::changed, this, [this] { images_.clear(); });
}

QImage VisitPictures::of(std::int64_t visit) {
    if (const QImage* image = images_.object(visit))
        return *image;
    if (std::ranges::count(wanted_, visit) == 0) {
        constexpr std::size_t mostWanted = 200; // the others have been scrolled past
        wanted_.push_front(visit);
        wanted_.resize(std::min(wanted_.size(), mostWanted));
    }
    if (!std::exchange(isLoading_, true))
        QTimer::singleShot(0, this, &VisitPictures::load);
    return {};
}

void VisitPictures::renew(std::int64_t visit) {
    if (const QImage* image = images_.object(visit); image && image->isNull())
        images_.remove(visit);
}

void VisitPictures::load() {
    using Images = std::map<std::int64_t, QImage>;
    const auto read = [visits = std::exchange(wanted_, {})](const Gallery& file) {
        Images images;
        for (const std::int64_t visit : visits)
            images[visit] = fromJpeg(file.pictures.of(visit));
        return images;
    };
    const auto keep = [this, known = gallery_.state().revision](const Images& images) {
        isLoading_ = false;
        for (const auto& [visit, image] : images)
            if (gallery_.state().revision == known) // or else it may have been erased since
                images_.insert(visit, new QImage(image));
        Q_EMIT loaded();
    };
    gallery_.use(Access::Read, this, read, keep,
                 [this](const Error&) { isLoading_ = false; }); // the People page tells of it
}

} // namespace mien
