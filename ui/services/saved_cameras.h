#pragma once

#include "ui/services/keyring.h"
#include "vision/analysis/framing.h"

#include <memory>

namespace mien {

/// A camera or stream that is opened at every start, kept in the settings file. Methods that change the file throw
/// Error if they can't.
struct SavedCamera {
    std::string name;
    std::string address; ///< without its secrets
    std::string mode = {};
    bool hasSecrets = false;
    Framing::Text framing = {};
    /// Changes whenever the address is given anew, so that a watcher notices a new password too.
    std::string edition = {};

    bool opensLike(const SavedCamera& other) const {
        return address == other.address && mode == other.mode && edition == other.edition;
    }
    bool operator==(const SavedCamera&) const = default;
    /// Throws Error, which names the camera.
    Framing checkedFraming() const;

    /// Throws Error for a bad name, or an address that is not a camera or a stream.
    static SavedCamera checked(const std::string& name, const std::string& address, const std::string& mode);
    /// Skips entries that can't be read; see `settingsFile::damage`.
    static std::vector<SavedCamera> all();

    /// Replaces any camera of the same name. Refuses too many cameras, or too similar names. See also `saveSecrets`.
    void save() const { saveInPlaceOf(name); }
    /// Like `save`, but replaces only the camera called `former`.
    void saveInPlaceOf(const std::string& former) const;
    /// These two do nothing if the camera has been forgotten or replaced meanwhile.
    void saveMode() const;
    void saveFraming() const;
    void saveSecrets(const std::string& wholeAddress, QObject* context, const keyring::Stored& done) const;
    void forget(QObject* context, const keyring::Stored& done) const;
    void forgetSecrets(QObject* context, const keyring::Stored& done) const;

    /// Gives the address with its secrets, or nothing if they are unavailable.
    void complete(QObject* context, const keyring::Completed& done) const;
    /// The environment variable that supplies the secrets where there is no keyring.
    std::string variable() const;
    Error adviceWithoutKeyring() const;

    /// Whether the settings file holds this camera's secrets, left by an earlier release or a text editor.
    bool exposesSecrets() const;
    /// Moves exposed secrets to the keyring, if there is one. Gives the camera as now saved, and a message for the
    /// user.
    void moveSecrets(QObject* context, const std::function<void(const SavedCamera&, const Error& news)>& done) const;
};

/// The right to log a saved camera's visits, which one process has at a time. Null if another one has it.
std::shared_ptr<const void> claimCamera(const std::string& name);

/// The environment variable that may hold a camera's password.
std::string passwordVariableOf(const std::string& camera);

} // namespace mien
