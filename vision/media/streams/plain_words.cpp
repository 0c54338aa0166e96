#include "vision/media/streams/plain_words.h"

#include "vision/media/streams/urls.h"

#include <algorithm>
#include <set>
#include <vector>

namespace mien {
namespace {

constexpr std::string_view makersWords =
    "aac action alaw amp api app asf asp audio auto av avc avi axis bcs bin bitrate c cam camera cameras capture "
    "cgi ch chan channel channels chn chunklist clip cmd codec color compression control current default doc dummy "
    "dvr ext extra false fast fcgi feed file fluent flv format fps frame framerate full get go2rtc h hd height hevc "
    "hi3510 high hls html http id idx image images img index input inst interval ip ipc ipcam isapi jpeg jpg "
    "keyframe large latest line list live liveview low m3u8 m4v main major manifest master max media medium minor "
    "mjpeg mjpegfeed mjpg mkv mobile mode monitor motion mov movie mp4 mpeg mpegts mpg multicast net no now nph nvr "
    "off on onvif opus out output p page pcm php pic picture play player playlist png port preview primary profile "
    "proto proxy quality rate raw real res resolution rotate rotation rtp rtsp s scale sd sdp second secondary "
    "server sessiontimeout shot single size small smp snap snapshot source src standard still stream streaming "
    "streams sub tcp test third tmpfs track tracks trans transport true ts tunnel type u ucast udp ulaw unicast v "
    "vga video videos view viewer web webm webp width x yes zm zms ";

constexpr std::string_view placeWords =
    "attic baby back backyard balcony barn basement bed bedroom bell corridor dining door doorbell down downstairs "
    "drive driveway east entrance entry exit floor front garage garden gate hall hallway home house indoor inside "
    "kitchen lab left living lobby lounge north nursery office outdoor outside parking patio pool porch rear "
    "reception right room shed shop side south stairs store street terrace upstairs warehouse west window workshop "
    "yard ";

/// Codecs and the sides of pictures.
constexpr std::string_view wellKnownNumbers =
    "240 264 265 320 360 480 576 600 640 704 720 768 800 960 1024 1080 1280 1440 1920 2160 2560 3840";

constexpr std::size_t longestPlainText = 64;
/// Not counting the well-known numbers. More digits could be a PIN.
constexpr std::size_t mostPlainDigits = 4;

bool isAsciiDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::vector<std::string> wordsIn(std::string_view text) {
    std::vector<std::string> words;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of(" -_.,+", start), text.size());
        if (end > start)
            words.emplace_back(text.substr(start, end - start));
    }
    return words;
}

using Vocabulary = std::set<std::string, std::less<>>;

Vocabulary vocabularyOf(std::string_view text) {
    const std::vector<std::string> words = wordsIn(text);
    return {words.begin(), words.end()};
}

/// The digits that count towards `mostPlainDigits`; above that limit for a large number. Channel 16 may be "1601".
std::size_t digitsOfNumber(std::string_view number) {
    static const Vocabulary wellKnown = vocabularyOf(wellKnownNumbers);
    if (wellKnown.contains(number))
        return 0;
    const bool isChannel = number.size() == 4 && number.substr(2) >= "01" && number.substr(2) <= "03";
    return number.size() <= 3 || isChannel ? number.size() : mostPlainDigits + 1;
}

/// Splits a run such as "videostream1" into known words and numbers, and returns the fewest digits that count. The
/// result is above `mostPlainDigits` if there is no such split.
std::size_t digitsOfRun(std::string_view run, const Vocabulary& own) {
    static const Vocabulary known = vocabularyOf(std::string(makersWords).append(placeWords));
    const auto isDigitAt = [&](std::size_t at) { return at < run.size() && isAsciiDigit(run[at]); };
    std::vector<std::size_t> digits(run.size() + 1, mostPlainDigits + 1);
    digits.front() = 0;
    for (std::size_t start = 0; start < run.size(); ++start) {
        for (std::size_t end = start + 1; end <= run.size() && digits[start] <= mostPlainDigits; ++end) {
            if (isDigitAt(end - 1) && isDigitAt(end))
                continue;
            const std::string_view part = run.substr(start, end - start);
            // Short words would spell anything, so they count only between numbers.
            const bool standsAlone = (start == 0 || isDigitAt(start - 1)) && (end == run.size() || isDigitAt(end));
            if ((known.contains(part) || own.contains(part)) && (part.size() > 2 || standsAlone))
                digits[end] = std::min(digits[end], digits[start]);
            else if (std::ranges::all_of(part, isAsciiDigit))
                digits[end] = std::min(digits[end], digits[start] + digitsOfNumber(part));
        }
    }
    return digits.back();
}

} // namespace

bool isPlainText(const std::string& text, const std::string& name) {
    if (text.size() > longestPlainText)
        return false;
    const Vocabulary own = vocabularyOf(inLowerCase(name));
    std::size_t digits = 0;
    for (const std::string& run : wordsIn(inLowerCase(percentDecoded(text))))
        digits += digitsOfRun(run, own);
    return digits <= mostPlainDigits;
}

} // namespace mien
