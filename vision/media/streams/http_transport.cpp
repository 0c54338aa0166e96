#include "vision/media/photos/photo_format.h"
#include "vision/media/streams/http_body.h"
#include "vision/media/streams/transport.h"
#include "vision/media/video/demuxer.h"

extern "C" {
#include <libavutil/aes.h>
}

#include <charconv>
#include <climits>
#include <list>
#include <map>

namespace mien {
namespace {

std::string optionOf(AVDictionary** options, const char* key) {
    const AVDictionaryEntry* entry = options ? av_dict_get(*options, key, nullptr, 0) : nullptr;
    return entry ? entry->value : "";
}

std::array<std::uint8_t, 16> blockOfHex(const std::string& hex) {
    std::array<std::uint8_t, 16> block{};
    for (std::size_t i = 0; i < block.size() && 2 * i + 2 <= hex.size(); ++i)
        std::from_chars(&hex[2 * i], &hex[2 * i + 2], block.at(i), 16);
    return block;
}

/// Decrypts an AES-128 segment of HLS. The padding stays, since demuxers skip it.
ffmpeg::Input::Read decrypted(ffmpeg::Input::Read read, AVDictionary** options) {
    const std::shared_ptr<AVAES> cipher(av_aes_alloc(), av_free);
    av_aes_init(cipher.get(), blockOfHex(optionOf(options, "key")).data(), 128, 1);
    return [read = std::move(read), cipher, chain = blockOfHex(optionOf(options, "iv"))](
               std::int64_t offset, std::span<char> bytes) mutable -> std::size_t {
        const std::size_t block = chain.size();
        bytes = bytes.first(bytes.size() / block * block);
        std::size_t count = 0;
        for (std::size_t more = 1; more > 0 && count < bytes.size(); count += more)
            more = read(offset + static_cast<std::int64_t>(count), bytes.subspan(count));
        auto* data = reinterpret_cast<std::uint8_t*>(bytes.data());
        av_aes_crypt(cipher.get(), data, data, static_cast<int>(count / block), chain.data(), 1);
        return count / block * block;
    };
}

class HttpTransport : public Transport {
public:
    explicit HttpTransport(StreamContact& contact) : contact_(contact), shared_(curl_share_init(), curl_share_cleanup) {
        for (const curl_lock_data kind : {CURL_LOCK_DATA_COOKIE, CURL_LOCK_DATA_DNS, CURL_LOCK_DATA_CONNECT})
            curl_share_setopt(shared_.get(), CURLSHOPT_SHARE, kind);
    }

