#include "vision/base/locked_files.h"

#include <algorithm>
#include <mutex>
#include <vector>

namespace mien {
namespace {

std::mutex marksMutex;
std::vector<std::weak_ptr<const std::filesystem::path>> marks;

} // namespace

std::shared_ptr<const void> markLocked(const std::filesystem::path& file) {
    auto mark = std::make_shared<const std::filesystem::path>(file);
    const std::lock_guard lock(marksMutex);
    std::erase_if(marks, [](const auto& old) { return old.expired(); });
    marks.push_back(mark);
    return mark;
}

bool isLocked(const std::filesystem::path& file) {
    const std::lock_guard lock(marksMutex);
    return std::ranges::any_of(marks, [&](const auto& mark) {
        std::error_code error;
        const auto locked = mark.lock();
        return locked && std::filesystem::equivalent(*locked, file, error);
    });
}

} // namespace mien
