#include "vision/media/streams/curl_transfer.h"

extern "C" {
#include <libavutil/base64.h>
#include <libavutil/hash.h>
}

#include <array>

namespace mien {
namespace {

std::string fingerprintOfPem(const std::string& pem) {
    std::string text = pem.substr(pem.find('\n') + 1);
    text.erase(std::min(text.find('-'), text.size()));
    std::erase(text, '\n');
    std::vector<std::uint8_t> bytes(text.size());
    const int count = av_base64_decode(bytes.data(), text.c_str(), static_cast<int>(bytes.size()));
    AVHashContext* hash = nullptr;
    if (count <= 0 || av_hash_alloc(&hash, "SHA256") < 0)
        return {};
    std::array<std::uint8_t, 65> hex{};
    av_hash_init(hash);
    av_hash_update(hash, bytes.data(), count);
    av_hash_final_hex(hash, hex.data(), hex.size());
    av_hash_freep(&hash);
    return {hex.begin(), hex.end() - 1};
}

} // namespace

CurlTransfer::CurlTransfer(StreamContact& contact, const std::string& url) : contact_(contact), url_(url) {
    [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    multi_ = curl_multi_init();
    easy_ = curl_easy_init();
    curl_easy_setopt(easy_, CURLOPT_URL, url.c_str());
    curl_easy_setopt(easy_, CURLOPT_PROXY, "");
    curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
    if (const char* authorities = std::getenv("SSL_CERT_FILE"))
        curl_easy_setopt(easy_, CURLOPT_CAINFO, authorities);
    if (contact.address.trusted.empty() || !url.starts_with("https:"))
        return;
    acceptAnyCertificate();
    const curl_prereq_callback beforeRequest = [](void* self, char*, char*, int, int) -> int {
        return static_cast<CurlTransfer*>(self)->isTrusted() ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
    };
    curl_easy_setopt(easy_, CURLOPT_PREREQFUNCTION, beforeRequest);
    curl_easy_setopt(easy_, CURLOPT_PREREQDATA, this);
    // Only a new connection shows its certificate.
    curl_easy_setopt(easy_, CURLOPT_FORBID_REUSE, 1L);
}

CurlTransfer::~CurlTransfer() {
    curl_multi_remove_handle(multi_, easy_);
    curl_easy_cleanup(easy_);
    curl_multi_cleanup(multi_);
}

void CurlTransfer::acceptAnyCertificate() {
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYHOST, 0L);
    curl_easy_setopt(easy_, CURLOPT_SSL_SESSIONID_CACHE, 0L);
    curl_easy_setopt(easy_, CURLOPT_CERTINFO, 1L);
}

std::string CurlTransfer::fingerprint() const {
    curl_certinfo* chain = nullptr;
    curl_easy_getinfo(easy_, CURLINFO_CERTINFO, &chain);
    // The other fields quote text from the certificate, which could be forged, so only the "Cert" field is used.
    for (const curl_slist* fact = chain && chain->num_of_certs > 0 ? chain->certinfo[0] : nullptr; fact;
         fact = fact->next)
        if (std::string_view(fact->data).starts_with("Cert:"))
            return fingerprintOfPem(fact->data);
    return {};
}

bool CurlTransfer::isTrusted() {
    refusedFingerprint_ = fingerprint();
    return refusedFingerprint_ == contact_.address.trusted;
}

std::optional<CURLcode> CurlTransfer::run(const std::function<bool()>& isReady) {
    if (!std::exchange(hasStarted_, true))
        curl_multi_add_handle(multi_, easy_);
    const Clock::time_point deadline = Clock::now() + StreamContact::defaultTimeout;
    while (!result_ && !isReady()) {
        if (contact_.shouldGiveUp() || Clock::now() > deadline)
            contact_.failAsSilent();
        curl_multi_poll(multi_, nullptr, 0, 100, nullptr);
        int count = 0;
        curl_multi_perform(multi_, &count);
        if (const CURLMsg* done = curl_multi_info_read(multi_, &count))
            result_ = done->data.result;
    }
    return result_;
}

bool CurlTransfer::runUntil(const std::function<bool()>& isReady) {
    const CURLcode code = run(isReady).value_or(CURLE_OK);
    if (isReady())
        return true;
    if (code != CURLE_OK)
        fail(code);
    return false;
}

void CurlTransfer::connect() {
    curl_easy_setopt(easy_, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(easy_, CURLOPT_FORBID_REUSE, 0L);
    curl_easy_setopt(easy_, CURLOPT_SSL_ENABLE_ALPN, 0L);
    runUntil([] { return false; });
    if (!contact_.address.trusted.empty() && !isTrusted())
        fail(CURLE_ABORTED_BY_CALLBACK);
}

void CurlTransfer::fail(CURLcode code) {
    if (code == CURLE_ABORTED_BY_CALLBACK)
        throw Error("The certificate of %1 is not the one that you trusted, so nothing was sent to it. If you replaced "
                    "it yourself, end the address with #trust=%2",
                    {contact_.name, refusedFingerprint_}, Error::Need::Trust);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
        CurlTransfer probe(contact_, url_);
        probe.acceptAnyCertificate();
        curl_easy_setopt(probe.easy_, CURLOPT_CONNECT_ONLY, 1L);
        if (probe.run([] { return false; }) == CURLE_OK)
            throw Error("No authority vouches for the certificate of %1, so nothing was sent to it. If it is your own "
                        "camera and has this SHA-256 fingerprint, end the address with #trust=%2",
                        {contact_.name, probe.fingerprint()}, Error::Need::Trust);
    }
    if (code == CURLE_PARTIAL_FILE || code == CURLE_RECV_ERROR)
        throw Error("The connection to %1 was lost.", {contact_.name});
    long cause = 0;
    curl_easy_getinfo(easy_, CURLINFO_OS_ERRNO, &cause);
    throw Error("%1 can't be opened: %2.",
                {contact_.name, code == CURLE_COULDNT_CONNECT && cause != 0
                                    ? std::generic_category().message(static_cast<int>(cause))
                                    : curl_easy_strerror(code)});
}

} // namespace mien
