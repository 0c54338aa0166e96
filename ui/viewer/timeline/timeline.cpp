#include "ui/viewer/timeline/timeline.h"

#include "ui/common/controls.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/viewer/faces_model.h"
#include "ui/viewer/timeline/charts.h"

#include <QFileInfo>

namespace mien {

Timeline::Timeline(Feed& feed, FaceChoice& choice, const SharedAnalyzer& analyzer, GalleryService& gallery,
                   ViewSettings& settings, Preferences& preferences)
    : shown(checkable(createAction(this, "timeline", tr("&Timeline"), {Qt::Key_F8}, iconOf("chart"),
                                   tr("Charts of the chosen face's expression, head and eyes")))),
      exportTable(createAction(this, "exportTable", tr("Export the Faces as CS&V…"), {}, iconOf("save"),
                               tr("Save a row for every face in every frame"))),
      feed_(feed), choice_(choice), gallery_(gallery), settings_(settings), preferences_(preferences),
      history_(feed, analyzer, gallery, settings), charts_(new Charts(history_.table())), title_(plainLabel()),
      status_(hintLabel()) {
    exportTable->setIconText(tr("Export CSV…"));
    title_->setObjectName("chartedFace");
    title_->setFont(bolder(font()));
    title_->setWordWrap(false);

    QBoxLayout* heading = createRow({title_, {status_, 1}, flatButton(exportTable, Qt::ToolButtonTextBesideIcon)});
    heading->setContentsMargins(8, 0, 6, 0);
    heading->setSpacing(12);
    QBoxLayout* layout = createColumn({heading, {charts_, 1}}, this);
    layout->setContentsMargins({});
    layout->setSpacing(0);

    connect(shown, &QAction::triggered, this, [this](bool on) { isWanted() = on; });
    connect(shown, &QAction::toggled, &history_, &FaceHistory::setGathering);
    connect(exportTable, &QAction::triggered, this, [this] {
        FileDialogs::save(window(), Text::tr("Export"), Text::tr("CSV (*.csv)"), "faces.csv",
                          [this](const Destination& file) { save(file); });
    });
    connect(charts_, &Charts::seekRequested, &feed, &Feed::seek);
    connect(charts_, &Charts::stepRequested, &feed, &Feed::step);
    connect(&feed, &Feed::sourceChanged, this, &Timeline::showSource);
    connect(&history_, &FaceHistory::restarted, this, [this] { track_ = chartedNumber_ = std::nullopt; });
    connect(&history_, &FaceHistory::changed, charts_, &Charts::refresh);

    throttle_.setSingleShot(true);
    throttle_.setInterval(120);
    const auto followSoon = [this] {
        if (!throttle_.isActive() && shown->isChecked())
            throttle_.start();
    };
    connect(&throttle_, &QTimer::timeout, this, &Timeline::followChoice);
    connect(&history_, &FaceHistory::changed, this, followSoon);
    connect(&choice, &FaceChoice::changed, this, followSoon);
    connect(shown, &QAction::toggled, this, followSoon);
    connect(&feed.presenter(), &Presenter::frameChanged, this, [this, followSoon](const ViewFramePtr& frame) {
        charts_->setTime(frame ? frame->result.frame.seconds : 0);
        followSoon();
    });
    showSource();
}

void Timeline::showSource() {
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    const bool moves = source.kind != SourceKind::Photo;
    shown->setEnabled(moves);
    shown->setChecked(moves && isWanted());
    exportTable->setEnabled(source.kind == SourceKind::Video);
    if (moves)
        charts_->setSource(source.isLive(), source.duration);
}

void Timeline::followChoice() {
    const FaceTable& table = history_.table();
    const ViewFramePtr frame = feed_.presenter().frame();
    const std::vector<Face> none;
    const std::vector<Face>& faces = frame ? frame->result.faces : none;
    // The charts stay with one person, even out of view, unless the user chooses another.
    const bool needsSomeone =
        !track_ || (isLive() && table.rowsOf(charts_->tracks(), table.end() - 5, table.end()).empty());
    const std::optional<std::size_t> chosen = needsSomeone ? choice_.orLargestAmong(faces) : choice_.among(faces);
    if (chosen) {
        // The background pass may not have reached this frame. Don't leave another face's charts showing then.
        const std::optional<int> track = table.trackAt(frame->result.frame.seconds, faces[*chosen].detection.box);
        if (track || numberOf(faces, *chosen) != chartedNumber_)
            track_ = track;
    }
    if (!track_ && !chosen && !table.rows().empty() && !isLive())
        track_ = table.rows().front().track;
    charts_->setTracks(track_ ? table.tracksLike(*track_) : std::set<int>());

    if (!track_)
        title_->clear();
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (charts_->tracks().contains(
                table.trackAt(frame->result.frame.seconds, faces[i].detection.box).value_or(0))) {
            chartedNumber_ = numberOf(faces, i);
            const QString title = FacesModel::titleOf(*frame, i);
            const bool needsNumber = faces.size() > 1 && !title.endsWith(QString::number(*chartedNumber_));
            title_->setText(
                title_->fontMetrics().elidedText(needsNumber ? tr("%1 · %2").arg(*chartedNumber_).arg(title) : title,
                                                 Qt::ElideRight, 12 * fontMetrics().height()));
        }
    }
    showStatus();
}

void Timeline::showStatus() {
    const double duration = feed_.source().value_or(SourceInfo()).duration;
    const FaceTable& table = history_.table();
    const bool hasOthers = feed_.presenter().frame() && feed_.presenter().frame()->result.faces.size() > 1;
    if (isLive())
        exportTable->setEnabled(!table.rows().empty());
    if (!history_.trouble().isEmpty())
        status_->setText(Text::wrappable(history_.trouble()));
    else if (history_.isPassing())
        status_->setText(duration > 0 ? tr("Analysing… %1%").arg(qRound(100 * table.end() / duration))
                                      : tr("Analysing…"));
    else if (table.rows().empty())
        status_->setText(isLive() ? tr("No face yet") : tr("No face was found."));
    else if (const Layers& layers = settings_.layers(); isLive() && (!layers.expression || !layers.eyes))
        status_->setText(tr("A layer that is off has no chart."));
    else
        status_->setText(hasOthers && !choice_.number() ? tr("Click a face to chart it.") : QString());
}

void Timeline::save(const Destination& destination) {
    if (!feed_.source())
        return;
    const QString file = QString::fromStdString(destination.path);
    const auto write =
        [destination, writer = history_.csvWriter(),
         spared = std::vector<std::filesystem::path>{gallery_.file(), feed_.address()}](const Progress& progress) {
            std::optional<Error> warning;
            PendingFile output(destination, spared);
            output.write([&](std::ostream& stream) { warning = writer(stream, progress); });
            output.commit();
            return warning;
        };
    runLongTask(window(), tr("Writing %1…").arg(QFileInfo(file).fileName()), write,
                [this, file](const std::optional<Error>& warning) {
                    Q_EMIT gallery_.announced(Text::tr("Saved %1").arg(file));
                    if (warning)
                        showMessage(window(), Text::of(*warning));
                });
}

} // namespace mien
