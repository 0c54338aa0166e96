#pragma once

#include "ui/cameras/keyring.h"

#include <memory>

namespace mien {

/// A camera or stream that is opened at every start. They are in the window's settings file.
struct SavedCamera {
    std::string name;
    std::string address; ///< without its secrets
    std::string mode = {};
    bool hasSecrets = false;

    /// Throws Error for a bad name, for one too like another of `others`, and for what is no camera or stream.
    static SavedCamera checked(const std::string& name, const std::string& address, const std::string& mode,
                               const std::vector<SavedCamera>& others);
    static std::vector<SavedCamera> all();

    /// Replaces any of the same name. Throws Error. The secrets are saved apart.
    void save() const;
    void saveSecrets(const std::string& wholeAddress, QObject* context, const keyring::Stored& done) const;
    void forget(QObject* context, const keyring::Stored& done) const;

    /// Gives the address with its secrets, or nothing if they can't be had.
    void complete(QObject* context, const std::function<void(const std::optional<std::string>&)>& done) const;
};

/// Says to the window that `mien watch` has the saved cameras, for as long as it lives. Null if another has them.
std::shared_ptr<const void> claimSavedCameras();

/// The environment variable that may hold a camera's password.
std::string passwordVariableOf(const std::string& camera);

/// Throws Error if two of the names would share their topics.
void requireDistinctCameras(const std::vector<std::string>& names);

} // namespace mien
