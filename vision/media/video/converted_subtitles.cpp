#include "vision/media/video/side_tracks.h"

#include <utility>

namespace mien {
namespace {

using ffmpeg::Owned;

Owned<AVCodecContext> openSubtitleEncoder(const Muxer& muxer, const AVCodecContext& decoder) {
    const std::string_view container = muxer.container().name;
    const AVCodec* codec = avcodec_find_encoder(container == "webm"       ? AV_CODEC_ID_WEBVTT
                                                : container == "matroska" ? AV_CODEC_ID_SUBRIP
                                                                          : AV_CODEC_ID_MOV_TEXT);
    if (!codec || !decoder.subtitle_header)
        return nullptr;
    Owned<AVCodecContext> encoder(avcodec_alloc_context3(codec));
    encoder->time_base = {1, 1000};
    encoder->subtitle_header = static_cast<std::uint8_t*>(av_mallocz(decoder.subtitle_header_size + 1));
    encoder->subtitle_header_size = decoder.subtitle_header_size;
    std::copy_n(decoder.subtitle_header, decoder.subtitle_header_size, encoder->subtitle_header);
    return avcodec_open2(encoder.get(), codec, nullptr) < 0 ? nullptr : std::move(encoder);
}

class ConvertedSubtitles : public SideTrack {
public:
    ConvertedSubtitles(Owned<AVCodecContext> decoder, Owned<AVCodecContext> encoder, Muxer& muxer)
        : decoder_(std::move(decoder)), encoder_(std::move(encoder)), muxer_(muxer) {
        output = &muxer.addTrack();
        muxer.attempt([this] { return avcodec_parameters_from_context(output->codecpar, encoder_.get()); });
        output->time_base = encoder_->time_base;
    }

    void add(AVPacket& packet) override {
        AVSubtitle text{};
        int isThere = 0;
        lostPackets = avcodec_decode_subtitle2(decoder_.get(), &text, &isThere, &packet) < 0 || lostPackets;
        const std::unique_ptr<AVSubtitle, void (*)(AVSubtitle*)> owner(&text, avsubtitle_free);
        if (isThere == 0 || text.num_rects == 0 || text.pts == AV_NOPTS_VALUE)
            return;
        const std::int64_t shown = text.pts / 1000;
        const std::int64_t start = std::max(shown + std::exchange(text.start_display_time, 0), earliest_);
        const std::int64_t end = shown + text.end_display_time;
        if (end <= start || (packet.flags & AV_PKT_FLAG_DISCARD) != 0) // trimmed off
            return;
        const Owned<AVPacket> converted(av_packet_alloc());
        muxer_.attempt([&] { return av_new_packet(converted.get(), 1 << 16); });
        const int size = avcodec_encode_subtitle(encoder_.get(), converted->data, converted->size, &text);
        lostPackets = size < 0 || lostPackets;
        if (size <= 0)
            return;
        av_shrink_packet(converted.get(), size);
        converted->pts = converted->dts = start;
        converted->duration = end - start;
        earliest_ = start + 1;
        muxer_.send(*converted, encoder_->time_base, *output);
    }

private:
    Owned<AVCodecContext> decoder_;
    Owned<AVCodecContext> encoder_;
    Muxer& muxer_;
    std::int64_t earliest_ = 0; ///< in milliseconds
};

} // namespace

std::unique_ptr<SideTrack> convertedSubtitles(const AVStream& input, Muxer& muxer) {
    const AVCodecDescriptor* kind = avcodec_descriptor_get(input.codecpar->codec_id);
    Owned<AVCodecContext> decoder =
        kind && (kind->props & AV_CODEC_PROP_TEXT_SUB) != 0 ? ffmpeg::openDecoder(input) : nullptr;
    Owned<AVCodecContext> encoder = decoder ? openSubtitleEncoder(muxer, *decoder) : nullptr;
    return encoder ? std::make_unique<ConvertedSubtitles>(std::move(decoder), std::move(encoder), muxer) : nullptr;
}

} // namespace mien
