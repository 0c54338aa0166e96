#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace mien {

/// A failure or warning, worded for the user. The English pattern, with %1 to %9 for the arguments, is stored
/// separately so that the window can translate it. The pattern must be a string literal.
class Error : public std::runtime_error {
public:
    /// What the user must provide before a retry can succeed.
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

    /// Converts any exception to an Error, keeping its message.
    static Error from(const std::exception& exception);
    static Error from(const std::exception_ptr& thrown);

    /// Like `from`, but prefixes the message with `subject` unless the message already contains it.
    static Error naming(const std::string& subject, const std::exception& exception);

    static std::string fill(std::string_view pattern, const std::vector<std::string>& arguments);

private:
    const char* pattern_;
    std::vector<std::string> arguments_;
    Need need_;
};

/// Marks English text for translation, like an Error's pattern.
constexpr const char* translatable(const char* text) {
    return text;
}

/// The message for the current `errno`.
std::string lastSystemError();

} // namespace mien
