#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace mien {

/// A failure, or a warning, worded for the user. The English pattern, with %1 to %9 for the arguments, is kept
/// apart from them so that the window can translate it.
class Error : public std::runtime_error {
public:
    /// What the user must give before trying again is of any use.
    enum class Need {
        Nothing,
        Password,
        Trust, ///< in the certificate whose fingerprint is the last argument
        AnotherSource
    };

    explicit Error(const char* pattern, std::vector<std::string> arguments = {}, Need need = Need::Nothing)
        : std::runtime_error(fill(pattern, arguments)), pattern_(pattern), arguments_(std::move(arguments)),
          need_(need) {}

    const char* pattern() const { return pattern_; }
    const std::vector<std::string>& arguments() const { return arguments_; }
    Need need() const { return need_; }

    /// Any exception as an Error, with its own words.
    static Error from(const std::exception& exception);
    static Error from(const std::exception_ptr& thrown);

    /// The same, with `subject` before it unless it names that already.
    static Error naming(const std::string& subject, const std::exception& exception);

    static std::string fill(std::string_view pattern, const std::vector<std::string>& arguments);

private:
    const char* pattern_;
    std::vector<std::string> arguments_;
    Need need_;
};

/// Marks other English text that the window translates as it does an Error's pattern.
constexpr const char* translatable(const char* text) {
    return text;
}

/// What `errno` means.
std::string lastSystemError();

} // namespace mien
