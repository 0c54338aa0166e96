#pragma once

#include "vision/base/error.h"

#include <functional>
#include <optional>

class QObject;

// Keeps addresses that contain a password or token in the desktop's keyring. A callback runs at once, or later on the
// thread of `context`, but never after `context` is destroyed.
namespace mien::keyring {

using Stored = std::function<void(const std::optional<Error>& failure)>;
void store(const std::string& key, const std::string& address, QObject* context, const Stored& done);
void erase(const std::string& key, QObject* context, const Stored& done);

/// Gives the entry under `key`, provided that it is `address` with its secrets filled in.
void read(
    const std::string& address, const std::string& key, QObject* context,
    const std::function<void(const std::optional<std::string>& entry, const std::optional<Error>& failure)>& done);

using Completed = std::function<void(const std::optional<std::string>& address)>;
/// Fills in the secrets of `address` from the environment `variable`, and the rest from the keyring. Gives nothing if a
/// secret is still missing.
void complete(const std::string& address, const std::string& key, const std::string& variable, QObject* context,
              const Completed& done);

/// `address` with the password from the environment `variable`. Nothing if that is unset, or can't be inserted.
std::optional<std::string> withPasswordFrom(const std::string& variable, const std::string& address);

} // namespace mien::keyring
