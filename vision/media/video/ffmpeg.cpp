#include "vision/media/video/ffmpeg.h"

#include "vision/base/log.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

namespace mien::ffmpeg {
namespace {

thread_local const Listener* innermostListener = nullptr;

void logMessage(void* context, int level, const char* format, va_list arguments) {
    if (level == AV_LOG_DEBUG) // too frequent to format
        Listener::dispatch(context, level, format);
    if (level > AV_LOG_INFO)
        return;
    std::array<char, 1024> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    Listener::dispatch(context, level, text.data());
    // Levels below a warning print the files' tags and the streams' requests.
    const AVClass* kind = context ? *static_cast<const AVClass**>(context) : nullptr;
    if (level <= AV_LOG_WARNING)
        logLibraryMessage("FFmpeg", (kind ? std::string(kind->item_name(context)) + ": " : "") + text.data());
}

} // namespace

Options::Options(std::initializer_list<std::pair<const char*, std::string>> entries) {
    for (const auto& [key, value] : entries)
        set(key, value);
}

std::string describe(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(status, text.data(), text.size());
    return text.data();
}

std::string codecNameOf(const AVStream& track) {
    std::array<char, AV_FOURCC_MAX_STRING_SIZE> tag{};
    const AVCodecDescriptor* known = avcodec_descriptor_get(track.codecpar->codec_id);
    return known ? known->name : av_fourcc_make_string(tag.data(), track.codecpar->codec_tag);
}

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
std::span<const std::uint8_t> sideDataOf(const AVStream& track, AVPacketSideDataType type) {
    const AVPacketSideData* entry =
        av_packet_side_data_get(track.codecpar->coded_side_data, track.codecpar->nb_coded_side_data, type);
    return entry ? std::span<const std::uint8_t>(entry->data, entry->size) : std::span<const std::uint8_t>();
}

void addSideData(AVStream& track, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
    AVCodecParameters& codec = *track.codecpar;
    std::ranges::copy(
        bytes, av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data, type, bytes.size(), 0)->data);
}
#else
std::span<const std::uint8_t> sideDataOf(const AVStream& track, AVPacketSideDataType type) {
    std::size_t size = 0;
    const std::uint8_t* bytes = av_stream_get_side_data(&track, type, &size);
    return {bytes, size};
}

void addSideData(AVStream& track, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
    std::ranges::copy(bytes, av_stream_new_side_data(&track, type, bytes.size()));
}
#endif

Owned<AVCodecContext> openDecoder(const AVStream& track, const AVCodec* codec, Options options) {
    codec = codec ? codec : avcodec_find_decoder(track.codecpar->codec_id);
    if (!codec)
        return nullptr;
    Owned<AVCodecContext> decoder(avcodec_alloc_context3(codec));
    avcodec_parameters_to_context(decoder.get(), track.codecpar);
    decoder->pkt_timebase = track.time_base;
    return avcodec_open2(decoder.get(), codec, options.get()) < 0 ? nullptr : std::move(decoder);
}

void captureMessages() {
    static std::once_flag captured;
    std::call_once(captured, av_log_set_callback, logMessage);
}

Listener::Listener(Callback callback) : callback_(std::move(callback)), outer_(std::exchange(innermostListener, this)) {
    captureMessages();
}

Listener::~Listener() {
    innermostListener = outer_;
}

void Listener::dispatch(void* context, int level, std::string_view text) {
    for (const Listener* listener = innermostListener; listener; listener = listener->outer_)
        listener->callback_(context, level, text);
}

Input::Input(Read read, std::exception_ptr& failure, std::int64_t size)
    : read_(std::move(read)), failure_(failure), size_(size) {
    const auto readInto = [](void* input, std::uint8_t* bytes, int count) -> int {
        Input& self = *static_cast<Input*>(input);
        try {
            count = static_cast<int>(self.read_(self.offset_, std::span(reinterpret_cast<char*>(bytes), count)));
            self.offset_ += count;
            return count > 0 ? count : AVERROR_EOF;
        } catch (const std::exception&) {
            self.failure_ = std::current_exception();
            return AVERROR(EIO);
        }
    };
    const auto seekIn = [](void* input, std::int64_t offset, int whence) -> std::int64_t {
        Input& self = *static_cast<Input*>(input);
        if (whence == AVSEEK_SIZE)
            return self.size_;
        return whence == SEEK_SET ? self.offset_ = offset : AVERROR(EINVAL);
    };
    constexpr int bufferBytes = 1 << 15;
    context_ = avio_alloc_context(static_cast<unsigned char*>(av_malloc(bufferBytes)), bufferBytes, 0, this, readInto,
                                  nullptr, size < 0 ? nullptr : +seekIn);
}

Input::~Input() {
    av_freep(&context_->buffer);
    avio_context_free(&context_);
}

} // namespace mien::ffmpeg
