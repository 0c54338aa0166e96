#include "vision/media/video/video_writer.h"

#include "vision/media/input_file.h"
#include "vision/media/video/projection.h"
#include "vision/media/video/side_tracks.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace mien {
namespace {

namespace fs = std::filesystem;
using ffmpeg::Owned;

/// Divisible by all the usual frame rates, and within the 16 bits of the fallback MPEG-4 encoder.
constexpr AVRational timeBase{1, 60000};

const AVCodec& encoderFor(const Muxer& muxer) {
    for (const char* name : {"libx264", "libopenh264", "libvpx-vp9", "libvpx", "mpeg4"}) {
        const AVCodec* codec = avcodec_find_encoder_by_name(name);
        if (codec && avformat_query_codec(&muxer.container(), codec->id, FF_COMPLIANCE_NORMAL) == 1)
            return *codec;
    }
    muxer.fail("this system has no encoder for that kind of file");
}

/// Players guess an untagged video's colours from its size, so a copy must stay untagged to look the same.
bool hasUntaggedColours(const AVCodecParameters& video) {
    const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(video.format));
    return video.color_space == AVCOL_SPC_UNSPECIFIED && video.color_primaries == AVCOL_PRI_UNSPECIFIED && layout &&
           (layout->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0;
}

} // namespace

