#pragma once

#include <string>

namespace mien {

/// The parts of "scheme://user:password@host:port/path#trust=FINGERPRINT". Any text is safe to pass.
class StreamAddress {
public:
    /// Parses an address as people type it, perhaps with a bare "@", "/" or "#" in the password. If the password's end
    /// is ambiguous, or there is no host, `isUnambiguous` is false and only the scheme is set.
    explicit StreamAddress(const std::string& address);

    /// Parses strictly by the URL standard, for addresses that a server sends.
    static StreamAddress strict(const std::string& url);

    std::string scheme; ///< in lower case
    std::string user;
    std::string password;
    /// The SHA-256, in lower-case hex, of the one certificate to accept. If empty, the system's authorities decide.
    std::string trusted;
    /// With the query, from the first "/", "?" or "#".
    std::string path;

    bool isUnambiguous() const { return !host_.empty(); }
    /// Unless `isUnambiguous`, throws an Error that explains the syntax and quotes only the scheme.
    void requireUnambiguous() const;

    /// In lower case, and without brackets.
    const std::string& host() const { return host_; }
    /// -1 if none is given.
    int port() const { return port_; }
    /// From the host to the end of the query.
    std::string location() const { return hostAndPort_ + path; }

    /// Sets the password or, without a user, the value that `placeForSecret` finds in the path, as in "?token=".
    void setSecret(const std::string& secret);

    /// Without the user, the password and the fingerprint.
    std::string url() const { return scheme + "://" + location(); }
    /// "user:password@", escaped, or nothing.
    std::string login() const;
    /// The whole address with its secrets, in a form that can be parsed again.
    std::string text() const;

private:
    StreamAddress() = default;

    /// Returns what follows the scheme.
    std::string takeScheme(const std::string& address);
    void read(const std::string& rest, std::size_t hostStart);

    std::string hostAndPort_;
    std::string host_;
    int port_ = -1;
    bool isAmbiguous_ = false;
};

} // namespace mien
