#pragma once

#include <string>

// Which parts of an address may be shown and stored. The words of the camera's `name` don't count as secret.
namespace mien {

/// For messages and results: a URL without its login and fingerprint, and with its path masked.
std::string shownAddress(const std::string& url, const std::string& name = {});

/// For a settings file: keeps the user name and the trusted fingerprint. The path gets gaps ("***") unless a single
/// password can restore it.
std::string withoutSecrets(const std::string& address, const std::string& name = {});
bool hasSecrets(const std::string& address, const std::string& name = {});

/// Whether a saved address has gaps, so that a password alone can't restore it.
bool hasMaskedPath(const std::string& address);

/// Whether `saved` is `whole` without some secrets.
bool isCompletedBy(const std::string& saved, const std::string& whole);

} // namespace mien
