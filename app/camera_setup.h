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

/// Lets a command ask the keyring, which answers through Qt's event loop. Returns once `ask` has had `done` called.
/// Throws Error after Ctrl-C, or after a minute in which the keyring wasn't unlocked.
void waitForKeyring(const std::function<void(QObject* context, const std::function<void()>& done)>& ask);

/// The saved cameras, once any secrets in the settings file have gone to the keyring. Tells of those, and of damage.
std::vector<SavedCamera> loadSavedCameras();

} // namespace mien
