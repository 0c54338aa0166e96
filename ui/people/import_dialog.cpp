#include "ui/people/import_dialog.h"

#include "ui/common/controls.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/enrolling/thumbnail_strip.h"

#include <QPlainTextEdit>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>

namespace mien {

ImportDialog::ImportDialog(std::shared_ptr<const Import> found, QWidget* parent)
    : QDialog(parent), found_(std::move(found)) {
    constexpr std::size_t mostRows = 100;
    constexpr std::size_t mostFaces = 8;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Enrol These People?"));
    auto* content = new QWidget;
    auto* rows = new QVBoxLayout(content);
    const auto addRow = [&](const QString& title, std::span<const Sample> samples) {
        rows->addWidget(plainLabel(fontMetrics().elidedText(title, Qt::ElideMiddle, 60 * fontMetrics().height())));
        auto* strip = new ThumbnailStrip(56, 1, title);
        for (const Sample& sample : samples)
            strip->add(fromJpeg(sample.crop), QString::fromStdString(sample.origin));
        rows->addWidget(strip);
        return strip;
    };

    std::vector<Error> skipped = found_->skipped;
    for (const auto& [name, photo] : found_->unclear) {
        if (choices_.size() == mostRows) {
            skipped.push_back(photo.refusal());
            continue;
        }
        const QString title = tr("Which face in %1 is %2? Click it, or leave the photo out.");
        choices_.push_back(addRow(
            title.arg(QString::fromStdString(photo.file.filename()), QString::fromStdString(name)), photo.faces));
    }
    const std::vector<Enrolment>& people = found_->people;
    for (const auto& [name, samples] : std::span(people).first(std::min(people.size(), mostRows))) {
        ThumbnailStrip* strip =
            addRow(tr("%1: %2").arg(QString::fromStdString(name), Text::samples(static_cast<int>(samples.size()))),
                   std::span(samples).first(std::min(samples.size(), mostFaces)));
        strip->setSelectionMode(QAbstractItemView::NoSelection);
        strip->setFocusPolicy(Qt::NoFocus);
        strip->setVisible(!samples.empty() && !samples.front().crop.empty());
    }
    if (people.size() > mostRows)
        rows->addWidget(plainLabel(tr("and %Ln more", nullptr, static_cast<int>(people.size() - mostRows))));
    rows->addStretch();

    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setWidget(content);
    QBoxLayout* layout = createColumn({{scroll, 1}}, this);
    QStringList notes;
    for (const Error& warning : found_->warnings)
        notes << Text::of(warning);
    for (const Error& reason : skipped)
        notes << tr("Skipped: %1").arg(Text::of(reason));
    if (!notes.isEmpty()) {
        auto* details = new QPlainTextEdit(notes.join('\n'));
        details->setAccessibleName(tr("Warnings and skipped photos"));
        details->setReadOnly(true);
        details->setTabChangesFocus(true);
        details->setFixedHeight(6 * fontMetrics().height());
        layout->addWidget(details);
    }
    layout->addWidget(plainLabel(tr("Make sure that you have their consent.")));
    auto* buttons = dialogButtons(this, QDialogButtonBox::Cancel);
    QPushButton* enrol = buttons->addButton(tr("&Enrol"), QDialogButtonBox::AcceptRole);
    layout->addWidget(buttons);
    enrol->setDefault(true);
    resize(QSize(38 * fontMetrics().height(), 34 * fontMetrics().height()).boundedTo(0.9 * screen()->availableSize()));
}

std::vector<Enrolment> ImportDialog::chosen() const {
    std::vector<Enrolment> people = found_->people;
    for (std::size_t i = 0; i < choices_.size(); ++i)
        for (const QModelIndex& face : choices_[i]->selectionModel()->selectedIndexes())
            people.push_back({found_->unclear[i].name, {found_->unclear[i].photo.faces.at(face.row())}});
    return people;
}

} // namespace mien
