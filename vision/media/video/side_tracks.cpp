#include "vision/media/video/side_tracks.h"

#include <cmath>

namespace mien {
namespace {

/// Twenty languages have two codes. MOV knows only the bibliographic ones, and drops the others.
std::string bibliographicCode(const std::string& language) {
    constexpr std::string_view pairs =
        " bod=tib ces=cze cym=wel deu=ger ell=gre eus=baq fas=per fra=fre hye=arm isl=ice"
        " kat=geo mkd=mac mri=mao msa=may mya=bur nld=dut ron=rum slk=slo sqi=alb zho=chi";
    const std::size_t at = pairs.find(' ' + language + '=');
    return at == std::string_view::npos ? language : std::string(pairs.substr(at + 5, 3));
}

Error lossOfTrack(const AVStream& input, const Demuxer& original, const Muxer& muxer) {
    const std::vector<std::string> names{std::to_string(input.index + 1), original.name(), ffmpeg::codecNameOf(input),
                                         muxer.target()};
    switch (input.codecpar->codec_type) {
    case AVMEDIA_TYPE_AUDIO:
        return Error("Track %1 of %2 is sound in an unsupported format (%3), and is not in %4.", names);
    case AVMEDIA_TYPE_SUBTITLE:
        return Error("Track %1 of %2 is subtitles (%3) that %4 can't hold. An .mkv may keep them.", names);
    default:
        return Error("Track %1 of %2 is data (%3) that can't be written to %4.", names);
    }
}

} // namespace

SideTracks::SideTracks(Demuxer& original, Muxer& muxer, Subtitles subtitles) : original_(original) {
    int leftOut = 0;
    for (const AVStream* input : original.tracks()) {
        const AVMediaType type = input->codecpar->codec_type;
        if (type != AVMEDIA_TYPE_AUDIO && type != AVMEDIA_TYPE_SUBTITLE && type != AVMEDIA_TYPE_DATA)
            continue;
        // MP4's chapters are a track of text, which the demuxer has read already.
        if (type == AVMEDIA_TYPE_DATA && input->discard == AVDISCARD_ALL && original.format().nb_chapters > 0)
            continue;
        if (type != AVMEDIA_TYPE_AUDIO && subtitles == Subtitles::LeftOut) {
            ++leftOut;
            continue;
        }
        std::unique_ptr<SideTrack> track = copiedTrack(*input, muxer);
        if (!track && type != AVMEDIA_TYPE_DATA)
            track = type == AVMEDIA_TYPE_AUDIO ? convertedSound(*input, muxer) : convertedSubtitles(*input, muxer);
        if (!track) {
            warnings_.push_back(lossOfTrack(*input, original, muxer));
            continue;
        }
        track->output->disposition = input->disposition;
        if (const AVDictionaryEntry* language = av_dict_get(input->metadata, "language", nullptr, 0)) {
            const bool isMov = std::string_view(muxer.container().name) == "mov";
            av_dict_set(&track->output->metadata, "language",
                        isMov ? bibliographicCode(language->value).c_str() : language->value, 0);
        }
        tracks_[input->index] = std::move(track);
    }
    if (leftOut > 0)
        warnings_.push_back(
            Error("Subtitle and data tracks of %1 that were left out, since they can tell where it was filmed: %2. To "
                  "keep them, add --keep-subtitles, or tick File → Keep Subtitles in the editor.",
                  {original.name(), std::to_string(leftOut)}));
}

void SideTracks::copyUntil(double seconds) {
    const ffmpeg::Owned<AVPacket> packet(av_packet_alloc());
    while (!tracks_.empty() && seconds_ < seconds && original_.read(*packet)) {
        if (packet->dts != AV_NOPTS_VALUE)
            seconds_ = static_cast<double>(packet->dts) * av_q2d(original_.tracks()[packet->stream_index]->time_base);
        if (const auto track = tracks_.find(packet->stream_index); track != tracks_.end() && packet->size > 0)
            track->second->add(*packet);
    }
}

std::vector<Error> SideTracks::finish() {
    copyUntil(INFINITY);
    for (const auto& [index, track] : tracks_) {
        track->finish();
        if (track->lostPackets)
            warnings_.push_back(Error("Track %1 of %2 is damaged, and has gaps in the copy.",
                                      {std::to_string(index + 1), original_.name()}));
    }
    return warnings_;
}

} // namespace mien
