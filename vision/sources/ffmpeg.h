#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>
#include <string>

// Ownership for FFmpeg's objects.
namespace mien::ffmpeg {

struct Free {
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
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

inline std::string describe(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(status, text.data(), text.size());
    return text.data();
}

/// Opens a video file or a stream, and reads enough to know its tracks. Throws Error, naming it by `name`.
/// `interrupt` is asked now and then whether to give up.
Owned<AVFormatContext> openInput(const std::string& address, const std::string& name, bool isStream,
                                 AVIOInterruptCB interrupt = {});

} // namespace mien::ffmpeg
