#pragma once

#include "vision/base/error.h"

#include <functional>
#include <optional>

class QObject;

// Addresses with a password or a token, in the desktop's keyring. Answers may come at once, or later on the thread of
// `context`, but not once that is gone.
namespace mien::keyring {

using Stored = std::function<void(const std::optional<Error>& failure)>;
void store(const std::string& key, const std::string& address, QObject* context, const Stored& done);
void erase(const std::string& key, QObject* context, const Stored& done);

/// Gives the entry that completes `address`, if there is one. One that was stored for another address doesn't count.
void read(
    const std::string& address, const std::string& key, QObject* context,
    const std::function<void(const std::optional<std::string>& entry, const std::optional<Error>& failure)>& done);

using Completed = std::function<void(const std::optional<std::string>& address)>;
/// Completes an address with the password in the environment's `variable`, and what that leaves out from the keyring.
/// Gives nothing if they don't have it all.
void complete(const std::string& address, const std::string& key, const std::string& variable, QObject* context,
              const Completed& done);

/// The address with the password in the environment's `variable`, or nothing if that isn't set or can't go in.
std::optional<std::string> withPasswordFrom(const std::string& variable, const std::string& address);

} // namespace mien::keyring
