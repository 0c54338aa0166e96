#include "ui/viewer/timeline/study_export.h"

#include "ui/common/controls.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/long_task.h"
#include "vision/study/summary.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QSvgGenerator>

#include <ostream>

namespace mien {
namespace {

auto writerOf(std::string bytes, std::optional<Error> warning = {}) {
    return [bytes = std::move(bytes), warning = std::move(warning)](std::ostream& out, const Progress& /*progress*/) {
        out << bytes;
        return warning;
    };
}

/// For print, whatever the window looks like.
QPalette paperPalette() {
    QPalette palette(Qt::white, Qt::white);
    palette.setColor(QPalette::WindowText, 0x1B1D21);
    palette.setColor(QPalette::PlaceholderText, 0x5B606A);
    palette.setColor(QPalette::Base, 0xF5F6F8);
    return palette;
}

} // namespace

StudyExport::StudyExport(const Feed& feed, const FaceHistory& history, const MarkerBook& markers,
                         GalleryService& gallery, Charts* charts)
    : QObject(charts), table(createAction(this, "exportTable", tr("Every &Frame as CSV…"))),
      summary(createAction(this, "exportSummary", tr("&Summary as CSV…"))),
      chartsAsPng(createAction(this, "exportPng", tr("Charts as &PNG…"))),
      chartsAsSvg(createAction(this, "exportSvg", tr("Charts as S&VG…"))), feed_(feed), history_(history),
      markers_(markers), gallery_(gallery), charts_(charts) {
    offerFile(table, Text::tr("CSV (*.csv)"), tr("faces") + ".csv", [this] { return history_.csvWriter(); });
    offerFile(summary, Text::tr("CSV (*.csv)"), tr("summary") + ".csv", [this] { return summaryWriter(); });
    offerFile(chartsAsPng, tr("PNG (*.png)"), tr("charts") + ".png", [this] { return chartsWriter(false); });
    offerFile(chartsAsSvg, tr("SVG (*.svg)"), tr("charts") + ".svg", [this] { return chartsWriter(true); });
    connect(&history, &FaceHistory::changed, this, &StudyExport::showState);
    showState();
}

void StudyExport::showState() {
    const bool isVideo = feed_.source() && feed_.source()->kind == SourceKind::Video;
    const bool hasRows = !history_.table().rows().empty();
    table->setEnabled(isVideo || hasRows);
    summary->setEnabled(isVideo && hasRows && history_.isDetailed() && !history_.isPassing());
    for (QAction* action : {chartsAsPng, chartsAsSvg})
        action->setEnabled(hasRows && (!isVideo || history_.isDetailed()));
}

void StudyExport::offerFile(QAction* action, const QString& filter, const QString& ending,
                            const std::function<Writer()>& prepare) {
    connect(action, &QAction::triggered, this, [=, this] {
        const QString source = QFileInfo(QString::fromStdString(feed_.cameraName())).completeBaseName();
        // Prepared now, since a live source may have changed by the time that the file is chosen.
        FileDialogs::save(charts_->window(), Text::tr("Export"), filter, folder_ + (source + ' ' + ending).trimmed(),
                          [this, writer = prepare()](const Destination& file) { save(file, writer); });
    });
}

StudyExport::Writer StudyExport::summaryWriter() const {
    const auto nameOf = [this](const std::set<int>& tracks) { return history_.nameOf(tracks).toStdString(); };
    std::optional<Error> warning;
    if (!history_.trouble().isEmpty())
        warning = Error("The summary covers only what could be analysed. %1", {history_.trouble().toStdString()});
    return writerOf(
        summaryCsv(history_.table(), feed_.source().value_or(SourceInfo()).name, markers_.markers(), nameOf), warning);
}

StudyExport::Writer StudyExport::chartsWriter(bool asSvg) const {
    constexpr int width = 1200;
    constexpr int pngScale = 2;
    QFont font = charts_->font();
    font.setPixelSize(13);
    const QFontMetrics metrics(font);
    ChartSheet::Content content = charts_->content();
    const auto lanes = static_cast<int>(chosenLanes(history_.table().fields(), {}, content.curves).size() *
                                        std::max<std::size_t>(content.subjects.size(), 1));
    const ChartSheet sheet(history_.table(), content, {width, lanes * 8 * metrics.height()}, font, paperPalette());
    const int heading = 2 * metrics.height();
    const QSize size(width, heading + ChartSheet::rulerHeight(metrics) + sheet.lanesHeight() + 4);

    QStringList title{QString::fromStdString(feed_.cameraName())};
    for (const Subject& subject : content.subjects)
        title << subject.title;
    const auto paint = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.fillRect(QRect({}, size), Qt::white);
        QFont bold = font;
        bold.setBold(true);
        painter.setFont(bold);
        painter.drawText(QPointF(8, 6 + metrics.ascent()), Text::oneLine(title.join(" — ")));
        painter.translate(0, heading);
        sheet.paintRuler(painter, markers_.markers(), {});
        painter.translate(0, ChartSheet::rulerHeight(metrics));
        sheet.paintLanes(painter);
        for (const Marker& marker : markers_.markers())
            sheet.paintMarker(painter, marker, false);
        sheet.paintLegends(painter, {});
    };
    QBuffer bytes;
    if (asSvg) {
        QSvgGenerator drawing;
        drawing.setOutputDevice(&bytes);
        drawing.setSize(size);
        drawing.setViewBox(QRect({}, size));
        paint(drawing);
    } else {
        QImage picture(size * pngScale, QImage::Format_RGB32);
        picture.setDevicePixelRatio(pngScale);
        paint(picture);
        picture.save(&bytes, "PNG");
    }
    return writerOf(bytes.data().toStdString());
}

void StudyExport::save(const Destination& destination, const Writer& writer) {
    const QString file = QString::fromStdString(destination.path);
    folder_ = QFileInfo(file).absolutePath() + '/';
    const std::vector<std::filesystem::path> spared{gallery_.file(), feed_.address(), markers_.file()};
    const auto write = [destination, writer, spared](const Progress& progress) {
        std::optional<Error> warning;
        PendingFile output(destination, spared);
        output.write([&](std::ostream& stream) { warning = writer(stream, progress); });
        output.commit();
        return warning;
    };
    runLongTask(charts_->window(), tr("Writing %1…").arg(QFileInfo(file).fileName()), write,
                [this, file](const std::optional<Error>& warning) {
                    Q_EMIT gallery_.announced(Text::tr("Saved %1").arg(file));
                    if (warning)
                        showMessage(charts_->window(), Text::of(*warning));
                });
}

} // namespace mien
