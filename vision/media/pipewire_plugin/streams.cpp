#include "vision/media/pipewire_plugin/link.h"

#include <spa/buffer/meta.h>
#include <spa/param/param.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

namespace mien::pipewire {
namespace {

const spa_pod* metaParameter(spa_meta_type type, int size, Pods& pods) {
    return static_cast<const spa_pod*>(spa_pod_builder_add_object(&pods.builder, SPA_TYPE_OBJECT_ParamMeta,
                                                                  SPA_PARAM_Meta, SPA_PARAM_META_type, SPA_POD_Id(type),
                                                                  SPA_PARAM_META_size, SPA_POD_Int(size)));
}

constexpr int mappedMemory = 1 << SPA_DATA_MemPtr | 1 << SPA_DATA_MemFd;

class Reader final : public PipeWireReader, VideoStream {
public:
    ~Reader() override { close(); }

    bool start(const PipeWireNode& node, std::span<const CameraMode> modes) {
        constexpr std::size_t mostModes = 200; // which fit the builder
        Pods pods;
        std::vector<const spa_pod*> formats;
        for (const CameraMode& mode : modes.first(std::min(modes.size(), mostModes)))
            formats.push_back(formatOf(mode, false, pods));
        // The session manager would otherwise put another camera in the place of one that is gone.
        return connect(pw_properties_new("target.object", node.target.c_str(), PW_KEY_MEDIA_CATEGORY, "Capture",
                                         "node.dont-fallback", "true", "node.dont-move", "true", nullptr),
                       PW_DIRECTION_INPUT, PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_DONT_RECONNECT, formats);
    }

    std::optional<PipeWireFrame> read(std::chrono::milliseconds patience) override {
        const std::lock_guard lock(link_);
        link_.waitFor(patience, [this] { return newest_.has_value(); });
        return std::exchange(newest_, std::nullopt);
    }

    bool isLost() override { return isBroken(); }

private:
    void onFormat(const spa_pod& format) override {
        const std::vector<CameraMode> modes = modesIn(format);
        mode_ = modes.empty() ? CameraMode() : modes.front();
        Pods pods;
        std::array parameters{static_cast<const spa_pod*>(spa_pod_builder_add_object(
                                  &pods.builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,
                                  SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(mappedMemory))),
                              metaParameter(SPA_META_VideoTransform, sizeof(spa_meta_videotransform), pods)};
        pw_stream_update_params(stream_, parameters.data(), parameters.size());
    }

    void onProcess() override {
        while (pw_buffer* buffer = pw_stream_dequeue_buffer(stream_)) {
            take(*buffer->buffer);
            pw_stream_queue_buffer(stream_, buffer);
        }
        link_.wake();
    }

    void take(const spa_buffer& buffer) {
        PipeWireFrame frame{{}, mode_};
        for (const spa_data& plane : std::span(buffer.datas, buffer.n_datas)) {
            const spa_chunk chunk = *plane.chunk; // in shared memory
            if (!plane.data || (chunk.flags & SPA_CHUNK_FLAG_CORRUPTED) != 0 || chunk.offset > plane.maxsize)
                return;
            const unsigned char* first = static_cast<const unsigned char*>(plane.data) + chunk.offset;
            frame.rowBytes = frame.bytes.empty() ? chunk.stride : frame.rowBytes;
            frame.bytes.insert(frame.bytes.end(), first, first + std::min(chunk.size, plane.maxsize - chunk.offset));
        }
        // A laptop's sensor may be built in upside down.
        constexpr std::array orientations{1, 6, 3, 8, 2, 7, 4, 5};
        if (const auto* turn = static_cast<const spa_meta_videotransform*>(
                spa_buffer_find_meta_data(&buffer, SPA_META_VideoTransform, sizeof(spa_meta_videotransform))))
            frame.orientation = orientations.at(turn->transform % orientations.size());
        if (!frame.bytes.empty() && mode_.width > 0)
            newest_ = std::move(frame);
    }

    CameraMode mode_;
    std::optional<PipeWireFrame> newest_;
};

class Writer final : public PipeWireWriter, VideoStream {
public:
    explicit Writer(CameraMode mode) : mode_(std::move(mode)) {}
    ~Writer() override { close(); }

    bool start(const std::string& description) {
        // Browsers pass over a format that leaves anything to choose.
        Pods pods;
        std::array formats{formatOf(mode_, true, pods)};
        return connect(pw_properties_new(PW_KEY_MEDIA_CLASS, "Video/Source", PW_KEY_NODE_NAME,
                                         ("mien." + description).c_str(), PW_KEY_NODE_DESCRIPTION, description.c_str(),
                                         "mien.process", std::to_string(getpid()).c_str(), nullptr),
                       PW_DIRECTION_OUTPUT, PW_STREAM_FLAG_DRIVER, formats);
    }

    void write(std::span<const unsigned char> frame) override {
        const std::lock_guard lock(link_);
        frame_.assign(frame.begin(), frame.end());
        if (pw_stream_get_state(stream_, nullptr) == PW_STREAM_STATE_STREAMING)
            pw_stream_trigger_process(stream_);
    }

    bool isLost() override { return isBroken(); }

private:
    int rowBytes() const { return 2 * mode_.width; }

    void onFormat(const spa_pod& /*format*/) override {
        Pods pods;
        std::array parameters{
            static_cast<const spa_pod*>(spa_pod_builder_add_object(
                &pods.builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers, SPA_PARAM_BUFFERS_buffers,
                SPA_POD_CHOICE_RANGE_Int(8, 2, 32), SPA_PARAM_BUFFERS_blocks, SPA_POD_Int(1), SPA_PARAM_BUFFERS_size,
                SPA_POD_Int(rowBytes() * mode_.height), SPA_PARAM_BUFFERS_stride, SPA_POD_Int(rowBytes()),
                SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(mappedMemory))),
            metaParameter(SPA_META_Header, sizeof(spa_meta_header), pods)};
        pw_stream_update_params(stream_, parameters.data(), parameters.size());
    }

    /// So that a picture which stands still is shown too.
    void onStreaming() override { pw_stream_trigger_process(stream_); }

    void onProcess() override {
        pw_buffer* buffer = frame_.empty() ? nullptr : pw_stream_dequeue_buffer(stream_);
        if (!buffer)
            return;
        const spa_data& plane = buffer->buffer->datas[0];
        const std::uint32_t size = plane.data && plane.maxsize >= frame_.size() ? frame_.size() : 0;
        std::copy_n(frame_.begin(), size, static_cast<unsigned char*>(plane.data));
        *plane.chunk = {0, size, rowBytes(), 0};
        if (auto* header = static_cast<spa_meta_header*>(
                spa_buffer_find_meta_data(buffer->buffer, SPA_META_Header, sizeof(spa_meta_header))))
            *header = {0, 0, std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(), 0,
                       sequence_++};
        pw_stream_queue_buffer(stream_, buffer);
    }

    CameraMode mode_;
    std::vector<unsigned char> frame_;
    std::uint64_t sequence_ = 0;
};

} // namespace

std::unique_ptr<PipeWireReader> read(const PipeWireNode& node, std::span<const CameraMode> modes) {
    auto reader = std::make_unique<Reader>();
    return reader->start(node, modes) ? std::move(reader) : nullptr;
}

std::unique_ptr<PipeWireWriter> offer(const std::string& description, const CameraMode& mode) {
    auto writer = std::make_unique<Writer>(mode);
    return writer->start(description) ? std::move(writer) : nullptr;
}

} // namespace mien::pipewire
