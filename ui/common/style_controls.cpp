#include "ui/common/style_controls.h"

#include "ui/common/cover_pictures.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/long_task.h"
#include "vision/analysis/analyzer.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPointer>
#include <QSpinBox>

namespace mien {
namespace {

constexpr int firstPictureRow = static_cast<int>(CoverStyle::Fill::Picture);
constexpr int chooserRow = firstPictureRow + static_cast<int>(ownCoverPictures.size());

} // namespace

StyleControls::StyleControls(CoverStyle style, QWidget* parent)
    : QObject(parent), fill(new QComboBox(parent)), size(new QSpinBox(parent)),
      heads(new QCheckBox(tr("&Whole heads"), parent)), style_(std::move(style)) {
    fill->setAccessibleName(tr("Style"));
    fill->addItems({tr("Blur"), tr("Pixelate"), tr("Solid"), tr("Smile"), tr("Flower"), tr("Cat"), tr("Silhouette"),
                    tr("Your Picture…")});
    for (int row = firstPictureRow; const char* name : ownCoverPictures)
        fill->setItemIcon(row++, QIcon(QString(":/covers/%1.svg").arg(name)));
    showFill();
    connect(fill, &QComboBox::activated, this, &StyleControls::chooseFill);

    size->setAccessibleName(tr("Size"));
    size->setRange(CoverStyle::leastSize, CoverStyle::mostSize);
    size->setSingleStep(10);
    size->setSuffix(QLocale().percent());
    size->setValue(style_.size);
    connect(size, &QSpinBox::valueChanged, this, [this](int percent) {
        style_.size = percent;
        Q_EMIT changed(style_);
    });

    const std::optional<Error> missing = noticeOfBasicBuild();
    heads->setObjectName("wholeHeads");
    heads->setToolTip(missing ? Text::of(*missing) : tr("Cover heads from any side, with hair and ears"));
    heads->setChecked(style_.coversHeads);
    heads->setEnabled(!missing || style_.coversHeads);
    connect(heads, &QCheckBox::toggled, this, [this](bool covers) {
        style_.coversHeads = covers;
        Q_EMIT changed(style_);
    });
}

void StyleControls::showFill() {
    const auto own = std::ranges::find(ownCoverPictures, style_.pictureName);
    const bool hasFile = own == ownCoverPictures.end();
    fill->removeItem(chooserRow + 1);
    if (hasFile)
        fill->addItem(
            fill->fontMetrics().elidedText(QString::fromStdString(std::filesystem::path(style_.pictureName).filename()),
                                           Qt::ElideMiddle, 8 * fill->fontMetrics().height()));
    fill->setCurrentIndex(style_.fill != CoverStyle::Fill::Picture ? static_cast<int>(style_.fill)
                          : hasFile                                ? chooserRow + 1
                                    : firstPictureRow + static_cast<int>(own - ownCoverPictures.begin()));
}

void StyleControls::chooseFill(int row) {
    if (row < chooserRow) {
        style_.fill = static_cast<CoverStyle::Fill>(std::min(row, firstPictureRow));
        if (row >= firstPictureRow)
            style_.pictureName = ownCoverPictures.at(row - firstPictureRow);
        Q_EMIT changed(style_ = withPictureLoaded(style_));
    } else if (row == chooserRow) {
        FileDialogs::open(fill->window(), tr("A Picture to Lay Over Faces"),
                          tr("Pictures (*.png *.svg *.webp *.jpg);;All files (*)"),
                          [self = QPointer<StyleControls>(this)](const QString& file) {
                              if (self)
                                  self->loadPicture(file.toStdString());
                          });
    } else {
        loadPicture(style_.pictureName);
    }
    showFill();
}

void StyleControls::loadPicture(const std::string& name) {
    CoverStyle wanted = style_;
    wanted.fill = CoverStyle::Fill::Picture;
    wanted.pictureName = name;
    runLongTask(
        fill->window(), tr("Reading the picture…"), [wanted](const Progress&) { return withPictureLoaded(wanted); },
        [self = QPointer<StyleControls>(this)](const CoverStyle& loaded) {
            if (!self)
                return;
            Q_EMIT self->changed(self->style_ = loaded);
            self->showFill();
        });
}

} // namespace mien
