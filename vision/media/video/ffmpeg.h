#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <functional>
#include <memory>
#include <span>
#include <string>

// FFmpeg's objects, options, messages and input, in C++.
namespace mien::ffmpeg {

struct Free {
    void operator()(AVAudioFifo* queue) const { av_audio_fifo_free(queue); }
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVCodecParserContext* parser) const { av_parser_close(parser); }
    void operator()(AVFilterGraph* graph) const { avfilter_graph_free(&graph); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(SwrContext* resampler) const { swr_free(&resampler); }
    void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
    void operator()(AVFormatContext* format) const {
        if (format->iformat) {
            avformat_close_input(&format);
        } else {
            avio_closep(&format->pb);
            avformat_free_context(format);
        }
    }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Free>;

/// An AVDictionary of options. An FFmpeg call removes the entries that it recognises.
class Options {
public:
    Options(std::initializer_list<std::pair<const char*, std::string>> entries = {});
    Options(const Options&) = delete;
    Options& operator=(const Options&) = delete;
    ~Options() { av_dict_free(&entries_); }

    void set(const char* key, const std::string& value) { av_dict_set(&entries_, key, value.c_str(), 0); }
    AVDictionary** get() { return &entries_; }

private:
    AVDictionary* entries_ = nullptr;
};

std::string describe(int status);

/// The codec's name, or its FourCC if FFmpeg doesn't know the codec.
std::string codecNameOf(const AVStream& track);

/// Empty if the track has none of that type.
std::span<const std::uint8_t> sideDataOf(const AVStream& track, AVPacketSideDataType type);
void addSideData(AVStream& track, AVPacketSideDataType type, std::span<const std::uint8_t> bytes);

/// Null if there is no decoder for the track, or it won't start.
Owned<AVCodecContext> openDecoder(const AVStream& track, const AVCodec* codec = nullptr, Options options = {});

/// Sends FFmpeg's messages to Mien's log. By default FFmpeg prints them, including URLs with passwords.
void captureMessages();

/// Receives FFmpeg's log messages on this thread for as long as it lives. FFmpeg reports some events only there.
class Listener {
public:
    using Callback = std::function<void(void* context, int level, std::string_view text)>;

    explicit Listener(Callback callback);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    static void dispatch(void* context, int level, std::string_view text);

private:
    Callback callback_;
    const Listener* outer_;
};

/// A custom AVIOContext, for bytes that FFmpeg doesn't fetch itself.
class Input {
public:
    /// `read` fills `bytes` from `offset` and returns the count, or 0 at the end. An exception from `read` is stored in
    /// `failure`. With a `size`, the input is seekable, so offsets may come in any order.
    using Read = std::function<std::size_t(std::int64_t offset, std::span<char> bytes)>;

    Input(Read read, std::exception_ptr& failure, std::int64_t size = -1);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input();

    AVIOContext* get() const { return context_; }

private:
    Read read_;
    std::exception_ptr& failure_;
    std::int64_t size_;
    std::int64_t offset_ = 0;
    AVIOContext* context_;
};

} // namespace mien::ffmpeg
