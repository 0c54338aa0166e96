#pragma once

#include "vision/media/streams/stream_contact.h"

#include <curl/curl.h>

namespace mien {

/// One of libcurl's transfers, with no proxy and with the certificate checked before a byte is sent.
class CurlTransfer {
public:
    CurlTransfer(StreamContact& contact, const std::string& url);
    CurlTransfer(const CurlTransfer&) = delete;
    CurlTransfer& operator=(const CurlTransfer&) = delete;
    ~CurlTransfer();

    CURL* handle() const { return easy_; }

    /// Runs the transfer until `isReady`. Returns false if the transfer ends first. Throws Error.
    bool runUntil(const std::function<bool()>& isReady);

    /// Only connects and does the TLS handshake, for `curl_easy_send` and `curl_easy_recv`. Throws Error.
    void connect();

private:
    std::optional<CURLcode> run(const std::function<bool()>& isReady);
    void acceptAnyCertificate();
    std::string fingerprint() const;
    bool isTrusted();
    [[noreturn]] void fail(CURLcode code);

    StreamContact& contact_;
    std::string url_;
    CURLM* multi_ = nullptr;
    CURL* easy_ = nullptr;
    bool hasStarted_ = false;
    std::optional<CURLcode> result_;
    std::string refusedFingerprint_;
};

} // namespace mien
