#include "vision/media/digest.h"

#include "vision/media/input_file.h"

extern "C" {
#include <libavutil/hash.h>
}

#include <array>
#include <fstream>
#include <memory>
#include <vector>

namespace mien {

std::string digestOf(std::istream& stream, const Progress& progress) {
    AVHashContext* context = nullptr;
    if (av_hash_alloc(&context, "murmur3") < 0)
        throw std::bad_alloc();
    const std::unique_ptr<AVHashContext*, void (*)(AVHashContext**)> owner(&context, av_hash_freep);
    av_hash_init(context);
    for (std::vector<char> block(1 << 16); stream.read(block.data(), std::ssize(block)).gcount() > 0;
         progress.throwIfCancelled())
        av_hash_update(context, reinterpret_cast<const std::uint8_t*>(block.data()), stream.gcount());
    std::array<char, 2 * AV_HASH_MAX_SIZE + 1> text{};
    av_hash_final_hex(context, reinterpret_cast<std::uint8_t*>(text.data()), text.size());
    return text.data();
}

std::string digestOfFile(const std::string& address, const Progress& progress) {
    const std::filesystem::path file = wholeFileOf(address);
    requireReadableFile(file);
    std::ifstream bytes(file, std::ios::binary);
    return digestOf(bytes, progress);
}

} // namespace mien