cv::Mat fittedInto(cv::Size size, const cv::Mat& pixels) {
    cv::Mat even;
    cv::copyMakeBorder(pixels, even, 0, pixels.rows % 2, 0, pixels.cols % 2,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    if (even.size() == size)
        return even;
    const double scale = std::min(1.0 * size.width / even.cols, 1.0 * size.height / even.rows);
    const cv::Size inner(std::max(cvRound(even.cols * scale), 1), std::max(cvRound(even.rows * scale), 1));
    cv::Mat fitted = cv::Mat::zeros(size, CV_8UC3);
    cv::resize(even, fitted({cv::Point(size - inner) / 2, inner}), inner, 0, 0,
               scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
    return fitted;
}

class VideoWriter::Encoder {
public:
    Encoder(const Destination& file, const std::string& original, Purpose purpose, Subtitles subtitles)
        : muxer_(file, {original.empty() ? fs::path() : wholeFileOf(original)}), kind_(encoderFor(muxer_)),
          track_(muxer_.addTrack()), isRecording_(purpose == Purpose::Recording) {
        if (original.empty())
            return;
        const AVCodecParameters& video = *original_.emplace(original).video().codecpar;
        requireSize({video.width, video.height});
        tagsColours_ = !hasUntaggedColours(video);
        sideTracks_.emplace(*original_, muxer_, subtitles);
        muxer_.copyChapters(original_->format(), original_->origin());
    }

    /// A recording that an exception elsewhere ends is still closed properly.
    ~Encoder() {
        try {
            if (isRecording_ && isOpen_)
                finish();
        } catch (const std::exception&) {
            // A recording also plays without its trailer.
        }
    }

    void write(const cv::Mat& pixels, double seconds) {
        if (!codec_)
            start(pixels.size());
        const cv::Mat fitted = fittedInto({codec_->width, codec_->height}, pixels);
        muxer_.attempt([this] { return av_frame_make_writable(frame_.get()); });
        const std::array<const std::uint8_t*, 4> planes{fitted.data};
        const std::array<int, 4> strides{static_cast<int>(fitted.step)};
        sws_scale(scaler_.get(), planes.data(), strides.data(), 0, fitted.rows, frame_->data, frame_->linesize);

        // Matroska counts milliseconds, and refuses two frames in one.
        const std::int64_t stamp = std::max<std::int64_t>(std::llround(seconds * timeBase.den), earliestStamp_);
        if (earliestStamp_ > 0)
            lastGap_ = stamp - frame_->pts;
        earliestStamp_ = stamp + timeBase.den / 1000;
        frame_->pts = stamp;
        encode(frame_.get());
        if (sideTracks_)
            sideTracks_->copyUntil(seconds);
    }

    std::vector<Error> finish() {
        if (!std::exchange(isOpen_, false))
            muxer_.fail("there was no frame to write");
        encode(nullptr);
        std::vector<Error> warnings = sideTracks_ ? sideTracks_->finish() : std::vector<Error>();
        if (lostProjection_)
            warnings.push_back(*lostProjection_);
        muxer_.finish();
        return warnings;
    }

private:
    void requireSize(cv::Size size) const {
        constexpr int longestSide = 16'384;
        if (std::max(size.width, size.height) > longestSide)
            throw Error("%1 can't be written: a video holds at most %2 pixels a side.",
                        {muxer_.target(), std::to_string(longestSide)});
    }

    void start(cv::Size size) {
        requireSize(size);
        Owned<AVCodecContext> codec(avcodec_alloc_context3(&kind_));
        frame_->width = codec->width = size.width + size.width % 2;
        frame_->height = codec->height = size.height + size.height % 2;
        frame_->format = codec->pix_fmt = AV_PIX_FMT_YUV420P;
        codec->time_base = track_.time_base = timeBase;
        codec->framerate = {30, 1}; // only a hint for the rate control and the level
        codec->color_range = AVCOL_RANGE_MPEG;
        if (tagsColours_) {
            codec->colorspace = AVCOL_SPC_BT709;
            codec->color_primaries = AVCOL_PRI_BT709;
            codec->color_trc = AVCOL_TRC_BT709;
        }
        codec->max_b_frames = 0;
        const bool isX264 = std::string_view(kind_.name) == "libx264";
        codec->bit_rate = isX264 ? 0 : std::max<std::int64_t>(std::int64_t{6} * size.area(), 100'000);
        codec->thread_count = isRecording_ ? 1 : 0;
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

        ffmpeg::Options options{{"preset", isRecording_ ? "superfast" : "veryfast"},
                                {"crf", "20"},
                                {"deadline", "realtime"},
                                {"cpu-used", "7"}};
        if (isRecording_) { // no frame waits in the encoder
            options.set("g", "60");
            options.set(isX264 ? "tune" : "lag-in-frames", isX264 ? "zerolatency" : "0");
        }
        muxer_.attempt([&] { return avcodec_open2(codec.get(), &kind_, options.get()); });
        muxer_.attempt([&] { return avcodec_parameters_from_context(track_.codecpar, codec.get()); });
        if (original_)
            lostProjection_ = copyProjection(original_->video(), track_, muxer_);
        muxer_.attempt([this] { return av_frame_get_buffer(frame_.get(), 0); });
        scaler_.reset(sws_getContext(codec->width, codec->height, AV_PIX_FMT_BGR24, codec->width, codec->height,
                                     AV_PIX_FMT_YUV420P, SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
        const int* coefficients = sws_getCoefficients(codec->colorspace);
        sws_setColorspaceDetails(scaler_.get(), coefficients, 1, coefficients, 0, 0, 1 << 16, 1 << 16);
        isRecording_ ? muxer_.startGrowing() : muxer_.startWhole();
        codec_ = std::move(codec);
        isOpen_ = true;
    }

    void encode(const AVFrame* frame) {
        muxer_.attempt([&] { return avcodec_send_frame(codec_.get(), frame); });
        while (muxer_.attempt([this] { return avcodec_receive_packet(codec_.get(), packet_.get()); }) >= 0) {
            packet_->duration = lastGap_; // it matters only for the last frame
            muxer_.send(*packet_, timeBase, track_);
        }
    }

    Muxer muxer_;
    const AVCodec& kind_;
    AVStream& track_;
    bool isRecording_;
    bool tagsColours_ = true;
    bool isOpen_ = false;
    std::optional<Demuxer> original_;
    std::optional<SideTracks> sideTracks_;
    std::optional<Error> lostProjection_;
    Owned<AVCodecContext> codec_;
    Owned<SwsContext> scaler_;
    Owned<AVFrame> frame_{av_frame_alloc()};
    Owned<AVPacket> packet_{av_packet_alloc()};
    std::int64_t earliestStamp_ = 0;
    std::int64_t lastGap_ = timeBase.den / 30;
};

VideoWriter::VideoWriter(const Destination& file, const std::string& original, Purpose purpose, Subtitles subtitles)
    : encoder_(std::make_unique<Encoder>(file, original, purpose, subtitles)) {}

VideoWriter::~VideoWriter() = default;

bool VideoWriter::canWrite(const fs::path& file) {
    return Muxer::containerFor(file) != nullptr;
}

void VideoWriter::write(const cv::Mat& pixels, double seconds) {
    encoder_->write(pixels, seconds);
}

std::vector<Error> VideoWriter::finish() {
    return encoder_->finish();
}

} // namespace mien
