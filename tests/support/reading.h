#pragma once

#include "vision/media/source.h"

#include <mutex>
#include <thread>

namespace mien::test {

/// Reads a live source on a thread of its own, as the viewer does, and shows what has come so far.
class Reading {
public:
    explicit Reading(const std::string& address, const std::string& mode = {})
        : source_(openSource(address, {mode, true,
                                       [this](const std::optional<Error>& trouble) {
                                           const std::lock_guard lock(mutex_);
                                           trouble_ = trouble ? trouble->what() : "";
                                       }})),
          thread_([this](const std::stop_token& stop) {
              while (const std::optional<Frame> frame = source_->read(stop)) {
                  const std::lock_guard lock(mutex_);
                  frames_.push_back(frame->pixels);
              }
          }) {}

    std::vector<cv::Mat> frames() const {
        const std::lock_guard lock(mutex_);
        return frames_;
    }

    std::string trouble() const {
        const std::lock_guard lock(mutex_);
        return trouble_;
    }

private:
    mutable std::mutex mutex_;
    std::vector<cv::Mat> frames_;
    std::string trouble_;
    std::unique_ptr<Source> source_;
    std::jthread thread_;
};

} // namespace mien::test
