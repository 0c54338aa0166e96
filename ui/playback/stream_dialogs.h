#pragma once

#include "vision/base/error.h"

#include <QCoreApplication>

#include <functional>

class QWidget;

namespace mien {

/// What the user is asked about a stream. Each gives `open` the address to try, unless it is cancelled, and none
/// waits for its answer.
class StreamDialogs {
    Q_DECLARE_TR_FUNCTIONS(StreamDialogs)

public:
    using Open = std::function<void(const std::string& address)>;

    /// What the user typed, as a URL.
    static std::string addressFrom(const QString& text);

    static void askForAddress(QWidget* parent, const Open& open);

    /// Asks for the password, the whole address or the trust that the failure needs, if it needs any.
    static void askToMend(QWidget* parent, const std::string& address, const Error& failure, const Open& open,
                          bool isRemembered = false);

private:
    static void askForText(QWidget* parent, const QString& request, const QString& text, const Open& open);
    static void askForPassword(QWidget* parent, const std::string& address, const Open& open, bool isRemembered);
    static void askForTrust(QWidget* parent, const std::string& address, const std::string& fingerprint,
                            const Open& open);
};

} // namespace mien
