#include "vision/sources/ffmpeg.h"

#include "vision/error.h"
#include "vision/limits.h"

#include <vector>

namespace mien::ffmpeg {
namespace {

/// Plain containers only: FFmpeg would also play a text file, or follow a playlist to other files and hosts.
constexpr const char* fileFormats =
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,gif,h264,hevc,m4v,mjpeg,mxf,dv,ivf,yuv4mpegpipe";

AVDictionary* optionsFor(bool isStream) {
    AVDictionary* options = nullptr;
    if (isStream) {
        av_dict_set(&options, "protocol_whitelist", "rtsp,rtsps,rtp,http,https,tcp,tls,udp,crypto", 0);
        av_dict_set(&options, "rtsp_flags", "prefer_tcp", 0);
        av_dict_set(&options, "analyzeduration", "500000", 0);
        av_dict_set(&options, "fpsprobesize", "0", 0);
    } else {
        av_dict_set(&options, "protocol_whitelist", "file", 0);
        av_dict_set(&options, "format_whitelist", fileFormats, 0);
    }
    return options;
}

[[noreturn]] void fail(const std::string& name, bool isStream, int status, AVIOInterruptCB interrupt) {
    if (!isStream)
        throw Error("%1 is not a photo or video that Mien can read, or it is damaged.", {name});
    if (interrupt.callback(interrupt.opaque) != 0)
        throw Error("%1 doesn't answer.", {name});
    if (status == AVERROR_HTTP_UNAUTHORIZED || status == AVERROR_HTTP_FORBIDDEN)
        throw Error("%1 wants a user name and password, or refused these. Give them as in rtsp://user:password@host.",
                    {name});
    throw Error("%1 can't be opened: %2.", {name, describe(status)});
}

void requireSizes(const AVFormatContext& format, const std::string& name) {
    for (unsigned index = 0; index < format.nb_streams; ++index) {
        const AVCodecParameters& track = *format.streams[index]->codecpar;
        if (std::int64_t{track.width} * track.height > limits::videoPixels)
            throw Error("%1 is %2x%3 pixels, more than the limit of %4 megapixels.",
                        {name, std::to_string(track.width), std::to_string(track.height),
                         std::to_string(limits::videoPixels / 1'000'000)});
    }
}

} // namespace

Owned<AVFormatContext> openInput(const std::string& address, const std::string& name, bool isStream,
                                 AVIOInterruptCB interrupt) {
    // Unless they are captured, its messages would be printed with their URLs, passwords and all.
    av_log_set_level(AV_LOG_QUIET);
    AVFormatContext* opened = avformat_alloc_context();
    opened->interrupt_callback = interrupt;
    AVDictionary* options = optionsFor(isStream);
    int status = avformat_open_input(&opened, (isStream ? address : "file:" + address).c_str(), nullptr, &options);
    av_dict_free(&options);
    if (status < 0)
        fail(name, isStream, status, interrupt);

    Owned<AVFormatContext> format(opened);
    requireSizes(*format, name);
    // Probing decodes a frame, whose size may not be the one that the container states.
    std::vector<AVDictionary*> trackOptions(format->nb_streams);
    for (AVDictionary*& one : trackOptions)
        av_dict_set_int(&one, "max_pixels", limits::videoPixels, 0);
    status = avformat_find_stream_info(format.get(), trackOptions.empty() ? nullptr : trackOptions.data());
    for (AVDictionary*& one : trackOptions)
        av_dict_free(&one);
    if (status < 0)
        fail(name, isStream, status, interrupt);
    requireSizes(*format, name);
    return format;
}

} // namespace mien::ffmpeg
