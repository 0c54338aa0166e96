#pragma once

#include "vision/base/error.h"

#include <QCoreApplication>

#include <functional>

class QWidget;

namespace mien {

/// Dialogs about a stream. Each returns at once, and later gives `open` the address to try unless it is cancelled.
class StreamDialogs {
    Q_DECLARE_TR_FUNCTIONS(StreamDialogs)

public:
    using Open = std::function<void(const std::string& address)>;

    /// Trims `text`, and adds rtsp:// if it has no scheme.
    static std::string addressFrom(const QString& text);

    static void askForAddress(QWidget* parent, const Open& open);

    /// Asks for whatever `failure` needs, if anything: a password, the whole address, or trust in a certificate.
    static void askForCredentials(QWidget* parent, const std::string& address, const Error& failure, const Open& open,
                                  bool isRemembered = false);

private:
    static void askForText(QWidget* parent, const QString& request, const QString& text, const Open& open);
    static void askForPassword(QWidget* parent, const std::string& address, const Open& open, bool isRemembered);
    static void askForTrust(QWidget* parent, const std::string& address, const std::string& fingerprint,
                            const Open& open);
};

} // namespace mien
