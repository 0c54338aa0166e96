#include "app/renderer.h"

#include "app/console.h"
#include "ui/common/appearance.h"
#include "ui/video/overlay.h"

#include <QGuiApplication>

namespace mien {
namespace {

/// Text can't be drawn without an application object.
void startFonts() {
    static std::string program = "mien";
    static std::array arguments{program.data(), static_cast<char*>(nullptr)};
    static int count = 1;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // a desktop's theme would want its display
    static const QGuiApplication application(count, arguments.data());
    ensureFonts();
}

} // namespace

Renderer::Renderer(const std::filesystem::path& file, const SourceInfo& input,
                   std::vector<std::string> expressionLabels, bool withNames)
    : expressionLabels_(std::move(expressionLabels)), withNames_(withNames) {
    if (input.kind == SourceKind::Photo) {
        photo_.emplace(file, std::vector<std::filesystem::path>{input.name});
    } else if (input.isLive()) {
        video_.emplace(file, "", VideoWriter::Effort::RealTime);
    } else {
        origin_ = 0;
        if (video_.emplace(file, input.name).dropsSound())
            tell(soundWasDropped(file).what());
    }
    startFonts();
}

void Renderer::add(const FrameResult& result) {
    const cv::Mat pixels = withOverlay(result.frame.pixels, result.faces,
                                       {.expressionLabels = expressionLabels_, .marksStrangers = withNames_});
    origin_ = origin_.value_or(result.frame.seconds);
    if (photo_)
        photo_->write(pixels);
    else
        video_.value().write(pixels, result.frame.seconds - *origin_);
}

void Renderer::finish() {
    if (video_)
        video_->finish();
}

} // namespace mien
