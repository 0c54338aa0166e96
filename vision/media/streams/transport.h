#pragma once

#include "vision/media/streams/stream_contact.h"
#include "vision/media/video/ffmpeg.h"

namespace mien {

/// Brings a stream's bytes to FFmpeg, and must outlive the container that it opens.
class Transport {
public:
    virtual ~Transport() = default;

    /// Opens `format` as `avformat_open_input` does, and returns its status. Throws Error.
    virtual int open(AVFormatContext** format, ffmpeg::Options& options) = 0;

    /// Called when the host has refused the login. If it returns true, `open` will try a kind that it hasn't yet.
    virtual bool hasAnotherLogin() { return false; }

    /// Throws the Error behind a failure that FFmpeg saw only as a status code. Does nothing if there is none.
    virtual void throwIfFailed() const = 0;

    /// Whether the stream is a finished file or a playlist of files, which arrives faster than it plays and can end.
    virtual bool isMadeOfFiles() const { return false; }
    /// Whether it is a playlist that hasn't said that it is complete.
    virtual bool mayGrow() const { return false; }
};

/// HTTP and HTTPS, with HLS. libcurl fetches, since FFmpeg obeys proxy variables and follows any redirection.
std::unique_ptr<Transport> httpTransport(StreamContact& contact);

/// RTSP, RTSPS, and bare TCP, TLS, UDP and RTP.
std::unique_ptr<Transport> socketTransport(StreamContact& contact);

} // namespace mien
