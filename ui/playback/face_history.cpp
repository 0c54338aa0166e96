#include "ui/playback/face_history.h"

#include "ui/common/text.h"
#include "vision/base/background_work.h"
#include "vision/base/csv.h"
#include "vision/base/limits.h"
#include "vision/pipeline/analyse.h"

#include <ostream>

namespace mien {

FaceHistory::FaceHistory(Feed& feed, const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings)
    : feed_(feed), analyzer_(analyzer), gallery_(gallery), settings_(settings) {
    connect(&feed, &Feed::sourceChanged, this, &FaceHistory::restart);
    connect(&feed.presenter(), &Presenter::frameChanged, this, &FaceHistory::keepLive);
    connect(&analyzer, &SharedAnalyzer::loaded, this, &FaceHistory::restart);
    connect(&settings, &ViewSettings::changed, this, &FaceHistory::followSettings);
    connect(&gallery, &GalleryService::changed, this, &FaceHistory::followSettings);
    feed.presenter().setNumbering([this](const FrameResult& result) { return numbersFor(result); });
}

void FaceHistory::setCharted(bool on) {
    const bool isLive = feed_.source() && feed_.source()->isLive();
    feed_.setCharted(on && isLive);
    if (std::exchange(isCharted_, on) == on)
        return;
    // Whoever switches off both the charts and the layer may not be allowed to compute expressions.
    if (isLive || (isOfVideo() && (on ? !isDetailed() : isPassing_ && !settings_.layers().expression)))
        restart();
}

bool FaceHistory::isOfVideo() const {
    return feed_.source() && feed_.source()->kind == SourceKind::Video;
}

void FaceHistory::followSettings() {
    const AnalysisSettings wanted = wantedSettings();
    if (!isOfVideo() || std::exchange(named_, wanted) == wanted)
        return;
    if (wanted.forDescribing() != passSettings_.forDescribing())
        return restart();
    TrackList::Decisions decisions;
    for (const auto& [visit, change] : gallery_.state().reassignments)
        if (visit >= firstVisitId_ && visit - firstVisitId_ < INT_MAX)
            decisions[static_cast<int>(visit - firstVisitId_)] = change.to;
    table_.tracks().nameAgain(wanted.matcher, wanted.strictness, decisions);
    Q_EMIT changed();
}

std::vector<int> FaceHistory::numbersFor(const FrameResult& result) {
    if (!isOfVideo())
        return {};
    const double seconds = result.frame.seconds;
    if (std::abs(seconds - std::exchange(numberedSeconds_, seconds)) > 1)
        numbers_.clear();
    std::map<int, int> known = std::exchange(numbers_, {});
    std::vector<int> numbers;
    for (const Face& face : result.faces) {
        const int own = face.track.value_or(0);
        // The two passes may find a face some frames apart.
        constexpr double slackSeconds = 0.25;
        std::optional<int> track = table_.trackAt(seconds, face.detection.box);
        if (!track && known[own] == 0 && table_.reaches(seconds))
            track = table_.trackAt(seconds, face.detection.box, slackSeconds);
        numbers.push_back(numbers_[own] = track.value_or(known[own]));
    }
    return numbers;
}

std::optional<int> FaceHistory::trackOf(const Face& face) const {
    if (!isOfVideo())
        return face.track;
    const auto found = numbers_.find(face.track.value_or(0));
    return found == numbers_.end() || found->second == 0 ? std::nullopt : std::optional(found->second);
}

QString FaceHistory::nameOf(const std::set<int>& tracks) const {
    const std::optional<PersonId> id = table_.tracks().personIn(tracks);
    const Person* person = id ? gallery_.state().find(*id) : nullptr;
    return person ? QString::fromStdString(person->name) : QString();
}

QString FaceHistory::status() const {
    if (!trouble_.isEmpty() || !isPassing_)
        return trouble_;
    const double duration = feed_.source().value_or(SourceInfo()).duration;
    return duration > 0 ? tr("Analysing… %1%").arg(qRound(100 * table_.end() / duration)) : tr("Analysing…");
}

AnalysisSettings FaceHistory::wantedSettings() const {
    const AnalysisSettings shown = settings_.analysis();
    return {.analyses = Analyses::forStudy(),
            .detector = shown.detector,
            .minFace = shown.minFace,
            .matcher = gallery_.state().matcher,
            .strictness = shown.strictness};
}

void FaceHistory::restart() {
    jobs_.cancel();
    table_ = FaceTable(analyzer_.get() ? analyzer_.get()->fields() : Fields(), feed_.cameraName());
    numbers_.clear();
    firstVisitId_ = randomId();
    trouble_.clear();
    isWhole_ = false;
    isPassing_ = isOfVideo();
    if (isPassing_)
        startPass();
    feed_.presenter().renumber();
    Q_EMIT restarted();
    Q_EMIT changed();
}

void FaceHistory::startPass() {
    using namespace std::chrono_literals;
    named_ = passSettings_ = wantedSettings();
    if (!isCharted_)
        passSettings_.analyses = Analyses(Watch::analyses).set(Analysis::Liveness, false);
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
        if (!table_.add(result.faces, result.index, result.frame.seconds))
            trouble_ =
                tr("The charts and summaries stop at %1, where the table is full. The faces' CSV has all of the video.")
                    .arg(Text::clock(table_.rows().back().seconds));
    }
    feed_.presenter().renumber();
    Q_EMIT changed();
}

void FaceHistory::keepLive(const ViewFramePtr& frame) {
    const std::optional<SourceInfo>& source = feed_.source();
    // A frame comes again when the settings change.
    if (!isCharted_ || !frame || !source || !source->isLive() || frame->result.frame.seconds <= table_.end())
        return;
    const FrameResult& result = frame->result;
    table_.dropBefore(result.frame.seconds - liveSeconds);
    if (result.settings.classifying != analyzer_.get()) // it has another classifier's classes
        return;
    while (table_.rows().size() + result.faces.size() > limits::timelineRows)
        table_.dropBefore(table_.rows().front().seconds + 1);
    table_.add(result.faces, result.index, result.frame.seconds);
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
