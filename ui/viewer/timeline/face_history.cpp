#include "ui/viewer/timeline/face_history.h"

#include "ui/common/text.h"
#include "vision/base/background_work.h"
#include "vision/base/csv.h"
#include "vision/pipeline/analyse.h"

#include <ostream>

namespace mien {

FaceHistory::FaceHistory(Feed& feed, const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings)
    : feed_(feed), analyzer_(analyzer), gallery_(gallery), settings_(settings) {
    connect(&feed, &Feed::sourceChanged, this, &FaceHistory::restart);
    connect(&feed.presenter(), &Presenter::frameChanged, this, &FaceHistory::keepLive);
}

void FaceHistory::setGathering(bool on) {
    if (std::exchange(isGathering_, on) != on && !isWhole_)
        restart();
}

AnalysisSettings FaceHistory::wantedSettings() const {
    const AnalysisSettings shown = settings_.analysis();
    return {.analyses = Analyses::all(),
            .detector = shown.detector,
            .minFace = shown.minFace,
            .matcher = gallery_.state().matcher,
            .strictness = shown.strictness};
}

void FaceHistory::restart() {
    jobs_.cancel();
    table_ = FaceTable(analyzer_.get() ? analyzer_.get()->fields() : Fields());
    trouble_.clear();
    isWhole_ = false;
    const std::optional<SourceInfo>& source = feed_.source();
    isPassing_ = isGathering_ && source && source->kind == SourceKind::Video;
    if (isPassing_)
        startPass();
    Q_EMIT restarted();
    Q_EMIT changed();
}

void FaceHistory::startPass() {
    using namespace std::chrono_literals;
    passSettings_ = wantedSettings();
    const auto deliver = jobs_.relay([this](const std::vector<FrameResult>& results) { take(results); });
    const auto pass = [deliver, stop = jobs_.token(), analyzer = analyzer_.get(), file = feed_.address(),
                       settings = passSettings_] {
        std::vector<FrameResult> batch;
        Clock::time_point posted = Clock::now();
        const auto post = [&] {
            deliver(std::exchange(batch, {}));
            posted = Clock::now();
        };
        const auto gather = [&](FrameResult result) {
            result.frame.pixels.release();
            batch.push_back(std::move(result));
            if (Clock::now() - posted > 300ms)
                post();
        };
        std::optional<Error> failure;
        try {
            forEachInBackground(1, stop, [&](std::size_t) {
                analyseSource(analyzer->forBackground(), *openSource(file), settings, gather, stop);
            });
        } catch (const std::exception& exception) {
            failure = Error::from(exception);
        }
        post();
        return failure;
    };
    jobs_.run(pass, [this](const std::optional<Error>& failure) {
        isPassing_ = false;
        if (failure)
            trouble_ = Text::of(*failure);
        isWhole_ = trouble_.isEmpty();
        Q_EMIT changed();
    });
}

void FaceHistory::take(const std::vector<FrameResult>& results) {
    for (const FrameResult& result : results) {
        if (result.error)
            trouble_ = Text::of(*result.error);
        if (!table_.add(result.faces, result.index, result.frame.seconds)) {
            trouble_ = tr("The charts stop at %1, where the table is full. An export has all of the video.")
                           .arg(Text::clock(table_.end()));
            isPassing_ = false;
            jobs_.cancel();
            break;
        }
    }
    Q_EMIT changed();
}

void FaceHistory::keepLive(const ViewFramePtr& frame) {
    const std::optional<SourceInfo>& source = feed_.source();
    // A frame comes again when the settings change.
    if (!isGathering_ || !frame || !source || !source->isLive() || frame->result.frame.seconds <= table_.end())
        return;
    const FrameResult& result = frame->result;
    table_.dropBefore(result.frame.seconds - liveSeconds);
    while (!table_.add(result.faces, result.index, result.frame.seconds))
        table_.dropBefore(table_.rows().front().seconds + 1);
    Q_EMIT changed();
}

std::function<std::optional<Error>(std::ostream&, const Progress&)> FaceHistory::csvWriter() const {
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    const FaceCsv csv(table_.fields());
    const auto gallery = std::make_shared<const GalleryState>(gallery_.state());
    const std::string header = csv.header(!isAscii(source.name) || !gallery->hasOnlyAsciiNames());
    if (source.isLive() || (isWhole_ && passSettings_ == wantedSettings())) {
        return [=, rows = std::make_shared<const std::deque<FaceRow>>(table_.rows())](std::ostream& out,
                                                                                      const Progress& progress) {
            out << header;
            for (const FaceRow& row : *rows) {
                progress.throwIfCancelled();
                const Person* person = row.person ? gallery->find(*row.person) : nullptr;
                out << csv.line(source.name, row, person ? person->name : "");
            }
            return std::optional<Error>();
        };
    }
    return [=, analyzer = analyzer_.get(), file = feed_.address(),
            settings = wantedSettings()](std::ostream& out, const Progress& progress) {
        std::optional<Error> warning;
        const auto write = [&](const FrameResult& result) {
            out << csv.lines(source.name, result.faces, result.index, result.frame.seconds);
            warning = result.error ? result.error : warning;
            progress.report(result.frame.seconds / std::max(source.duration, 1.0));
        };
        out << header;
        try {
            analyseSource(*analyzer, *openSource(file), settings, write, progress.stop);
        } catch (const IncompleteVideo& error) {
            warning = error;
        }
        progress.throwIfCancelled();
        return warning;
    };
}

} // namespace mien
