#pragma once

#include "vision/error.h"

#include <functional>
#include <optional>

class QObject;

// Addresses with a password or a token, in the desktop's keyring. Answers may come at once, or later on the thread of
// `context`, but not once that is gone.
namespace mien::keyring {

/// What may go into a settings file: it keeps the user name and a trusted certificate.
std::string withoutSecrets(const std::string& address);
bool hasSecrets(const std::string& address);

using Stored = std::function<void(const std::optional<Error>& failure)>;
void store(const std::string& key, const std::string& address, QObject* context, const Stored& done);
void erase(const std::string& key, QObject* context, const Stored& done);

/// Completes an address with the password in the environment's `variable`, or else from the keyring. Gives nothing if
/// neither has it.
void complete(const std::string& address, const std::string& key, const std::string& variable, QObject* context,
              const std::function<void(const std::optional<std::string>&)>& done);

/// The address with the password in the environment's `variable`, or nothing if that isn't set.
std::optional<std::string> withPasswordFrom(const std::string& variable, const std::string& address);

} // namespace mien::keyring
