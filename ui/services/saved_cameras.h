#pragma once

#include "ui/services/keyring.h"

#include <memory>

namespace mien {

/// A camera or stream that is opened at every start. They are in the window's settings file, and all that changes
/// that throws Error if it can't.
struct SavedCamera {
    std::string name;
    std::string address; ///< without its secrets
    std::string mode = {};
    bool hasSecrets = false;

    /// Throws Error for a bad name, and for what is no camera or stream.
    static SavedCamera checked(const std::string& name, const std::string& address, const std::string& mode);
    /// Those that can be read; see `settingsFile::damage`.
    static std::vector<SavedCamera> all();

    /// Replaces any of the same name. Refuses one too many, and a name too like another. The secrets are saved apart.
    void save() const;
    /// The same, but it replaces only the one called `former`, if any.
    void saveInPlaceOf(const std::string& former) const;
    /// Unless the camera has been forgotten or replaced meanwhile.
    void saveMode() const;
    void saveSecrets(const std::string& wholeAddress, QObject* context, const keyring::Stored& done) const;
    void forget(QObject* context, const keyring::Stored& done) const;
    void forgetSecrets(QObject* context, const keyring::Stored& done) const;

    /// Gives the address with its secrets, or nothing if they can't be had.
    void complete(QObject* context, const keyring::Completed& done) const;
    /// The environment variable that completes it without a keyring.
    std::string variable() const;
    Error adviceWithoutKeyring() const;

    /// Whether the file has secrets of it, from an earlier release or a text editor.
    bool exposesSecrets() const;
    /// Moves those to the keyring, or leaves them if there is none. Gives the camera as it is then saved, and what
    /// to tell the user.
    void moveSecrets(QObject* context, const std::function<void(const SavedCamera&, const Error& news)>& done) const;
};

/// Says to the window that `mien watch` has the saved cameras, for as long as it lives. Null if another has them.
std::shared_ptr<const void> claimSavedCameras();

/// The environment variable that may hold a camera's password.
std::string passwordVariableOf(const std::string& camera);

} // namespace mien
