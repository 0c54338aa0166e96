#pragma once

#include "vision/base/listeners.h"
#include "vision/base/private_file.h"
#include "vision/gallery/gallery_state.h"

#include <mutex>
#include <thread>

namespace mien {

/// A running program's one connection to the gallery at a path, and its latest state. It notices within a second when
/// the file is changed, created, deleted, or replaced by any other. Any thread may use it.
class GalleryWatcher {
public:
    using Listener = std::function<void(const std::shared_ptr<const GalleryState>&)>;

    /// Returns at once. The state is an empty gallery's until the file has been read.
    explicit GalleryWatcher(std::filesystem::path file, RecognitionModels models = recognitionModels());

    const std::filesystem::path& file() const { return file_; }

    /// Never waits for the file.
    std::shared_ptr<const GalleryState> state() const;

    /// `listener` gets the current state, then each new state on any thread. Of this class, it may call only `state`.
    [[nodiscard]] Subscription subscribe(Listener listener) {
        return listeners_.add([this, listener = std::move(listener)] { listener(state()); });
    }

    /// Checks the file now, and waits for the result.
    std::shared_ptr<const GalleryState> refresh(const std::stop_token& stop = {});

    /// Runs `work(gallery)`, and passes on its result or exception. On return, `state` reflects any change. `stop` ends
    /// the wait for a file that another program has locked.
    template <typename Work>
    auto use(Access access, Work work, const std::stop_token& stop = {}) {
        using Result = decltype(work(std::declval<Gallery&>()));
        if constexpr (std::is_void_v<Result>) {
            withGallery(access, work, stop);
        } else {
            std::optional<Result> result;
            withGallery(
                access, [&](Gallery& gallery) { result.emplace(work(gallery)); }, stop);
            return std::move(result).value();
        }
    }

private:
    void withGallery(Access access, const std::function<void(Gallery&)>& work, const std::stop_token& stop);
    Gallery& open(Access access, const Patience& patience);
    void reload(const std::stop_token& stop);
    void publish(GalleryState state);

    std::filesystem::path file_;
    RecognitionModels models_;

    std::mutex fileMutex_; // for the five below
    std::optional<Gallery> gallery_;
    Access access_ = Access::Read;
    FileStamp stamp_;
    std::optional<Revision> revision_; ///< of `state_`
    std::optional<Revision> checked_;  ///< the latest revision known to be undamaged

    mutable std::mutex stateMutex_;
    std::shared_ptr<const GalleryState> state_ = std::make_shared<const GalleryState>();
    Listeners listeners_;
    std::jthread ticker_;
};

} // namespace mien
