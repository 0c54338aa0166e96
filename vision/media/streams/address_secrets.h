#pragma once

#include <string>

// What may be shown and stored of an address. Where there is a camera's `name`, its words are no secret.
namespace mien {

/// For messages and results: a URL without its login and fingerprint, and with its path masked.
std::string shownAddress(const std::string& url, const std::string& name = {});

/// For a settings file: it keeps the user name and a trusted certificate. It has a gap unless one password can
/// complete it.
std::string withoutSecrets(const std::string& address, const std::string& name = {});
bool hasSecrets(const std::string& address, const std::string& name = {});

/// Whether more than a password was left out of it.
bool lacksMoreThanAPassword(const std::string& address);

/// Whether `saved` is `whole` without some secrets.
bool isCompletedBy(const std::string& saved, const std::string& whole);

} // namespace mien
