#include "vision/media/video/video_decoder.h"

#include "vision/base/error.h"
#include "vision/base/limits.h"
#include "vision/base/log.h"
#include "vision/media/source.h"

namespace mien {
namespace {

ffmpeg::Owned<AVCodecContext> openVideoDecoder(const AVStream& track, int threads) {
    const AVCodecID id = track.codecpar->codec_id;
    // FFmpeg's own decoders ignore WebM's transparency, and would show what lies beneath it.
    const AVCodec* withAlpha = av_dict_get(track.metadata, "alpha_mode", nullptr, 0) == nullptr ? nullptr
                               : id == AV_CODEC_ID_VP9 ? avcodec_find_decoder_by_name("libvpx-vp9")
                               : id == AV_CODEC_ID_VP8 ? avcodec_find_decoder_by_name("libvpx")
                                                       : nullptr;
    // Frame threading adds delay, and conceals damage differently from run to run. The HEVC decoder reports damage only
    // with "explode".
    return ffmpeg::openDecoder(track, withAlpha,
                               {{"max_pixels", std::to_string(limits::videoPixels)},
                                {"thread_type", "slice"},
                                {"threads", std::to_string(threads)},
                                {"err_detect", id == AV_CODEC_ID_HEVC ? "explode" : "0"}});
}

} // namespace

VideoDecoder::VideoDecoder(Demuxer& demuxer, int threads, std::function<void()> onPacket)
    : demuxer_(demuxer), onPacket_(std::move(onPacket)), track_(demuxer.video()),
      codec_(openVideoDecoder(track_, threads)), converter_(demuxer.format(), track_) {
    // Some cameras describe H.265 without its VPS. They send all parameter sets with each key frame too.
    if (!codec_ && track_.codecpar->codec_id == AV_CODEC_ID_HEVC &&
        demuxer.format().iformat->name == std::string_view("rtsp")) {
        track_.codecpar->extradata_size = 0;
        codec_ = openVideoDecoder(track_, threads);
    }
    if (!codec_)
        throw Error("%1 is in an unsupported format: %2 video. Convert it to H.264.",
                    {demuxer.name(), ffmpeg::codecNameOf(track_)});
    if (codec_->codec_id == AV_CODEC_ID_H264)
        keyFrameParser_.reset(av_parser_init(AV_CODEC_ID_H264));
    logEvent("source", cv::format("%s in %s, %dx%d", codec_->codec->name, demuxer.format().iformat->name, codec_->width,
                                  codec_->height));
}

std::optional<double> VideoDecoder::advance() {
    while (!(frame_ = deinterlacer_.pull())) {
        if (hasEnded_)
            return std::nullopt;
        decodeMore();
    }
    converter_.updateOrientation(*frame_);
    // A frame without a time comes one usual interval after the last. A frame whose time is past comes after half that.
    const std::int64_t stamp = frame_->best_effort_timestamp;
    const double stated = std::max(static_cast<double>(stamp) * av_q2d(track_.time_base), 0.0);
    seconds_ = stated > seconds_ ? stated : seconds_ + demuxer_.usualFrameSeconds() / (stamp == AV_NOPTS_VALUE ? 1 : 2);
    if (const std::optional<double> start = std::exchange(startWithoutKeyFrame_, std::nullopt))
        lostAtStart_ = seconds_ - *start;
    if (frame_->decode_error_flags != 0)
        noteFault();
    return seconds_;
}

cv::Mat VideoDecoder::pixels() {
    cv::Mat pixels = converter_.convert(*frame_);
    if (pixels.empty())
        throw Error("%1 has no video that Mien can decode.", {demuxer_.name()});
    return pixels;
}

void VideoDecoder::seek(double seconds) {
    demuxer_.seek(seconds);
    avcodec_flush_buffers(codec_.get());
    deinterlacer_ = {};
    isDrained_ = hasEnded_ = hasKeyFrame_ = false;
    hasSought_ = true;
    seconds_ = -1;
}

void VideoDecoder::requireWhole() const {
    if (demuxer_.endedEarly())
        throw IncompleteVideo("%1 is cut short or damaged: it ends after %2 s.",
                              {demuxer_.name(), std::to_string(cvCeil(seconds()))}, Error::Need::AnotherSource);
    if (const std::optional<double> first = damagedAt_ ? damagedAt_ : demuxer_.damagedAt())
        throw IncompleteVideo("%1 is damaged: frames are missing or spoilt, first at about %2 s.",
                              {demuxer_.name(), std::to_string(cvRound(*first))}, Error::Need::AnotherSource);
}

void VideoDecoder::decodeMore() {
    ffmpeg::Owned<AVFrame> frame(av_frame_alloc());
    const int status = avcodec_receive_frame(codec_.get(), frame.get());
    if (status >= 0) {
        deinterlacer_.push(std::move(frame));
    } else if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && isDrained_)) {
        deinterlacer_.flush();
        hasEnded_ = true;
    } else if (status == AVERROR(EAGAIN)) {
        feed();
    } else {
        noteFault();
    }
}

void VideoDecoder::feed() {
    isDrained_ = !demuxer_.read(*packet_);
    if (isDrained_) {
        avcodec_send_packet(codec_.get(), nullptr);
        return;
    }
    onPacket_();
    if (packet_->stream_index != track_.index || packet_->size == 0)
        return;
    hasKeyFrame_ = hasKeyFrame_ || (packet_->flags & AV_PKT_FLAG_KEY) != 0;
    if (!hasKeyFrame_ && !hasSought_ && seconds_ < 0 && !startWithoutKeyFrame_)
        startWithoutKeyFrame_ = std::max(static_cast<double>(packet_->pts) * av_q2d(track_.time_base), 0.0);
    if (keyFrameParser_ && (packet_->flags & AV_PKT_FLAG_KEY) != 0)
        drainIfResized();
    if (avcodec_send_packet(codec_.get(), packet_.get()) < 0)
        noteFault();
}

/// At a change of size, H.264's decoder would discard the frames that it holds back for reordering.
void VideoDecoder::drainIfResized() {
    AVCodecParserContext& parser = *keyFrameParser_;
    const cv::Size before(parser.width, parser.height);
    std::uint8_t* data = nullptr;
    int size = 0;
    parser.flags |= PARSER_FLAG_COMPLETE_FRAMES;
    av_parser_parse2(&parser, codec_.get(), &data, &size, packet_->data, packet_->size, 0, 0, 0);
    if (before.empty() || before == cv::Size(parser.width, parser.height))
        return;
    avcodec_send_packet(codec_.get(), nullptr);
    for (ffmpeg::Owned<AVFrame> frame(av_frame_alloc()); avcodec_receive_frame(codec_.get(), frame.get()) >= 0;
         frame.reset(av_frame_alloc()))
        deinterlacer_.push(std::exchange(frame, nullptr));
    avcodec_flush_buffers(codec_.get());
}

/// Ignores frames that refer to frames before the start or before a seek, since those are bound to fail.
void VideoDecoder::noteFault() {
    if (!damagedAt_ && hasKeyFrame_ && !(seconds_ < 0 && (hasSought_ || startWithoutKeyFrame_)))
        damagedAt_ = seconds();
}

} // namespace mien
