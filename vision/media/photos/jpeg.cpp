#include "vision/media/photos/decoders.h"
#include "vision/media/photos/photo_format.h"

#include <jpeglib.h>
// Must follow jpeglib.h, whose feature macros decide which messages it declares.
#include <jerror.h>

#include <fstream>
#include <numeric>

namespace mien {
namespace {

/// libjpeg fills in missing data and only warns, so its warnings are the only sign of an incomplete picture.
struct JpegReader : jpeg_decompress_struct {
    jpeg_error_mgr errors{};
    const PhotoFile& file;
    bool metEndOfFile = false;
    bool lackedData = false;
    bool metBadData = false;

    explicit JpegReader(const PhotoFile& read) : jpeg_decompress_struct{}, file(read) {
        err = jpeg_std_error(&errors);
        errors.error_exit = [](j_common_ptr self) { of(self).fail(); };
        errors.emit_message = [](j_common_ptr self, int /*level*/) { of(self).note(); };
        jpeg_create_decompress(this);
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(this); }

    static JpegReader& of(j_common_ptr self) {
        return *static_cast<JpegReader*>(reinterpret_cast<j_decompress_ptr>(self));
    }

    void note() {
        const int code = errors.msg_code;
        metEndOfFile = metEndOfFile || code == JWRN_JPEG_EOF;
        lackedData = lackedData || code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC;
        metBadData = metBadData || code == JWRN_HUFF_BAD_CODE;
    }

    [[noreturn]] void fail() {
        if (metEndOfFile)
            file.failAsCutShort();
        if (errors.msg_code == JERR_BAD_PRECISION)
            file.failAsUnsupported(std::to_string(data_precision) + "-bit JPEG");
        if (errors.msg_code == JERR_SOF_UNSUPPORTED)
            file.failAsUnsupported("lossless or hierarchical JPEG");
        std::array<char, JMSG_LENGTH_MAX> text{};
        errors.format_message(reinterpret_cast<j_common_ptr>(static_cast<j_decompress_ptr>(this)), text.data());
        file.failAsDamaged(text.data());
    }

    /// Whether a progressive file ends between two scans.
    bool lacksScans() const {
        const auto isUnfinished = [](const int(&bits)[DCTSIZE2]) {
            return std::ranges::any_of(bits, [](int bit) { return bit != 0; });
        };
        return coef_bits && std::any_of(coef_bits, coef_bits + num_components, isUnfinished);
    }

    /// The quality setting at which the standard quantisation table would be as coarse as this file's.
    int quality() const {
        constexpr double sumOfStandardTable = 3688;
        const JQUANT_TBL* table = quant_tbl_ptrs[comp_info[0].quant_tbl_no];
        const double percent =
            100 * std::accumulate(table->quantval, table->quantval + DCTSIZE2, 0) / sumOfStandardTable;
        return std::max(cvRound(percent <= 100 ? 100 - percent / 2 : 5000 / percent), 1);
    }

    void readMarkers(StoredPhoto& photo) {
        for (jpeg_saved_marker_ptr marker = marker_list; marker; marker = marker->next) {
            if (std::string_view(reinterpret_cast<char*>(marker->data), marker->data_length).starts_with("Exif")) {
                photo.orientation = exifOrientation({marker->data, marker->data_length});
                break;
            }
        }
        JOCTET* profile = nullptr;
        if (unsigned size = 0; jpeg_read_icc_profile(this, &profile, &size) != 0)
            photo.profile.assign(profile, profile + size);
        std::free(profile);
    }
};

} // namespace

StoredPhoto decodeJpeg(const PhotoFile& file, std::span<const unsigned char> preview) {
    const auto stream = file.open();
    JpegReader reader(file);
    if (preview.empty())
        jpeg_stdio_src(&reader, stream.get());
    else
        jpeg_mem_src(&reader, preview.data(), preview.size());
    jpeg_save_markers(&reader, JPEG_APP0 + 1, 0xFFFF);
    jpeg_save_markers(&reader, JPEG_APP0 + 2, 0xFFFF);
    jpeg_read_header(&reader, TRUE);
    file.requireSize(reader.image_width, reader.image_height);

    StoredPhoto photo{.isCmyk = reader.num_components == 4};
    reader.readMarkers(photo);
    reader.out_color_space = photo.isCmyk ? JCS_CMYK : JCS_EXT_BGR;
    // Only powers of two, since libjpeg-turbo's other scales take longer than the full size.
    const cv::Size size(static_cast<int>(reader.image_width), static_cast<int>(reader.image_height));
    while (file.mostReduction && photo.reduction < DCTSIZE && 2 * photo.reduction <= file.mostReduction(size))
        photo.reduction *= 2;
    reader.scale_num = 1;
    reader.scale_denom = photo.reduction;
    jpeg_start_decompress(&reader);
    photo.quality = reader.quant_tbl_ptrs[reader.comp_info[0].quant_tbl_no] ? reader.quality() : 95;
    photo.pixels.create(static_cast<int>(reader.output_height), static_cast<int>(reader.output_width),
                        CV_8UC(reader.output_components));
    // What follows the last row is not read, so it can't spoil a whole picture.
    for (int row = 0; row < photo.pixels.rows; ++row) {
        JSAMPROW line = photo.pixels.ptr(row);
        jpeg_read_scanlines(&reader, &line, 1);
    }
    if (reader.metEndOfFile && (reader.lackedData || reader.lacksScans()))
        file.failAsCutShort();
    photo.isPartlyDamaged = reader.lackedData || reader.metBadData;
    if (std::ifstream again(file.path, std::ios::binary); preview.empty())
        photo.hasMorePictures = jpegKindOf(again) != JpegKind::Single;
    return photo;
}

} // namespace mien
