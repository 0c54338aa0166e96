#include "vision/media/video/deinterlacer.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace mien {
namespace {

bool isInterlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
    return frame.interlaced_frame != 0;
#endif
}

std::string filterLayoutOf(const AVFrame& frame) {
    return "video_size=" + std::to_string(frame.width) + 'x' + std::to_string(frame.height) +
           ":pix_fmt=" + std::to_string(frame.format) + ":time_base=1/1";
}

} // namespace

void Deinterlacer::push(ffmpeg::Owned<AVFrame> frame) {
    if (graph_ && layout_ != filterLayoutOf(*frame))
        flush();
    if (!graph_ && isInterlaced(*frame))
        start(*frame);
    if (graph_ && av_buffersrc_write_frame(input_, frame.get()) >= 0)
        collect();
    else
        ready_.push_back(std::move(frame));
}

void Deinterlacer::flush() {
    if (graph_ && av_buffersrc_write_frame(input_, nullptr) >= 0)
        collect();
    graph_.reset();
}

ffmpeg::Owned<AVFrame> Deinterlacer::pull() {
    if (ready_.empty())
        return nullptr;
    ffmpeg::Owned<AVFrame> frame = std::move(ready_.front());
    ready_.pop_front();
    return frame;
}

void Deinterlacer::start(const AVFrame& frame) {
    layout_ = filterLayoutOf(frame);
    graph_.reset(avfilter_graph_alloc());
    graph_->nb_threads = 1;
    AVFilterContext* filter = nullptr;
    const auto add = [this](AVFilterContext*& made, const char* name, const char* options) {
        return avfilter_graph_create_filter(&made, avfilter_get_by_name(name), name, options, nullptr, graph_.get()) >=
               0;
    };
    const bool works = add(input_, "buffer", layout_.c_str()) &&
                       add(filter, "bwdif", "mode=send_frame:deint=interlaced") &&
                       add(output_, "buffersink", nullptr) && avfilter_link(input_, 0, filter, 0) >= 0 &&
                       avfilter_link(filter, 0, output_, 0) >= 0 && avfilter_graph_config(graph_.get(), nullptr) >= 0;
    if (!works) // a picture of a few pixels
        graph_.reset();
}

void Deinterlacer::collect() {
    for (ffmpeg::Owned<AVFrame> frame(av_frame_alloc()); av_buffersink_get_frame(output_, frame.get()) >= 0;
         frame.reset(av_frame_alloc()))
        ready_.push_back(std::move(frame));
}

} // namespace mien
