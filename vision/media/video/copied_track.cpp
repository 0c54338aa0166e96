#include "vision/media/video/side_tracks.h"

#include <optional>

namespace mien {
namespace {

class CopiedTrack : public SideTrack {
public:
    CopiedTrack(const AVStream& input, Muxer& muxer)
        : unit_(input.time_base), isSound_(input.codecpar->codec_type == AVMEDIA_TYPE_AUDIO), muxer_(muxer) {
        output = &muxer.addTrack();
        muxer.attempt([&] { return avcodec_parameters_copy(output->codecpar, input.codecpar); });
        if (input.codecpar->codec_type != AVMEDIA_TYPE_DATA) // whose tag alone says what it is
            output->codecpar->codec_tag = 0;
        output->time_base = unit_;
    }

    void add(AVPacket& packet) override {
        if (packet.pts == AV_NOPTS_VALUE || wasTrimmedOff(packet))
            return;
        // Where a recorder's clock stepped back, tracks overlap.
        if (isSound_ && packet.pts < latestRead_)
            return;
        latestRead_ = packet.pts;
        // Packets may be shorter than a container's tick, and not every container lets two share one.
        const int leastStep = (muxer_.container().flags & AVFMT_TS_NONSTRICT) != 0 ? 0 : 1;
        av_packet_rescale_ts(&packet, unit_, output->time_base);
        packet.pts = packet.dts = latestSent_ = std::max(packet.pts, latestSent_ + leastStep);
        packet.flags &= ~AV_PKT_FLAG_DISCARD;
        muxer_.send(packet, output->time_base, *output);
    }

private:
    /// A trimmed file still holds the packets that were cut off, flagged or with negative times. But a few packets with
    /// negative times are an audio codec's priming samples, and must stay.
    bool wasTrimmedOff(const AVPacket& packet) {
        constexpr double longestPrimingSeconds = 0.06;
        if (!startsWithPriming_)
            startsWithPriming_ = isSound_ && static_cast<double>(packet.pts) * av_q2d(unit_) >= -longestPrimingSeconds;
        return packet.pts < 0 ? !*startsWithPriming_ : (packet.flags & AV_PKT_FLAG_DISCARD) != 0;
    }

    AVRational unit_;
    bool isSound_;
    Muxer& muxer_;
    std::optional<bool> startsWithPriming_;
    std::int64_t latestRead_ = INT64_MIN;
    std::int64_t latestSent_ = INT64_MIN;
};

} // namespace

std::unique_ptr<SideTrack> copiedTrack(const AVStream& input, Muxer& muxer) {
    return muxer.canHold(*input.codecpar) ? std::make_unique<CopiedTrack>(input, muxer) : nullptr;
}

} // namespace mien
