#include "vision/privacy/blur_file.h"

#include "vision/output/photo_writer.h"
#include "vision/output/video_writer.h"
#include "vision/pipeline/analyse.h"
#include "vision/privacy/cover_plan.h"
#include "vision/privacy/hiding.h"
#include "vision/sources/urls.h"

namespace mien {
namespace {

class Blur {
public:
    Blur(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress)
        : analyzer_(analyzer), request_(request), progress_(progress), settings_(request.settings) {
        const bool needsNames = !request.keptPeople.empty();
        settings_.analyses = {.landmarks = false, .descriptor = needsNames, .ageGender = false, .expression = false};
        settings_.wary = true;
        // A kept name is checked on every frame, so that nobody borrows it for even one.
        settings_.everyFrame = true;
    }

    std::vector<Error> run() {
        const SourceKind kind = kindOf(request_.input);
        if (kind != SourceKind::Photo && kind != SourceKind::Video)
            throw Error("%1 is live. To hide faces in it, switch on blurring in the viewer and record.",
                        {withoutPassword(request_.input)});
        const std::unique_ptr<Source> source = openSource(request_.input);
        if (kind == SourceKind::Photo)
            blurPhoto(*source);
        else
            blurVideo(*source);
        if (!hidAny_)
            warnings_.push_back(Error("No face was hidden in %1.", {request_.input}));
        return warnings_;
    }

private:
    void blurPhoto(Source& source) {
        PhotoWriter writer(request_.output, {request_.input});
        const FrameResult result = analyseStill(analyzer_, source.read({}).value(), settings_, progress_.stop);
        plan_.add(result, request_.keptPeople);
        progress_.throwIfCancelled();
        writer.write(hide(result.frame, 0));
    }

    void blurVideo(Source& source) {
        constexpr double searchShare = 0.7;
        VideoWriter writer(request_.output, request_.input);
        if (writer.dropsSound())
            warnings_.push_back(soundWasDropped(request_.output));
        const double duration = std::max(source.info().duration, 1e-3);
        try {
            analyseSource(
                analyzer_, source, settings_,
                [&](const FrameResult& result) {
                    plan_.add(result, request_.keptPeople);
                    progress_.report(searchShare * std::min(result.frame.seconds / duration, 1.0));
                },
                progress_.stop);
        } catch (const CutShort& cutShort) {
            warnings_.push_back(cutShort);
        }

        const std::unique_ptr<Source> again = openSource(request_.input);
        for (std::size_t index = 0; index < plan_.frames(); ++index) {
            progress_.throwIfCancelled();
            const std::optional<Frame> frame = again->read({});
            if (!frame)
                throw Error("%1 changed while it was being read.", {request_.input});
            writer.write(hide(*frame, index), frame->seconds);
            progress_.report(
                std::lerp(searchShare, 1.0, static_cast<double>(index) / static_cast<double>(plan_.frames())));
        }
        progress_.throwIfCancelled();
        writer.finish();
    }

    cv::Mat hide(const Frame& frame, std::size_t index) {
        const std::vector<cv::Rect2f> regions = plan_.regionsOf(index);
        hidAny_ = hidAny_ || !regions.empty();
        return hidden(frame.pixels, regions);
    }

    const Analyzer& analyzer_;
    const BlurRequest& request_;
    const Progress& progress_;
    AnalysisSettings settings_;
    CoverPlan plan_;
    std::vector<Error> warnings_;
    bool hidAny_ = false;
};

} // namespace

std::vector<Error> blurFile(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress) {
    return Blur(analyzer, request, progress).run();
}

} // namespace mien
