#include "vision/media/video/muxer.h"

#include "vision/base/extension.h"

#include <map>
#include <utility>

namespace mien {
namespace {

ffmpeg::Owned<AVFormatContext> newContainer(const std::filesystem::path& file, const std::string& url) {
    if (!Muxer::containerFor(file))
        throw Error("%1 must end in .mp4, .mov, .mkv or .webm to hold a video.", {file});
    AVFormatContext* format = nullptr;
    if (avformat_alloc_output_context2(&format, nullptr, Muxer::containerFor(file), url.c_str()) < 0)
        throw Error("%1 can't be written: this system's FFmpeg lacks that kind of file.", {file});
    format->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; // FLAC in MP4
    return ffmpeg::Owned<AVFormatContext>(format);
}

} // namespace

const char* Muxer::containerFor(const std::filesystem::path& file) {
    static const std::map<std::string, const char*> containers{
        {".mp4", "mp4"}, {".m4v", "mp4"}, {".mov", "mov"}, {".mkv", "matroska"}, {".webm", "webm"}};
    const auto found = containers.find(file == standardOutput ? ".mkv" : extensionOf(file));
    return found == containers.end() ? nullptr : found->second;
}

Muxer::Muxer(const Destination& file, const std::vector<std::filesystem::path>& inputs) : target_(file.path) {
    format_ = newContainer(
        target_, target_ == standardOutput ? "pipe:1" : "file:" + file_.emplace(file, inputs).temporary().string());
    attempt([this] { return avio_open(&format_->pb, format_->url, AVIO_FLAG_WRITE); });
}

bool Muxer::canHold(const AVCodecParameters& codec) const {
    // MOV would take any of Windows's codecs, under tags that no player reads. It would take any data too, though
    // FFmpeg can describe only GoPro's.
    const bool isData = codec.codec_type == AVMEDIA_TYPE_DATA;
    if (isData ? codec.codec_tag != MKTAG('g', 'p', 'm', 'd')
               : avformat_query_codec(format_->oformat, codec.codec_id, FF_COMPLIANCE_EXPERIMENTAL) == 0)
        return false;
    const ffmpeg::Owned<AVFormatContext> trial = newContainer(target(), "");
    AVStream* track = avformat_new_stream(trial.get(), nullptr);
    if (codec.codec_id == AV_CODEC_ID_NONE || avcodec_parameters_copy(track->codecpar, &codec) < 0 ||
        avio_open_dyn_buf(&trial->pb) < 0)
        return false;
    track->codecpar->codec_tag = isData ? codec.codec_tag : 0;
    const bool holds = avformat_write_header(trial.get(), nullptr) >= 0;
    std::uint8_t* written = nullptr;
    avio_close_dyn_buf(std::exchange(trial->pb, nullptr), &written);
    av_free(written);
    return holds;
}

void Muxer::copyChapters(const AVFormatContext& original, double origin) {
    for (const AVChapter* from : std::span(original.chapters, original.nb_chapters)) {
        const std::int64_t shift = std::llround(origin / av_q2d(from->time_base));
        const std::int64_t start = std::max<std::int64_t>(av_sat_sub64(from->start, shift), 0);
        const std::int64_t end = av_sat_sub64(from->end, shift);
        if (end < start)
            continue;
        auto* chapter = static_cast<AVChapter*>(av_mallocz(sizeof(AVChapter)));
        *chapter = {format_->nb_chapters + 1, from->time_base, start, end, nullptr};
        if (const AVDictionaryEntry* title = av_dict_get(from->metadata, "title", nullptr, 0))
            av_dict_set(&chapter->metadata, "title", title->value, 0);
        av_dynarray_add(&format_->chapters, reinterpret_cast<int*>(&format_->nb_chapters), chapter);
    }
}

void Muxer::startWhole() {
    attempt([this] { return avformat_write_header(format_.get(), ffmpeg::Options{{"movflags", "+faststart"}}.get()); });
}

void Muxer::startGrowing() {
    ffmpeg::Options options{{"movflags", "+empty_moov+default_base_moof"},
                            {"frag_duration", "1000000"},
                            {"cluster_time_limit", "1000"},
                            {"flush_packets", "1"}};
    attempt([&] { return avformat_write_header(format_.get(), options.get()); });
    if (file_)
        file_->commit();
    isGrowing_ = true;
}

void Muxer::send(AVPacket& packet, AVRational unit, const AVStream& track) {
    av_packet_rescale_ts(&packet, unit, track.time_base);
    packet.stream_index = track.index;
    attempt([&] { return av_interleaved_write_frame(format_.get(), &packet); });
}

void Muxer::finish() {
    attempt([this] { return av_write_trailer(format_.get()); });
    attempt([this] { return avio_closep(&format_->pb); });
    if (file_)
        file_->commit();
}

int Muxer::attempt(const std::function<int()>& step) const {
    std::string logged;
    const ffmpeg::Listener listener([&](void* /*context*/, int level, std::string_view text) {
        if (level <= AV_LOG_ERROR && logged.empty())
            logged = text.substr(0, text.find_last_not_of(". \n") + 1);
    });
    const int status = step();
    if (status >= 0 || status == AVERROR(EAGAIN) || status == AVERROR_EOF)
        return status;
    // These numbers say nothing of the cause.
    const bool isVague = status == AVERROR_EXTERNAL || status == AVERROR(EINVAL) || status == AVERROR_INVALIDDATA;
    fail(isVague && !logged.empty() ? logged : ffmpeg::describe(status));
}

void Muxer::fail(const std::string& cause) const {
    if (!file_)
        throw Error("The output can't be written: %1.", {cause});
    if (isGrowing_)
        throw Error("The recording %1 had to stop: %2. What came before is kept.", {target(), cause});
    file_->fail(cause);
}

} // namespace mien
