#include "vision/gallery/gallery_watcher.h"

#include "vision/base/clock.h"
#include "vision/base/log.h"

namespace mien {

GalleryWatcher::GalleryWatcher(std::filesystem::path file, RecognitionModels models)
    : file_(std::move(file)), models_(models),
      ticker_(startTicker(std::chrono::milliseconds(500), [this](const std::stop_token& stop) { refresh(stop); })) {}

std::shared_ptr<const GalleryState> GalleryWatcher::state() const {
    const std::lock_guard lock(stateMutex_);
    return state_;
}

std::shared_ptr<const GalleryState> GalleryWatcher::refresh(const std::stop_token& stop) {
    const std::lock_guard lock(fileMutex_);
    reload(stop);
    return state();
}

void GalleryWatcher::withGallery(Access access, const std::function<void(Gallery&)>& work,
                                 const std::stop_token& stop) {
    const std::lock_guard lock(fileMutex_);
    try {
        work(open(access, {.stop = stop}));
    } catch (...) {
        gallery_.reset();
        throw;
    }
    if (const FileStamp now = stampOf(file_); access != Access::Read && now.identity == stamp_.identity)
        stamp_ = now;
    reload(stop);
}

/// SQLite notices writes made through SQLite, but not a file that is moved or copied over the open one. So any outside
/// change to the file reopens the connection, which reads only the header and schema.
Gallery& GalleryWatcher::open(Access access, const Patience& patience) {
    const FileStamp stamp = stampOf(file_);
    if (stamp.identity != stamp_.identity)
        checked_.reset();
    if (std::exchange(stamp_, stamp) != stamp || access > access_ || !gallery_) {
        gallery_.emplace(file_, access, GalleryOptions{models_, patience, checked_});
        access_ = access;
    }
    gallery_->setPatience(patience);
    if (access_ != Access::Read)
        checked_ = gallery_->connection().revision();
    return *gallery_;
}

void GalleryWatcher::reload(const std::stop_token& stop) {
    // While another program rewrites the file, the people who were read before go on being named.
    const bool hasState = revision_.has_value();
    try {
        const Gallery& gallery =
            open(Access::Read, {hasState ? std::optional(std::chrono::seconds(2)) : std::nullopt, stop});
        if (const Revision revision = gallery.connection().revision(); revision != revision_) {
            GalleryState now(gallery);
            revision_ = revision;
            publish(std::move(now));
        }
    } catch (const std::exception& exception) {
        gallery_.reset();
        if (hasState && dynamic_cast<const GalleryLocked*>(&exception))
            return;
        revision_.reset();
        if (stop.stop_requested())
            return;
        const std::shared_ptr<const GalleryState> before = state();
        GalleryState troubled;
        troubled.visitDays = before->visitDays; // the last choice that could be read still holds
        troubled.strangerDays = before->strangerDays;
        const Error& error = troubled.trouble.emplace(Error::from(exception));
        if (!before->trouble || std::string_view(before->trouble->what()) != error.what())
            publish(std::move(troubled));
    }
}

void GalleryWatcher::publish(GalleryState state) {
    logEvent("gallery", state.trouble ? state.trouble->pattern() : "people: " + std::to_string(state.people.size()));
    std::unique_lock lock(stateMutex_);
    const auto before = std::exchange(state_, std::make_shared<const GalleryState>(std::move(state)));
    lock.unlock();
    listeners_.callAll();
}

} // namespace mien
