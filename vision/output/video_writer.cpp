#include "vision/output/video_writer.h"

#include "vision/error.h"
#include "vision/extension.h"
#include "vision/output/private_file.h"
#include "vision/output/program.h"
#include "vision/sources/ffmpeg.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <map>
#include <optional>

namespace mien {
namespace {

namespace fs = std::filesystem;
using ffmpeg::Owned;

/// Divisible by all the usual frame rates, and within the 16 bits of the fallback MPEG-4 encoder.
constexpr AVRational timeBase{1, 60000};

const char* containerFor(const fs::path& file) {
    static const std::map<std::string, const char*> containers{
        {".mp4", "mp4"}, {".m4v", "mp4"}, {".mov", "mov"}, {".mkv", "matroska"}, {".webm", "webm"}};
    const auto found = containers.find(extensionOf(file));
    if (found == containers.end())
        throw Error("%1 must end in .mp4, .mov, .mkv or .webm to hold a video.", {file});
    return found->second;
}

const AVCodec* encoderFor(const AVOutputFormat* container) {
    for (const char* name : {"libx264", "libopenh264", "libvpx-vp9", "libvpx", "mpeg4"}) {
        const AVCodec* codec = avcodec_find_encoder_by_name(name);
        if (codec && avformat_query_codec(container, codec->id, FF_COMPLIANCE_NORMAL) == 1)
            return codec;
    }
    return nullptr;
}

} // namespace

class VideoWriter::Encoder {
public:
    Encoder(const fs::path& file, const fs::path& soundFrom, Effort effort)
        : file_(file, {soundFrom}), effort_(effort) {
        av_log_set_level(AV_LOG_QUIET);
        AVFormatContext* format = nullptr;
        const std::string url = "file:" + file_.temporary().string();
        check(avformat_alloc_output_context2(&format, nullptr, containerFor(file), url.c_str()));
        format_.reset(format);
        check(avio_open(&format_->pb, url.c_str(), AVIO_FLAG_WRITE));
        track_ = avformat_new_stream(format, nullptr);
        if (!soundFrom.empty())
            addSoundTracks(soundFrom);
    }

    bool dropsSound() const { return dropsSound_; }

