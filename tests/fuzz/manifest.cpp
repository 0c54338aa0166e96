#include "models/tfjs/labels.h"
#include "models/tfjs/weights.h"

#include <fstream>

// Reads the input as a weights manifest, beside a shard "a" of 16 bytes, and as a labels file. Run it in a scratch
// folder.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    std::ofstream("a") << "0123456789abcdef";
    std::ofstream("input", std::ios::binary).write(bytes, static_cast<std::streamsize>(size));
    try {
        const mien::Weights weights("input");
        for (const std::string& name : weights.names())
            weights.values(name, weights.shape(name, 1));
    } catch (const mien::ModelError&) {
    }
    try {
        mien::readLabels("input", 2);
    } catch (const mien::ModelError&) {
    }
    return 0;
}
