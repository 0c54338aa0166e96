#include "vision/media/streams/relay.h"
#include "vision/media/streams/transport.h"
#include "vision/media/video/demuxer.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <utility>

namespace mien {
namespace {

class SocketTransport : public Transport {
public:
    explicit SocketTransport(StreamContact& contact) : contact_(contact) {}

    int open(AVFormatContext** format, ffmpeg::Options& options) override {
        const StreamAddress& address = contact_.address;
        // FFmpeg 8 also looks up a redirection's scheme here.
        options.set("protocol_whitelist", "rtp,rtsp,rtsps,tcp,udp");
        options.set("format_whitelist", std::string(Demuxer::plainFormats) + ",rtsp,rtp,mpjpeg,jpeg_pipe");
        options.set("rtsp_flags", "prefer_tcp");
        std::string url = address.scheme + "://" + address.login() + address.location();
        if (relayLogsIn_ || address.scheme == "rtsps" || address.scheme == "tls") {
            url = (address.scheme == "tls" ? "tcp://" : "rtsp://") + (relayLogsIn_ ? "" : address.login()) +
                  relay_.emplace(contact_, relayLogsIn_).localAddress() + address.path;
            options.set("rtsp_transport", "tcp");
        }

        // No option stops FFmpeg following RTSP redirections. But it logs them first, so the whitelist is emptied then.
        const ffmpeg::Listener listener([&](void* context, int /*level*/, std::string_view text) {
            auto* redirected = static_cast<AVFormatContext*>(context);
            if (redirected != *format || text.find("Redirecting to") == std::string_view::npos)
                return;
            if (relay_ || StreamAddress::strict(redirected->url).host() != address.host()) {
                refusedRedirection_ = redirected->url;
                av_opt_set(redirected, "protocol_whitelist", "none", 0);
            }
        });
        return avformat_open_input(format, url.c_str(), nullptr, options.get());
    }

    bool hasAnotherLogin() override {
        const StreamAddress& address = contact_.address;
        return address.scheme.starts_with("rtsp") && !address.user.empty() && !std::exchange(relayLogsIn_, true);
    }

    void throwIfFailed() const override {
        if (!refusedRedirection_.empty())
            contact_.failAsRedirectedTo(refusedRedirection_);
    }

private:
    StreamContact& contact_;
    std::optional<Relay> relay_;
    bool relayLogsIn_ = false;
    std::string refusedRedirection_;
};

} // namespace

std::unique_ptr<Transport> socketTransport(StreamContact& contact) {
    return std::make_unique<SocketTransport>(contact);
}

} // namespace mien
