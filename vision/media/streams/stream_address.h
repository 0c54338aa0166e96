#pragma once

#include <string>

namespace mien {

/// The parts of "scheme://user:password@host:port/path#trust=FINGERPRINT". Any text is safe to pass.
class StreamAddress {
public:
    /// As people type it, perhaps with a bare "@", "/" or "#" in the password. If that leaves it open where the
    /// password ends, or there is no host, it is not clear, and has no part but its scheme.
    explicit StreamAddress(const std::string& address);

    /// As the standard reads it, for what a server sends.
    static StreamAddress strict(const std::string& url);

    std::string scheme; ///< in lower case
    std::string user;
    std::string password;
    /// The SHA-256, in lower-case hex, of the one certificate to accept. If empty, the system's authorities decide.
    std::string trusted;
    /// With the query, from the first "/", "?" or "#".
    std::string path;

    bool isClear() const { return !host_.empty(); }
    /// Throws Error, which says how to write it and quotes nothing of it.
    void requireClear() const;

    /// In lower case, and without brackets.
    const std::string& host() const { return host_; }
    /// -1 if none is given.
    int port() const { return port_; }
    /// From the host to the end of the query.
    std::string location() const { return hostAndPort_ + path; }

    /// As the password or, without a user, as the value that the address leaves empty, such as in "?token=".
    void setSecret(const std::string& secret);

    /// Without the user, the password and the fingerprint.
    std::string url() const { return scheme + "://" + location(); }
    /// "user:password@", escaped, or nothing.
    std::string login() const;
    /// All of it, to be parsed again.
    std::string text() const;

private:
    StreamAddress() = default;

    /// Returns what follows the scheme.
    std::string takeScheme(const std::string& address);
    void read(const std::string& rest, std::size_t hostStart);

    std::string hostAndPort_;
    std::string host_;
    int port_ = -1;
    bool hasTwoReadings_ = false;
};

} // namespace mien
