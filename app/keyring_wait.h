#pragma once

#include <functional>

class QObject;

namespace mien {

/// Lets a command ask the keyring, which answers through Qt's event loop. Returns once `ask` has had `done` called.
/// Throws Error after Ctrl-C, or after a minute in which the keyring wasn't unlocked.
void waitForKeyring(const std::function<void(QObject* context, const std::function<void()>& done)>& ask);

} // namespace mien