    void write(const cv::Mat& pixels, double seconds) {
        if (!codec_)
            start(pixels.size());
        cv::Mat even;
        cv::copyMakeBorder(pixels, even, 0, pixels.rows % 2, 0, pixels.cols % 2,
                           cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
        if (even.cols != codec_->width || even.rows != codec_->height)
            cv::resize(even, even, {codec_->width, codec_->height});
        check(av_frame_make_writable(frame_.get()));
        const std::array<const std::uint8_t*, 4> planes{even.data};
        const std::array<int, 4> strides{static_cast<int>(even.step)};
        sws_scale(scaler_.get(), planes.data(), strides.data(), 0, even.rows, frame_->data, frame_->linesize);

        // Matroska counts milliseconds, and refuses two frames in one.
        const std::int64_t stamp = std::max<std::int64_t>(std::llround(seconds * timeBase.den), earliestStamp_);
        if (earliestStamp_ > 0)
            lastGap_ = stamp - frame_->pts;
        earliestStamp_ = stamp + timeBase.den / 1000;
        frame_->pts = stamp;
        encode(frame_.get());
        copySoundUntil(seconds);
    }

    void finish() {
        if (!codec_)
            file_.fail("there was no frame to write");
        encode(nullptr);
        copySoundUntil(INFINITY);
        check(av_write_trailer(format_.get()));
        check(avio_closep(&format_->pb));
        file_.commit();
    }

private:
    struct SoundTrack {
        AVStream* output = nullptr;
        std::int64_t offset = 0; ///< from the input's time stamps to ours
        std::optional<std::int64_t> last = {};
    };

    void check(int status) const {
        if (status < 0)
            file_.fail(ffmpeg::describe(status));
    }

    bool canCopy(const AVStream* track) const {
        return avformat_query_codec(format_->oformat, track->codecpar->codec_id, FF_COMPLIANCE_NORMAL) == 1;
    }

    std::vector<AVStream*> openSound(const fs::path& from) {
        sound_ = ffmpeg::openInput(from, from, false);
        std::vector<AVStream*> tracks(sound_->streams, sound_->streams + sound_->nb_streams);
        std::erase_if(tracks, [](const AVStream* track) { return track->codecpar->codec_type != AVMEDIA_TYPE_AUDIO; });
        return tracks;
    }

    void addSoundTracks(const fs::path& from) {
        std::vector<AVStream*> tracks = openSound(from);
        if (!std::ranges::all_of(tracks, [this](const AVStream* track) { return canCopy(track); })) {
            const PendingFile converted(file_.target()); // it can still be read once it is unlinked
            const bool isWebm = extensionOf(file_.target()) == ".webm";
            if (runProgram({"ffmpeg", "-nostdin", "-v", "quiet", "-y", "-i", "file:" + from.string(), "-map", "0:a",
                            "-af", "aresample=async=1:first_pts=0", "-c:a", isWebm ? "libopus" : "aac", "-f",
                            isWebm ? "webm" : "mp4", "file:" + converted.temporary().string()}))
                tracks = openSound(converted.temporary());
        }
        dropsSound_ = std::erase_if(tracks, [this](const AVStream* track) { return !canCopy(track); }) > 0;
        for (const AVStream* input : tracks) {
            AVStream* output = avformat_new_stream(format_.get(), nullptr);
            check(avcodec_parameters_copy(output->codecpar, input->codecpar));
            output->codecpar->codec_tag = 0;
            output->time_base = input->time_base;
            const std::int64_t start = sound_->start_time == AV_NOPTS_VALUE ? 0 : sound_->start_time;
            soundTracks_[input->index] = {output, -av_rescale_q(start, {1, AV_TIME_BASE}, input->time_base)};
        }
    }

    void start(cv::Size size) {
        const AVCodec* codec = encoderFor(format_->oformat);
        if (!codec)
            file_.fail("this system has no encoder for that kind of file");
        codec_.reset(avcodec_alloc_context3(codec));
        frame_->width = codec_->width = size.width + size.width % 2;
        frame_->height = codec_->height = size.height + size.height % 2;
        frame_->format = codec_->pix_fmt = AV_PIX_FMT_YUV420P;
        codec_->time_base = track_->time_base = timeBase;
        codec_->framerate = {30, 1};              // only a hint for the rate control and the level
        codec_->colorspace = AVCOL_SPC_SMPTE170M; // swscale's default
        codec_->color_range = AVCOL_RANGE_MPEG;
        codec_->max_b_frames = 0;
        codec_->bit_rate = std::string_view(codec->name) == "libx264" ? 0 : std::int64_t{6} * size.area();
        codec_->thread_count = effort_ == Effort::RealTime ? 1 : 0;
        codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

        // Each encoder, and the container, takes the options that it knows.
        AVDictionary* options = nullptr;
        av_dict_set(&options, "preset", effort_ == Effort::RealTime ? "superfast" : "veryfast", 0);
        av_dict_set(&options, "crf", "20", 0);
        av_dict_set(&options, "deadline", "realtime", 0);
        av_dict_set(&options, "cpu-used", "7", 0);
        av_dict_set(&options, "movflags", "+faststart", 0);
        int status = avcodec_open2(codec_.get(), codec, &options);
        if (status >= 0)
            status = avcodec_parameters_from_context(track_->codecpar, codec_.get());
        format_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; // FLAC in MP4
        if (status >= 0)
            status = avformat_write_header(format_.get(), &options);
        av_dict_free(&options);
        check(status);
        check(av_frame_get_buffer(frame_.get(), 0));
        scaler_.reset(sws_getContext(codec_->width, codec_->height, AV_PIX_FMT_BGR24, codec_->width, codec_->height,
                                     AV_PIX_FMT_YUV420P, SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
    }

    void encode(const AVFrame* frame) {
        check(avcodec_send_frame(codec_.get(), frame));
        while (true) {
            const int status = avcodec_receive_packet(codec_.get(), packet_.get());
            if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
                return;
            check(status);
            packet_->duration = lastGap_; // it matters only for the last frame
            send(timeBase, *track_);
        }
    }

    void copySoundUntil(double seconds) {
        while (!soundTracks_.empty() && soundSeconds_ < seconds && av_read_frame(sound_.get(), packet_.get()) >= 0) {
            const auto output = soundTracks_.find(packet_->stream_index);
            if (output == soundTracks_.end() || packet_->pts == AV_NOPTS_VALUE) {
                av_packet_unref(packet_.get());
                continue;
            }
            const AVRational unit = sound_->streams[packet_->stream_index]->time_base;
            SoundTrack& track = output->second;
            // Recordings that were joined end to end start their clock again.
            if (track.last && packet_->pts + track.offset <= *track.last)
                track.offset = *track.last + std::max<std::int64_t>(packet_->duration, 1) - packet_->pts;
            track.last = packet_->dts = packet_->pts += track.offset;
            soundSeconds_ = static_cast<double>(packet_->pts) * av_q2d(unit);
            send(unit, *track.output);
        }
    }

    void send(AVRational unit, const AVStream& track) {
        av_packet_rescale_ts(packet_.get(), unit, track.time_base);
        packet_->stream_index = track.index;
        check(av_interleaved_write_frame(format_.get(), packet_.get()));
    }

    PendingFile file_;
    Effort effort_;
    Owned<AVFormatContext> format_;
    AVStream* track_ = nullptr;
    Owned<AVCodecContext> codec_;
    Owned<SwsContext> scaler_;
    Owned<AVFrame> frame_{av_frame_alloc()};
    Owned<AVPacket> packet_{av_packet_alloc()};
    std::int64_t earliestStamp_ = 0;
    std::int64_t lastGap_ = timeBase.den / 30;
    Owned<AVFormatContext> sound_;
    std::map<int, SoundTrack> soundTracks_;
    double soundSeconds_ = -1;
    bool dropsSound_ = false;
};

VideoWriter::VideoWriter(const fs::path& file, const fs::path& soundFrom, Effort effort)
    : encoder_(std::make_unique<Encoder>(file, soundFrom, effort)) {}

VideoWriter::~VideoWriter() = default;

bool VideoWriter::dropsSound() const {
    return encoder_->dropsSound();
}

void VideoWriter::write(const cv::Mat& pixels, double seconds) {
    encoder_->write(pixels, seconds);
}

void VideoWriter::finish() {
    encoder_->finish();
}

} // namespace mien
