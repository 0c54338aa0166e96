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

/// Whoever is given these takes the ones that it knows.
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

/// Its tag, if FFmpeg doesn't know the codec.
std::string codecNameOf(const AVStream& track);

/// Null if there is no decoder for the track, or it won't start.
Owned<AVCodecContext> openDecoder(const AVStream& track, const AVCodec* codec = nullptr, Options options = {});

/// Sends FFmpeg's messages to Mien's log. Left alone, it prints them with their URLs, passwords and all.
void captureMessages();

/// Hears this thread's messages for as long as it lives. Some things FFmpeg tells in no other way.
class Listener {
public:
    using Hear = std::function<void(void* speaker, int level, std::string_view text)>;

    explicit Listener(Hear hear);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    static void tell(void* speaker, int level, std::string_view text);

private:
    Hear hear_;
    const Listener* outer_;
};

/// Bytes that FFmpeg doesn't fetch by itself.
class Input {
public:
    /// `read` returns how many bytes it put there from that offset, or 0 at the end. What it throws is put in
    /// `failure`. With a `size`, the offsets come in any order.
    using Read = std::function<std::size_t(std::int64_t offset, std::span<char> bytes)>;

    Input(Read read, std::exception_ptr& failure, std::int64_t size = -1);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input();

    AVIOContext* get() const { return context_; }

private:
    static int readInto(void* input, std::uint8_t* bytes, int count);
    static std::int64_t seekIn(void* input, std::int64_t offset, int whence);

    Read read_;
    std::exception_ptr& failure_;
    std::int64_t size_;
    std::int64_t offset_ = 0;
    AVIOContext* context_;
};

} // namespace mien::ffmpeg
