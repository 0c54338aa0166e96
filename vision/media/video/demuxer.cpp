#include "vision/media/video/demuxer.h"

#include "vision/base/error.h"
#include "vision/base/limits.h"
#include "vision/media/input_file.h"
#include "vision/media/photos/photo_format.h"

extern "C" {
#include <libavutil/avstring.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace mien {
namespace {

// Steps of a track's clock beyond these are jumps.
constexpr double longestStepBackSeconds = 0.5;
constexpr double longestStepSeconds = 10;

/// A GIF is read back and forth, and so is an MP4, unless it is written in fragments.
bool canBeReadInOrder(const std::string& address) {
    const std::string type = headOf(*peekAt(address), 8);
    return type.ends_with("ftyp") ? headOf(*peekAt(address), 1 << 12).find("mvex") != std::string::npos
                                  : !type.starts_with("GIF8");
}

/// Several of FFmpeg's demuxers skip unreadable data, and report that only in the log.
bool reportsLoss(std::string_view message) {
    constexpr std::array phrases{"EBML", "Packet mismatch", "ff asf skip", "freeing incomplete packet",
                                 "Failed to open segment"};
    return std::ranges::any_of(phrases, [&](const char* one) { return message.find(one) != std::string_view::npos; });
}

} // namespace

Demuxer::Demuxer(const std::string& address) : name_(address) {
    ffmpeg::captureMessages();
    std::string url;
    if (isOpenPipe(address) && canBeReadInOrder(address))
        pipe_ = std::make_unique<ffmpeg::Input>(takeFromPipe, failure_);
    else
        url = "file:" + wholeFileOf(address).string();
    AVFormatContext* opened = avformat_alloc_context();
    opened->pb = pipe_ ? pipe_->get() : nullptr;
    ffmpeg::Options options{{"protocol_whitelist", "file"}, {"format_whitelist", plainFormats}};
    // Left to itself, FFmpeg takes most Motion JPEG for photos.
    const bool isJpeg = photoSignatureOf(headOf(*peekAt(address))).format == PhotoFormat::Jpeg;
    if (avformat_open_input(&opened, url.c_str(), isJpeg ? av_find_input_format("mjpeg") : nullptr, options.get()) < 0)
        failToOpen(address);
    format_.reset(opened);
    probe();
    start();
}

Demuxer::Demuxer(ffmpeg::Owned<AVFormatContext> format, std::string name, bool isEndless)
    : name_(std::move(name)), format_(std::move(format)) {
    // Probing waits for a key frame, and meanwhile can't be told from a stream that has fallen silent.
    const auto isKnownVideo = [](const AVStream* track) {
        return track->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && track->codecpar->codec_id != AV_CODEC_ID_NONE;
    };
    if (!isEndless || std::ranges::none_of(tracks(), isKnownVideo))
        probe();
    start();
}

void Demuxer::failToOpen(const std::string& address) const {
    if (failure_)
        std::rethrow_exception(failure_);
    std::string head = headOf(*peekAt(address), 1 << 12);
    const int size = static_cast<int>(head.size());
    head.append(AVPROBE_PADDING_SIZE, '\0');
    const AVProbeData bytes{"", reinterpret_cast<unsigned char*>(head.data()), size, nullptr};
    int score = AVPROBE_SCORE_RETRY;
    const AVInputFormat* format = av_probe_input_format2(&bytes, 1, &score);
    if (!format)
        throw Error("%1 is not a photo or video that Mien can read.", {name_});
    if (av_match_list(format->name, plainFormats, ',') <= 0)
        throw Error("%1 is in an unsupported format: %2. Convert it to MP4 or JPEG.",
                    {name_, format->long_name ? format->long_name : format->name});
    throw Error("%1 is cut short or damaged, and can't be opened.", {name_});
}

void Demuxer::probe() {
    requireSizes();
    // Probing decodes a frame, whose size may not be the one that the container states.
    std::vector<AVDictionary*> options(format_->nb_streams);
    for (AVDictionary*& one : options)
        av_dict_set_int(&one, "max_pixels", limits::videoPixels, 0);
    const ffmpeg::Listener listener([this](void* context, int /*level*/, std::string_view text) {
        if (context == format_.get() && reportsLoss(text)) // probing may read that far
            noteDamage();
    });
    avformat_find_stream_info(format_.get(), options.empty() ? nullptr : options.data());
    for (AVDictionary*& one : options)
        av_dict_free(&one);
}

void Demuxer::start() {
    requireSizes();
    videoIndex_ = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    origin_ = format_->start_time == AV_NOPTS_VALUE ? 0 : static_cast<double>(format_->start_time) / AV_TIME_BASE;
    // AVI's reader steps over what it can't make sense of, but the index has an entry for each frame.
    if (videoIndex_ >= 0 && std::string_view(format_->iformat->name) == "avi")
        unreadIndexEntries_ = avformat_index_get_entries_count(&video());
}

void Demuxer::requireSizes() const {
    for (const AVStream* track : tracks())
        if (const AVCodecParameters& size = *track->codecpar;
            std::int64_t{size.width} * size.height > limits::videoPixels)
            throw Error("%1 is %2x%3 pixels, more than the limit of %4 megapixels.",
                        {name_, std::to_string(size.width), std::to_string(size.height),
                         std::to_string(limits::videoPixels / 1'000'000)});
}

AVStream& Demuxer::video() const {
    if (videoIndex_ < 0)
        throw Error("%1 has no video that Mien can decode.", {name_});
    return *format_->streams[videoIndex_];
}

double Demuxer::usualFrameSeconds() const {
    const AVRational rate = av_guess_frame_rate(format_.get(), &video(), nullptr);
    return rate.num > 0 ? 1 / av_q2d(rate) : 0.04;
}

bool Demuxer::read(AVPacket& packet) {
    av_packet_unref(&packet);
    const ffmpeg::Listener listener([this](void* context, int level, std::string_view text) {
        if (context == format_.get() && (level <= AV_LOG_ERROR || reportsLoss(text)))
            noteDamage();
    });
    const int status = av_read_frame(format_.get(), &packet);
    if (failure_)
        std::rethrow_exception(failure_);
    if (status < 0) {
        lastPacketWasCut_ = lastPacketWasCut_ || status != AVERROR_EOF;
        if (unreadIndexEntries_ > 0 || leftFragmentsUnread())
            noteDamage();
        return false;
    }
    lastPacketWasCut_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
    unreadIndexEntries_ -= packet.stream_index == videoIndex_ ? 1 : 0;
    furthestByte_ = std::max(furthestByte_, packet.pos + packet.size);
    retime(packet);
    return true;
}

/// An MP4 in fragments promises no length, and its reader takes a spoilt fragment's header for the end.
bool Demuxer::leftFragmentsUnread() const {
    const bool isInFragments = std::string_view(format_->iformat->name).starts_with("mov") && video().nb_frames == 0;
    if (!isInFragments || lastPacketWasCut_)
        return false;
    // An index of the fragments may follow them.
    std::int64_t indexBytes = 1024;
    for (const AVStream* track : tracks())
        indexBytes += std::int64_t{28} * avformat_index_get_entries_count(track);
    return avio_size(format_->pb) > furthestByte_ + indexBytes;
}

void Demuxer::retime(AVPacket& packet) {
    const AVStream& track = *format_->streams[packet.stream_index];
    const double unit = av_q2d(track.time_base);
    const bool isVideo = packet.stream_index == videoIndex_;
    // Some containers, such as WMV's, don't say how long a frame lasts.
    const double packetSeconds =
        packet.duration == 0 && isVideo ? usualFrameSeconds() : static_cast<double>(packet.duration) * unit;
    if (const std::int64_t stamp = std::max(packet.pts, packet.dts); stamp != AV_NOPTS_VALUE)
        readUpTo_ = std::max(readUpTo_, static_cast<double>(stamp) * unit + packetSeconds - std::min(origin_, 0.0));

    double shift = latestShift_;
    const bool isSteady = isVideo || track.codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    if (isSteady && packet.dts != AV_NOPTS_VALUE && (packet.flags & AV_PKT_FLAG_DISCARD) == 0) {
        const double now = static_cast<double>(packet.dts) * unit;
        TrackClock& clock = clocks_.try_emplace(track.index, TrackClock{latestShift_, now}).first->second;
        const double step = now - clock.last;
        if (step < -longestStepBackSeconds || (clockMayJump() && step > longestStepSeconds)) {
            // The first track to meet a jump sets the shift for all tracks, so that they stay in sync.
            const double seamless = clock.shift + clock.packetSeconds - step;
            if (clock.shift == latestShift_ || std::abs(seamless - latestShift_) > longestStepSeconds)
                latestShift_ = seamless;
            clock.shift = latestShift_;
        } else if (isVideo && clock.suspectPackets > 0 && step > 1.5 * clock.packetSeconds) {
            noteDamage(); // where whole files were joined, packets are marked too, but none is missing
        }
        clock.suspectPackets = lastPacketWasCut_ ? 3 : std::max(clock.suspectPackets - 1, 0);
        clock.last = now;
        clock.packetSeconds = packetSeconds;
        shift = clock.shift;
    }
    for (std::int64_t* stamp : {&packet.pts, &packet.dts})
        if (*stamp != AV_NOPTS_VALUE)
            *stamp = av_sat_add64(*stamp, std::llround((shift - origin_) / unit));
    const bool isKeyFrame = isVideo && (packet.flags & AV_PKT_FLAG_KEY) != 0 && packet.pts != AV_NOPTS_VALUE;
    if (isKeyFrame && packet.pos >= 0 && clockMayJump() && format_->pb && format_->pb->seekable != 0)
        keyFrames_.try_emplace(static_cast<double>(packet.pts) * unit, KeyFrame{packet.pos, shift});
}

void Demuxer::noteDamage() {
    const auto clock = clocks_.find(videoIndex_);
    if (!damagedAt_)
        damagedAt_ = clock == clocks_.end() ? 0 : std::max(clock->second.last + clock->second.shift - origin_, 0.0);
}

/// Goes to the last known key frame at or before `seconds`, or else to the start.
void Demuxer::goToKeyFrame(double seconds) {
    const auto later = keyFrames_.upper_bound(seconds);
    const bool isFirst = later == keyFrames_.begin() || std::prev(later) == keyFrames_.begin();
    const KeyFrame key = isFirst ? KeyFrame{0, 0} : std::prev(later)->second;
    av_seek_frame(format_.get(), -1, key.byte, AVSEEK_FLAG_BYTE);
    clocks_.clear();
    latestShift_ = key.shift;
}

void Demuxer::seek(double seconds) {
    // Timestamps that may jump are useless for seeking, so the packets up to the target are scanned once.
    if (clockMayJump()) {
        const auto isKnown = [&] { return !keyFrames_.empty() && keyFrames_.rbegin()->first >= seconds; };
        goToKeyFrame(seconds);
        const ffmpeg::Owned<AVPacket> packet(av_packet_alloc());
        while (!isKnown() && read(*packet)) {
        }
        return goToKeyFrame(seconds);
    }
    const auto stamp = static_cast<std::int64_t>((origin_ + seconds) / av_q2d(video().time_base));
    // Once the clock has jumped, only reading from the start tells where a time is.
    if (latestShift_ != 0 || av_seek_frame(format_.get(), videoIndex_, stamp, AVSEEK_FLAG_BACKWARD) < 0)
        if (av_seek_frame(format_.get(), -1, 0, AVSEEK_FLAG_BYTE) < 0)
            av_seek_frame(format_.get(), -1, format_->start_time, AVSEEK_FLAG_BACKWARD);
    clocks_.clear();
    latestShift_ = 0;
    unreadIndexEntries_ = 0;
}

bool Demuxer::endedEarly() const {
    constexpr std::int64_t framesOfAnAviThatWasPiped = 1 << 30;
    const bool promised = format_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
                          video().nb_frames < framesOfAnAviThatWasPiped;
    // How long the last frame lasts may be a guess.
    return lastPacketWasCut_ || (promised && readUpTo_ < duration() - std::clamp(duration() / 4, 0.1, 0.5));
}

} // namespace mien
