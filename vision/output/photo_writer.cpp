#include "vision/output/photo_writer.h"

#include "vision/error.h"
#include "vision/extension.h"

#include <opencv2/imgcodecs.hpp>

#include <ostream>
#include <set>

namespace mien {

PhotoWriter::PhotoWriter(const std::filesystem::path& file, const std::vector<std::filesystem::path>& inputs)
    : file_(file, inputs) {
    static const std::set<std::string> known{".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp"};
    if (!known.contains(extensionOf(file)))
        throw Error("%1 must end in .jpg, .png, .webp, .tiff or .bmp to hold a photo.", {file});
}

void PhotoWriter::write(const cv::Mat& pixels) {
    std::vector<unsigned char> bytes;
    if (!cv::imencode(extensionOf(file_.target()), pixels, bytes))
        file_.fail("the picture is too large for that format");
    file_.write(
        [&](std::ostream& stream) { stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)); });
    file_.commit();
}

} // namespace mien
