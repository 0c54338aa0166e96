#pragma once

#include <string>

namespace mien {

/// The parts of "scheme://user:password@host:port/path#trust=FINGERPRINT". Any text is safe to pass.
struct StreamAddress {
    explicit StreamAddress(const std::string& address);

    std::string scheme; ///< in lower case
    std::string user;
    std::string password;
    std::string location; ///< from the host to the end of the query
    /// The SHA-256, in lower-case hex, of the one certificate to accept. If empty, the system's authorities decide.
    std::string trusted;

    std::string host() const;
    /// -1 if none is given.
    int port() const;
    /// From its first slash.
    std::string path() const;

    /// As the password or, without a user, as the value that the query leaves empty, such as in "?token=".
    void setSecret(const std::string& secret);

    /// Without the user, the password and the fingerprint.
    std::string url() const { return scheme + "://" + location; }
    /// "user:password@", escaped, or nothing.
    std::string login() const;
    /// All of it, to be parsed again.
    std::string text() const;
};

} // namespace mien
