#include "vision/base/error.h"

#include <opencv2/core.hpp>

#include <cerrno>
#include <system_error>

namespace mien {

Error Error::from(const std::exception& exception) {
    if (const auto* error = dynamic_cast<const Error*>(&exception))
        return *error;
    if (dynamic_cast<const std::bad_alloc*>(&exception))
        return Error("There is not enough memory.");
    const auto* fromOpenCv = dynamic_cast<const cv::Exception*>(&exception);
    return Error("%1", {fromOpenCv ? fromOpenCv->err : exception.what()});
}

Error Error::from(const std::exception_ptr& thrown) {
    try {
        std::rethrow_exception(thrown);
    } catch (const std::exception& exception) {
        return from(exception);
    }
}

Error Error::naming(const std::string& subject, const std::exception& exception) {
    const Error error = from(exception);
    const bool namesIt = std::string_view(error.what()).find(subject) != std::string_view::npos;
    return namesIt ? error : Error("%1: %2", {subject, error.what()});
}

std::string Error::fill(std::string_view pattern, const std::vector<std::string>& arguments) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const int index = pattern[i] == '%' && i + 1 < pattern.size() ? pattern[i + 1] - '1' : -1;
        if (index >= 0 && index < std::ssize(arguments)) {
            text += arguments[index];
            ++i;
        } else {
            text += pattern[i];
        }
    }
    return text;
}

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

} // namespace mien
