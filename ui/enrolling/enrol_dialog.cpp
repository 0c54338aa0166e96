#include "ui/enrolling/enrol_dialog.h"

#include "ui/common/controls.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/enrolling/similar_name.h"
#include "ui/enrolling/thumbnail_strip.h"
#include "vision/faces/quality.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/gallery/names.h"

#include <QCompleter>
#include <QDir>
#include <QFormLayout>
#include <QPushButton>

namespace mien {
namespace {

QString shortPath(const std::filesystem::path& file) {
    const QString path = QDir().absoluteFilePath(QString::fromStdString(file));
    return path.startsWith(QDir::homePath() + '/') ? '~' + path.mid(QDir::homePath().size()) : path;
}

QWidget* withWarningSign(QLabel* text) {
    auto* row = new QWidget;
    auto* sign = new QLabel;
    sign->setPixmap(row->style()->standardIcon(QStyle::SP_MessageBoxWarning).pixmap(24));
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->addWidget(sign, 0, Qt::AlignTop);
    layout->addWidget(text, 1);
    return row;
}

} // namespace

Candidate Candidate::of(const Face& face, const std::string& origin, bool isChosen) {
    return {sampleOf(face, origin), toImage(face.chip), flawForNaming(face) != Flaw::None, isChosen};
}

Candidate Candidate::of(const Sample& sample) {
    return {sample, fromJpeg(sample.crop)};
}

EnrolDialog::EnrolDialog(GalleryService& gallery, PeopleModel& people, std::vector<Candidate> candidates,
                         const QString& name, const QString& skipped, QWidget* parent)
    : QDialog(parent), gallery_(gallery), candidates_(std::move(candidates)),
      faces_(new ThumbnailStrip(72, candidates_.size() > 5 ? 2 : 1, tr("Faces to enrol"))), name_(new QLineEdit(name)),
      warning_(plainLabel()), warningRow_(withWarningSign(warning_)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Enrol a Person"));
    const bool isChoice = candidates_.size() > 1;
    faces_->setSelectionMode(isChoice ? QAbstractItemView::MultiSelection : QAbstractItemView::NoSelection);
    faces_->setFocusPolicy(isChoice ? Qt::StrongFocus : Qt::NoFocus);
    for (const Candidate& candidate : candidates_)
        faces_->add(candidate.picture, QString::fromStdString(candidate.sample.origin))
            ->setSelected(isChoice && candidate.isChosen);
    auto* completer = new QCompleter(&people, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    name_->setCompleter(completer);
    name_->setAccessibleName(tr("Name"));
    name_->selectAll();

    auto* buttons = dialogButtons(this, QDialogButtonBox::Cancel);
    enrol_ = buttons->addButton(tr("&Enrol"), QDialogButtonBox::AcceptRole);
    enrol_->setObjectName("enrol");

    auto* layout = new QFormLayout(this);
    layout->setVerticalSpacing(10);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    faces_->setMinimumWidth(isChoice ? 440 : 320);
    if (isChoice)
        layout->addRow(plainLabel(tr("Click the faces that are this person's. The highlighted ones are enrolled.")));
    layout->addRow(faces_);
    faces_->setHidden(candidates_.empty());
    if (!skipped.isEmpty())
        layout->addRow(plainLabel(skipped));
    layout->addRow(tr("&Name:"), name_);
    layout->addRow(warningRow_);
    if (!candidates_.empty()) {
        layout->addRow(plainLabel(tr("Ask for this person's consent first.")));
        layout->addRow(hintLabel(tr("To know them again, Mien keeps their name and this face. Both are stored on this "
                                    "computer only, in %1, until you remove them under People.")
                                     .arg(shortPath(gallery.file()))));
    }
    layout->addRow(buttons);
    enrol_->setDefault(true); // only works once the button is in the dialog

    connect(name_, &QLineEdit::textChanged, this, &EnrolDialog::review);
    connect(faces_, &QListWidget::itemSelectionChanged, this, &EnrolDialog::review);
    name_->setFocus();
    review();
}

void EnrolDialog::correct(const Correction& correction) {
    correction_ = correction;
    if (correction.wrong) {
        setWindowTitle(tr("Who Is This?"));
        enrol_->setText(tr("C&orrect"));
    }
    review();
}

Enrolment EnrolDialog::enrolment() const {
    Enrolment chosen{name_->text().toStdString(), {}};
    for (int i = 0; i < faces_->count(); ++i)
        if (faces_->count() == 1 || faces_->item(i)->isSelected())
            chosen.samples.push_back(candidates_[i].sample);
    return chosen;
}

void EnrolDialog::review() {
    Enrolment chosen = enrolment();
    QStringList warnings;
    bool hasName = !name_->text().trimmed().isEmpty();
    try {
        chosen.name = hasName ? normalisedName(chosen.name) : "";
    } catch (const Error& error) {
        warnings << Text::of(error);
        hasName = false;
    }
    // A few samples tell as much as all, and keep typing fluid with a large gallery.
    chosen.samples.resize(std::min<std::size_t>(chosen.samples.size(), 12));
    // When correcting a name, the user already knows that the face resembles someone else.
    if (const std::shared_ptr<const Matcher>& matcher = gallery_.state().matcher;
        matcher && !(correction_ && correction_->wrong))
        for (const Error& warning : warningsFor(chosen, *matcher))
            warnings << Text::of(warning);
    if (const std::vector<bool> odd = oddOnesOut(chosen.samples); std::count(odd.begin(), odd.end(), true) > 0)
        warnings << tr("These faces don't all look like one person: see the one from %1.")
                        .arg(QString::fromStdString(
                            chosen.samples[std::find(odd.begin(), odd.end(), true) - odd.begin()].origin));
    if (candidates_.size() == 1 && candidates_.front().isPoor)
        warnings << tr("This face is small, dark, blurred or turned away, so it makes a poor sample.");

    warning_->setText(Text::wrappable(warnings.join('\n')));
    warningRow_->setVisible(!warnings.isEmpty());
    enrol_->setEnabled(hasName && (!chosen.samples.empty() || correction_));
}

void EnrolDialog::accept() {
    if (enrol_->isEnabled())
        settleName(this, gallery_.state(), name_->text(), [this](const QString& name) { enrolAs(name); });
}

void EnrolDialog::enrolAs(const QString& name) {
    name_->setText(name);
    // The dialog stays until the samples are safe, so that a failure doesn't lose them.
    const Enrolment chosen = enrolment();
    if (correction_) {
        Correction correction = *correction_;
        std::tie(correction.name, correction.faces) = std::tie(chosen.name, chosen.samples);
        const auto close = [dialog = QPointer(this)] {
            if (dialog)
                dialog->QDialog::accept();
        };
        return gallery_.edit(
            tr("Named the face %1").arg(QString::fromStdString(normalisedName(chosen.name))),
            [correction](Gallery& gallery) { return gallery.correct(correction); }, close, Access::Write);
    }
    const auto add = [chosen](Gallery& gallery) { return gallery.add(std::span(&chosen, 1)); };
    gallery_.use(Access::Write, this, add, [this, chosen](const Gallery::Added& added) {
        Q_EMIT gallery_.announced(
            tr("Added %1 of %2")
                .arg(Text::samples(added.samples), QString::fromStdString(normalisedName(chosen.name))));
        QDialog::accept();
    });
}

} // namespace mien
