#include "ui/people/person_details.h"

#include "ui/common/controls.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/enrolling/similar_name.h"
#include "ui/enrolling/thumbnail_strip.h"
#include "vision/gallery/enrolment/samples.h"

#include <QCheckBox>
#include <QDateTime>
#include <QGridLayout>
#include <QInputDialog>
#include <QPushButton>
#include <QShortcut>

namespace mien {
namespace {

constexpr int sampleIdRole = Qt::UserRole;

QString nameOf(const Person& person) {
    return QString::fromStdString(person.name);
}

struct ReviewedSample {
    Sample sample;
    QImage picture;
    bool isOdd;
    bool isPoor;
};

/// The latest samples, with odd or poor samples first.
std::vector<ReviewedSample> reviewSamples(const std::vector<Sample>& all) {
    constexpr std::size_t mostShown = 500;
    const std::span samples = std::span(all).last(std::min(all.size(), mostShown));
    const std::vector<bool> odd = oddOnesOut(samples);
    std::vector<ReviewedSample> reviewed;
    for (std::size_t i = 0; i < samples.size(); ++i)
        reviewed.push_back({samples[i], fromJpeg(samples[i].crop), odd[i], flawOf(samples[i]) != Flaw::None});
    std::stable_partition(reviewed.begin(), reviewed.end(),
                          [](const ReviewedSample& one) { return one.isOdd || one.isPoor; });
    return reviewed;
}

QInputDialog* question(QWidget* parent, const QString& title, const QString& text) {
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(Text::literal(Text::wrappable(text)));
    dialog->findChild<QLabel*>()->setWordWrap(true);
    dialog->findChild<QLabel*>()->setTextFormat(Qt::PlainText);
    return dialog;
}

} // namespace

PersonDetails::PersonDetails(GalleryService& gallery, const PeopleModel& people, ViewSettings& settings)
    : gallery_(gallery), people_(people), settings_(settings), name_(plainLabel()), lastSeen_(hintLabel()),
      count_(plainLabel()), samples_(new ThumbnailStrip(80, 1, tr("The person's samples"))),
      keepVisible_(new QCheckBox(tr("&Keep visible when blurring"))) {
    name_->setFont(bolder(font(), 1.5));
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    samples_->setMaximumHeight(QWIDGETSIZE_MAX);
    auto* buttons = new QGridLayout;
    createColumn({name_, lastSeen_, count_, {samples_, 1}, keepVisible_, buttons}, this)->setContentsMargins({});
    int place = 0;
    const auto addButton = [&](const char* name, const QString& text, void (PersonDetails::*action)()) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, action);
        buttons->addWidget(button, place / 2, place % 2);
        ++place;
        return button;
    };
    addButton("rename", tr("Re&name…"), &PersonDetails::askToRename);
    addButton("merge", tr("&Merge Into…"), &PersonDetails::askToMerge);
    QPushButton* removeOne = addButton("removeSample", tr("Remove S&ample"), &PersonDetails::removeSample);
    addButton("remove", tr("&Remove Person"), &PersonDetails::remove);

    removeOne->setEnabled(false);
    connect(samples_, &QListWidget::itemSelectionChanged, this,
            [=, this] { removeOne->setEnabled(!samples_->selectedItems().isEmpty()); });
    new QShortcut(QKeySequence::Delete, samples_, this, &PersonDetails::removeSample, Qt::WidgetShortcut);
    connect(keepVisible_, &QCheckBox::clicked, this,
            [this](bool keep) { settings_.setKept(selected_.value().id, keep); });
}

void PersonDetails::setLastSeen(const QString& text) {
    lastSeen_->setText(text);
}

void PersonDetails::select(std::optional<Person> person) {
    selected_ = std::move(person);
    samples_->clearSelection();
    samples_->clear();
    if (!selected_)
        return;
    name_->setText(Text::wrappable(nameOf(*selected_)));
    count_->setText(Text::samples(selected_->samples));
    keepVisible_->setChecked(settings_.visibility().keptPeople.contains(selected_->id));
    const PersonId id = selected_->id;
    gallery_.use(
        Access::Read, this, [id](const Gallery& gallery) { return reviewSamples(gallery.people.samplesOf(id)); },
        [this, id](const std::vector<ReviewedSample>& reviewed) {
            if (!selected_ || selected_->id != id)
                return;
            samples_->clear();
            for (const auto& [sample, picture, isOdd, isPoor] : reviewed) {
                const QString when =
                    locale().toString(QDateTime::fromSecsSinceEpoch(sample.enrolled), QLocale::ShortFormat);
                QStringList lines{tr("From %1, %2").arg(QString::fromStdString(sample.origin), when)};
                if (isOdd)
                    lines << tr("It doesn't look like this person's other samples.");
                if (isPoor)
                    lines << tr("It is small, dark, blurred or turned away.");
                samples_->add(picture, lines.join('\n'), isOdd || isPoor)
                    ->setData(sampleIdRole, static_cast<qint64>(sample.id));
            }
        });
}

void PersonDetails::askToRename() {
    if (!selected_)
        return;
    const Person person = *selected_;
    QInputDialog* dialog = question(this, tr("Rename"), tr("A new name for %1:").arg(nameOf(person)));
    dialog->setTextValue(nameOf(person));
    dialog->setOkButtonText(tr("Rename"));
    const auto rename = [this, person](const QString& name) {
        gallery_.edit(tr("Renamed %1 to %2").arg(nameOf(person), name),
                      [person, name](Gallery& gallery) { return gallery.rename(person.id, name.toStdString()); });
    };
    connect(dialog, &QInputDialog::textValueSelected, this,
            [=, this](const QString& typed) { settleName(this, gallery_.state(), typed, rename, person.id); });
    dialog->open();
}

void PersonDetails::askToMerge() {
    const Person person = selected_.value();
    QStringList others;
    for (const Person& other : people_.people())
        if (other.id != person.id)
            others << nameOf(other);
    if (others.isEmpty()) {
        showMessage(this, tr("Nobody else is enrolled to merge with."), false);
        return;
    }
    QInputDialog* dialog = question(this, tr("Merge"), tr("Give the samples and visits of %1 to:").arg(nameOf(person)));
    dialog->setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog->setComboBoxItems(others);
    dialog->setTextValue(others.first());
    dialog->setOkButtonText(tr("Merge"));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, person, people = people_.people()](const QString& name) {
                const auto chosen = std::ranges::find(people, name, nameOf);
                if (chosen == people.end())
                    return;
                const PersonId into = chosen->id;
                gallery_.edit(tr("Merged %1 into %2").arg(nameOf(person), name),
                              [=](Gallery& gallery) { return gallery.merge(person.id, into); });
            });
    dialog->open();
}

void PersonDetails::remove() {
    if (selected_)
        gallery_.remove(*selected_);
}

void PersonDetails::removeSample() {
    if (!selected_ || samples_->selectedItems().isEmpty())
        return;
    if (selected_->samples == 1)
        return remove();
    const qint64 id = samples_->selectedItems().first()->data(sampleIdRole).toLongLong();
    gallery_.edit(tr("Removed a sample of %1").arg(nameOf(*selected_)),
                  [person = selected_->id, id](Gallery& gallery) { return gallery.removeSample(person, id); });
}

} // namespace mien
