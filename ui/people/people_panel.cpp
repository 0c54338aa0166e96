#include "ui/people/people_panel.h"

#include "ui/common/controls.h"
#include "ui/common/drops.h"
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
#include <QSortFilterProxyModel>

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

PeoplePanel::PeoplePanel(GalleryService& gallery, PeopleModel& people, ViewSettings& settings, QAction* undo)
    : gallery_(gallery), people_(people), settings_(settings), filtered_(new QSortFilterProxyModel(this)),
      search_(searchField(tr("Search"), tr("Search people"))),
      list_(new RowList(filtered_, new RowDelegate, tr("Enrolled people"))) {
    setAcceptDrops(true);
    filtered_->setSourceModel(&people);
    filtered_->setFilterCaseSensitivity(Qt::CaseInsensitive);
    search_->setAcceptDrops(false);
    details_ = createDetails();

    auto* layout = new QGridLayout(this);
    layout->addWidget(search_, 0, 0);
    layout->addWidget(toolButton(undo), 0, 1);
    layout->addWidget(list_, 1, 0, 1, 2);
    layout->addWidget(details_, 2, 0, 1, 2);
    layout->setRowStretch(1, 1);

    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
        filtered_->setFilterFixedString(text.trimmed().normalized(QString::NormalizationForm_C));
        restoreSelection();
    });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const QModelIndexList rows = list_->selectionModel()->selectedIndexes();
        select(rows.isEmpty() ? std::nullopt
                              : std::optional(people_.people().at(filtered_->mapToSource(rows.first()).row())));
    });
    connect(filtered_, &QAbstractItemModel::modelReset, this, &PeoplePanel::restoreSelection, Qt::QueuedConnection);
    const auto toFirstMatch = [this] {
        list_->setFocus();
        list_->setCurrentIndex(filtered_->index(0, 0));
    };
    connect(search_, &QLineEdit::returnPressed, this, toFirstMatch);
    new QShortcut(Qt::Key_Down, search_, toFirstMatch, Qt::WidgetShortcut);
    new QShortcut(Qt::Key_F2, list_, this, &PeoplePanel::askToRename, Qt::WidgetShortcut);
    new QShortcut(QKeySequence::Delete, list_, this, &PeoplePanel::remove, Qt::WidgetShortcut);
    restoreSelection();
}

QWidget* PeoplePanel::createDetails() {
    samples_ = new ThumbnailStrip(48, 1, tr("The person's samples"));
    keepVisible_ = new QCheckBox(tr("&Keep visible when blurring"));
    auto* details = new QWidget;
    auto* layout = new QGridLayout(details);
    layout->setContentsMargins({});
    layout->addWidget(samples_, 0, 0, 1, 2);
    layout->addWidget(keepVisible_, 1, 0, 1, 2);
    int place = 0;
    const auto addButton = [&](const char* name, const QString& text, void (PeoplePanel::*action)()) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, action);
        layout->addWidget(button, 2 + place / 2, place % 2);
        ++place;
        return button;
    };
    addButton("rename", tr("Re&name…"), &PeoplePanel::askToRename);
    addButton("merge", tr("&Merge Into…"), &PeoplePanel::askToMerge);
    QPushButton* removeOne = addButton("removeSample", tr("Remove S&ample"), &PeoplePanel::removeSample);
    addButton("remove", tr("&Remove Person"), &PeoplePanel::remove);

    removeOne->setEnabled(false);
    connect(samples_, &QListWidget::itemSelectionChanged, this,
            [=, this] { removeOne->setEnabled(!samples_->selectedItems().isEmpty()); });
    new QShortcut(QKeySequence::Delete, samples_, this, &PeoplePanel::removeSample, Qt::WidgetShortcut);
    connect(keepVisible_, &QCheckBox::clicked, this,
            [this](bool keep) { settings_.setKept(selected_.value().id, keep); });
    return details;
}

void PeoplePanel::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

void PeoplePanel::restoreSelection() {
    const GalleryState& state = gallery_.state();
    list_->setPlaceholder(
        state.trouble ? Text::of(*state.trouble)
        : state.people.empty()
            ? tr("Nobody is enrolled yet.\n\nClick a face in the video to name it, or drop photos here.")
            : tr("Nobody has that name."));
    const QModelIndex row = selected_ ? filtered_->mapFromSource(people_.indexOf(selected_->id)) : QModelIndex();
    list_->setCurrentIndex(row);
    if (!row.isValid())
        select(std::nullopt);
}

void PeoplePanel::select(std::optional<Person> person) {
    selected_ = std::move(person);
    samples_->clearSelection();
    samples_->clear();
    details_->setVisible(selected_.has_value());
    if (!selected_)
        return;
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

void PeoplePanel::askToRename() {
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

void PeoplePanel::askToMerge() {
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

void PeoplePanel::remove() {
    if (selected_)
        gallery_.remove(*selected_);
}

void PeoplePanel::removeSample() {
    if (!selected_ || samples_->selectedItems().isEmpty())
        return;
    if (selected_->samples == 1)
        return remove();
    const qint64 id = samples_->selectedItems().first()->data(sampleIdRole).toLongLong();
    gallery_.edit(tr("Removed a sample of %1").arg(nameOf(*selected_)),
                  [person = selected_->id, id](Gallery& gallery) { return gallery.removeSample(person, id); });
}

void PeoplePanel::dragEnterEvent(QDragEnterEvent* event) {
    acceptFiles(*event);
}

void PeoplePanel::dropEvent(QDropEvent* event) {
    acceptFiles(*event);
    Q_EMIT photosDropped(filesIn(*event));
}

} // namespace mien
