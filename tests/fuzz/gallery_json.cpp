#include "vision/base/error.h"
#include "vision/gallery/enrolment/faceapi_json.h"

#include <sstream>

// What is accepted must come back the same from its own export.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    std::vector<mien::Enrolment> people;
    try {
        std::istringstream input({bytes, size});
        people = mien::readFaceApiJson(input, "input");
    } catch (const mien::Error&) {
        return 0;
    }
    std::stringstream first;
    std::ostringstream second;
    mien::writeFaceApiJson(first, people);
    mien::writeFaceApiJson(second, mien::readFaceApiJson(first, "export"));
    if (first.str() != second.str())
        std::abort();
    return 0;
}
