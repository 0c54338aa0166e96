#include "vision/media/digest.h"

#include "vision/media/input_file.h"

extern "C" {
#include <libavutil/hash.h>
}

#include <array>
#include <fstream>
#include <memory>
#include <utility>

namespace mien {
namespace {

/// `next` returns the bytes piece by piece, and an empty span at the end.
std::string digestOfPieces(const std::function<std::span<const unsigned char>()>& next) {
    AVHashContext* context = nullptr;
    if (av_hash_alloc(&context, "murmur3") < 0)
        throw std::bad_alloc();
    const std::unique_ptr<AVHashContext*, void (*)(AVHashContext**)> owner(&context, av_hash_freep);
    av_hash_init(context);
    for (auto piece = next(); !piece.empty(); piece = next())
        av_hash_update(context, piece.data(), piece.size());
    std::array<char, 2 * AV_HASH_MAX_SIZE + 1> text{};
    av_hash_final_hex(context, reinterpret_cast<std::uint8_t*>(text.data()), text.size());
    return text.data();
}

} // namespace

std::string digestOf(std::span<const unsigned char> bytes) {
    return digestOfPieces([&] { return std::exchange(bytes, {}); });
}

std::string digestOfFile(const std::string& address, const Progress& progress) {
    const std::filesystem::path file = wholeFileOf(address);
    requireReadableFile(file);
    std::ifstream bytes(file, std::ios::binary);
    std::vector<unsigned char> block(1 << 16);
    return digestOfPieces([&] {
        progress.throwIfCancelled();
        return std::span(block).first(bytes.read(reinterpret_cast<char*>(block.data()), std::ssize(block)).gcount());
    });
}

} // namespace mien