    int open(AVFormatContext** format, ffmpeg::Options& options) override {
        const auto body = std::make_shared<HttpBody>(contact_, shared_.get(), contact_.address.url());
        const std::string head(body->peek(12));
        if (head.starts_with('<') && body->peek(1000).find("<MPD") != std::string_view::npos)
            throw Error("%1 is in an unsupported format: %2. Use its HLS or RTSP address.", {contact_.name, "DASH"},
                        Error::Need::AnotherSource);
        isPlaylist_ = head.find("#EXTM3U") != std::string::npos;
        if (isPlaylist_) {
            contact_.timeout = std::chrono::seconds(30); // it may be reloaded only once per segment
            notePlaylist(*body);
        }
        // A script may send a snapshot or a file without a length. Only reaching the end shows that it isn't live.
        const bool isLikelyFile = photoSignatureOf(head).format != PhotoFormat::None ||
                                  (head.find("ftyp") == 4 && body->peek(2000).find("mvex") == std::string_view::npos);
        if (!head.starts_with("--"))
            body->measure(std::chrono::milliseconds(isLikelyFile ? 4000 : 500));
        // Some cameras state the largest length that they can for a stream without end.
        const bool hasEnd = body->size() >= 0 && (body->servesRanges() || body->size() < 1'999'999'999);
        isFile_ = hasEnd && !head.starts_with("--");
        const bool seeks = isFile_ && (body->servesRanges() || head.find("ftyp") == 4);

        (*format)->pb = inputs_.emplace_back(readerOf(body, 0), failure_, seeks ? body->size() : -1).get();
        (*format)->opaque = this;
        (*format)->io_open = [](AVFormatContext* from, AVIOContext** input, const char* url, int,
                                AVDictionary** given) {
            return static_cast<HttpTransport*>(from->opaque)->openPart(input, url, given);
        };
        (*format)->io_close2 = [](AVFormatContext* from, AVIOContext* input) {
            static_cast<HttpTransport*>(from->opaque)->inputs_.remove_if([&](const auto& one) {
                return one.get() == input;
            });
            return 0;
        };
        options.set("protocol_whitelist", "none");
        options.set("format_whitelist",
                    std::string(Demuxer::plainFormats) +
                        ",hls,aac,ac3,eac3,mp3,webvtt,mpjpeg,jpeg_pipe,png_pipe,webp_pipe,bmp_pipe");
        options.set("http_persistent", "0");
        options.set("http_multiple", "0");
        // A playlist that stalls is waited for. Connecting anew would play its last segments again, as if live.
        options.set("max_reload", std::to_string(INT_MAX));
        options.set("m3u8_hold_counters", std::to_string(INT_MAX));
        return avformat_open_input(format, isPlaylist_ ? body->url().c_str() : "",
                                   isPlaylist_ ? av_find_input_format("hls") : nullptr, options.get());
    }

    void throwIfFailed() const override {
        if (failure_)
            std::rethrow_exception(failure_);
    }

    bool isMadeOfFiles() const override { return isFile_ || isPlaylist_; }
    bool mayGrow() const override { return mayGrow_; }

private:
    void notePlaylist(HttpBody& body) {
        constexpr std::size_t longest = 4 << 20;
        const std::string_view text = body.peek(longest);
        if (text.find("#EXT-X-STREAM-INF") != std::string_view::npos)
            return; // it only lists other playlists
        mayGrow_ = text.size() < longest && text.find("#EXT-X-ENDLIST") == std::string_view::npos &&
                   text.find("#EXT-X-PLAYLIST-TYPE:VOD") == std::string_view::npos;
        if (const std::size_t hash = std::hash<std::string_view>()(text);
            std::exchange(playlists_[body.url().substr(0, body.url().find('?'))], hash) == hash)
            contact_.noteIdle();
    }

    static ffmpeg::Input::Read readerOf(std::shared_ptr<HttpBody> body, std::int64_t start) {
        return [body = std::move(body), start](std::int64_t offset, std::span<char> bytes) {
            return body->read(start + offset, bytes);
        };
    }

    /// Opens a segment, key or further playlist that a playlist names.
    int openPart(AVIOContext** input, const std::string& url, AVDictionary** options) {
        // After a refused password, each further segment would count against the account.
        if (failure_ && Error::from(failure_).need() != Error::Need::Nothing)
            return AVERROR_EXIT;
        try {
            const std::string_view encrypted = "crypto+";
            const bool isEncrypted = url.starts_with(encrypted);
            const std::int64_t start = std::strtoll(optionOf(options, "offset").c_str(), nullptr, 10);
            const auto body = std::make_shared<HttpBody>(contact_, shared_.get(),
                                                         url.substr(isEncrypted ? encrypted.size() : 0), start);
            if (body->peek(12).find("#EXTM3U") != std::string_view::npos)
                notePlaylist(*body);
            const ffmpeg::Input::Read read = readerOf(body, start);
            *input = inputs_.emplace_back(isEncrypted ? decrypted(read, options) : read, failure_).get();
            failure_ = nullptr;
            return 0;
        } catch (const std::exception&) {
            failure_ = std::current_exception();
            return AVERROR(EIO);
        }
    }

    StreamContact& contact_;
    std::unique_ptr<CURLSH, CURLSHcode (*)(CURLSH*)> shared_;
    std::exception_ptr failure_;
    std::list<ffmpeg::Input> inputs_;
    bool isPlaylist_ = false;
    bool isFile_ = false;
    bool mayGrow_ = false;
    std::map<std::string, std::size_t> playlists_; ///< the hash of each one's last text
};

} // namespace

std::unique_ptr<Transport> httpTransport(StreamContact& contact) {
    return std::make_unique<HttpTransport>(contact);
}

} // namespace mien
