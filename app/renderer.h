#pragma once

#include "vision/output/photo_writer.h"
#include "vision/output/video_writer.h"
#include "vision/pipeline/frame_result.h"

namespace mien {

/// Writes an input again with the viewer's overlay, without needing a display. Create it on the main thread.
class Renderer {
public:
    Renderer(const std::filesystem::path& file, const SourceInfo& input, std::vector<std::string> expressionLabels,
             bool withNames);

    void add(const FrameResult& result);
    void finish();

private:
    std::vector<std::string> expressionLabels_;
    bool withNames_;
    std::optional<PhotoWriter> photo_;
    std::optional<VideoWriter> video_;
    std::optional<double> origin_;
};

} // namespace mien
