#pragma once

#include "ui/services/saved_cameras.h"

#include <filesystem>
#include <functional>

// What `mien cameras` and `mien watch` share.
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

/// Runs Qt's event loop, through which the keyring answers, until `done` is called. Throws Cancelled after Ctrl-C, and
/// Error if the keyring stays locked for a minute.
void waitForKeyring(const std::function<void(QObject* context, const std::function<void()>& done)>& ask);

/// First moves any secrets from the settings file to the keyring. Reports each move, and a damaged file.
std::vector<SavedCamera> loadSavedCameras();

} // namespace mien
