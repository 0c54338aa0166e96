#pragma once

#include "vision/media/source.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"

namespace mien {

/// The state that the parts of one stream connection share: the address, the timeouts and the stop token.
class StreamContact {
public:
    static constexpr std::chrono::seconds defaultTimeout{5};

    StreamContact(const std::string& text, std::stop_token stop)
        : address(text), name(withoutCredentials(text)), stop(std::move(stop)) {}

    const StreamAddress address;
    const std::string name;
    const std::stop_token stop;
    /// How long to wait without any data.
    Clock::duration timeout = defaultTimeout;

    void noteData() { lastData_ = Clock::now(); }
    void notePicture() { lastPicture_ = lastData_ = Clock::now(); }
    /// The host has said that it has nothing new, so it isn't to blame for the lack of pictures.
    void noteIdle() { notePicture(); }

    /// Data without pictures is tolerated for a minute, since some cameras send a key frame only twice a minute. Once
    /// true, the result stays true.
    bool shouldGiveUp() {
        const Clock::time_point now = Clock::now();
        hasGivenUp_ = hasGivenUp_ || stop.stop_requested() || now > lastData_ + timeout ||
                      now > lastPicture_ + std::chrono::minutes(1);
        return hasGivenUp_;
    }
    bool hasGivenUp() const { return hasGivenUp_; }

    [[noreturn]] void failAsSilent() const { throw Error("%1 doesn't answer.", {name}); }

    [[noreturn]] void failAsRefused() const {
        throw Error("%1 wants a user name and password, or refused these. Give them as in %2://user:password@host.",
                    {name, address.scheme}, Error::Need::Password);
    }

    [[noreturn]] void failAsRedirectedTo(const std::string& url) const {
        throw Error("%1 leads on to %2, and Mien connects only to the host that you name, over the same encryption. "
                    "Open that address if you trust it.",
                    {name, withoutCredentials(url)}, Error::Need::AnotherSource);
    }

private:
    bool hasGivenUp_ = false;
    Clock::time_point lastData_ = Clock::now();
    Clock::time_point lastPicture_ = lastData_;
};

} // namespace mien
