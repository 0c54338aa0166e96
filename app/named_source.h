#pragma once

#include <filesystem>
#include <string>

namespace mien {

/// An argument of the form [NAME=]SOURCE.
struct NamedSource {
    /// The "=" in a URL, a path or an existing file's name is part of the source.
    explicit NamedSource(const std::string& argument) : address(argument) {
        const std::size_t equals = argument.find('=');
        if (std::error_code error; equals < argument.find('/') && !std::filesystem::exists(argument, error)) {
            name = argument.substr(0, equals);
            address = argument.substr(equals + 1);
        }
    }

    std::string name;
    std::string address;
};

} // namespace mien
