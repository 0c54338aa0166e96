#include "ui/photos/scan_bar.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <QProgressBar>
#include <QPushButton>

namespace mien {

ScanBar::ScanBar(const AlbumService& album, QAction* stop)
    : album_(album), folder_(plainLabel()), summary_(plainLabel()), progress_(new QProgressBar),
      problems_(new QPushButton), stop_(flatButton(stop)) {
    folder_->setFont(bolder(font()));
    folder_->setWordWrap(false);
    summary_->setObjectName("scanSummary");
    progress_->setAccessibleName(tr("Photos scanned"));
    progress_->setFormat(tr("%v of %m"));
    progress_->setFixedWidth(12 * fontMetrics().height());
    problems_->setObjectName("scanProblems");
    QBoxLayout* layout = createRow({folder_, {summary_, 1}, problems_, progress_, stop_}, this);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addStrut(problems_->sizeHint().height());

    connect(problems_, &QPushButton::clicked, this, &ScanBar::listProblems);
    connect(&album, &AlbumService::statusChanged, this, &ScanBar::showState);
    connect(&album, &AlbumService::rememberedChanged, this, &ScanBar::showState);
    connect(&album, &AlbumService::groupsChanged, this, [this] {
        warnings_.clear();
        copies_ = videos_ = 0;
        for (const AlbumPhoto& photo : album_.grouped()->album->photos) {
            videos_ += photo.isVideo ? 1 : 0;
            copies_ += photo.files.size() - 1;
            if (!photo.warning.empty())
                warnings_ << QString::fromStdString(photo.warning);
        }
        showState();
    });
    showState();
}

void ScanBar::showState() {
    const AlbumService::Status& status = album_.status();
    const Album& album = *album_.grouped()->album;
    const std::filesystem::path& folder = album_.folder();
    const std::string name = folder.has_filename() ? folder.filename() : folder.parent_path().filename();
    folder_->setText(
        folder_->fontMetrics().elidedText(QString::fromStdString(name), Qt::ElideMiddle, 14 * fontMetrics().height()));

    QStringList parts{tr("%1 in %2.")
                          .arg(Text::faces(album.faces.size()),
                               Text::photos(album.photos.size() - std::min(videos_, album.photos.size())))};
    if (videos_ > 0)
        parts << tr("Videos: %L1.").arg(videos_);
    if (!album_.leftOut().empty())
        parts << tr("Folders left out: %L1.").arg(album_.leftOut().size());
    if (copies_ > 0)
        parts << tr("Copies, not counted: %L1.").arg(copies_);
    if (status.wasStopped)
        parts << tr("Stopped before the end.");
    if (status.failure && !album.faces.empty())
        parts << Text::of(*status.failure);
    summary_->setText(parts.join(' '));

    progress_->setVisible(status.isScanning || status.isGrouping);
    stop_->setVisible(status.isScanning);
    progress_->setMaximum(status.isScanning ? static_cast<int>(status.due) : 0);
    progress_->setValue(static_cast<int>(status.done));
    const std::size_t unreadable = status.report.unreadable.size();
    problems_->setVisible(unreadable > 0 || !status.report.passedOver.empty() || !warnings_.isEmpty());
    problems_->setText(unreadable > 0 ? tr("Unreadable: %L1…").arg(unreadable) : tr("Not Everything Was Read…"));
}

void ScanBar::listProblems() {
    const ScanReport& report = album_.status().report;
    QStringList lines;
    for (const Error& error : report.unreadable)
        lines << Text::of(error);
    for (const Error& warning : report.passedOver)
        lines << Text::of(warning);
    lines << warnings_;
    constexpr int mostAtOnce = 5;
    showMessage(window(), lines.mid(0, mostAtOnce).join("\n\n"), true,
                lines.size() > mostAtOnce ? lines.join('\n') : QString());
}

} // namespace mien
