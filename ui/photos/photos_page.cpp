#include "ui/photos/photos_page.h"

#include "ui/common/controls.h"
#include "ui/common/drops.h"
#include "ui/common/empty_state.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/images.h"
#include "ui/common/text.h"
#include "ui/photos/group_questions.h"
#include "ui/photos/scan_bar.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/media/folders.h"

#include <QSplitter>
#include <QStackedWidget>

namespace mien {

PhotosPage::PhotosPage(const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings,
                       QAbstractItemModel& names, QWidget* window)
    : analyzer_(analyzer), settings_(settings), album_(analyzer, gallery, settings), edits_(analyzer, gallery, album_),
      folders_(album_, edits_, window), tags_(analyzer, gallery, album_, window),
      search_(createAction(this, "searchByPhoto", tr("Search by a &Photo…"), {}, iconOf("search"),
                           tr("Or drop a photo here"))),
      nameNext_(createAction(this, "nameNext", tr("Name the Ne&xt Group"), {Qt::CTRL | Qt::Key_N})),
      filter_(searchField(tr("Search by name"), tr("Search the groups"))), dates_(new DateFilter),
      list_(new GroupsList(sets_, thumbnails_)), view_(new GroupView(album_, edits_, thumbnails_, names)),
      scanBar_(new ScanBar(album_, folders_.stop)), empty_(new EmptyState("photos", {}, {}, {folders_.choose})),
      stack_(new QStackedWidget) {
    setAcceptDrops(true);
    filter_->setAcceptDrops(false);
    list_->setPlaceholder(tr("Nobody in this folder matches."));

    auto* side = new QWidget;
    createColumn({filter_, dates_, list_}, side)->setContentsMargins({});
    auto* halves = new QSplitter;
    halves->addWidget(side);
    auto* questions = new GroupQuestions(gallery, album_, edits_, thumbnails_);
    auto* chosen = new QWidget;
    createColumn({{view_, 1}, questions}, chosen)->setContentsMargins({});
    halves->addWidget(chosen);
    halves->setChildrenCollapsible(false);
    halves->setHandleWidth(8);
    halves->setStretchFactor(1, 1);
    halves->setSizes({14 * fontMetrics().height(), 1});
    stack_->addWidget(empty_);
    stack_->addWidget(halves);
    createColumn({scanBar_, {stack_, 1}}, this);
    setFocusProxy(list_);

    connect(search_, &QAction::triggered, this, [this, window] {
        FileDialogs::open(window, tr("Search by a Photo"), FileDialogs::photoFilter(),
                          [this](const QString& file) { searchBy(file.toStdString()); });
    });
    addAction(nameNext_);
    connect(nameNext_, &QAction::triggered, this, [this] {
        // The group that was just named may not have its name yet.
        const bool skipsCurrent = std::exchange(wasNameOffered_, true);
        list_->setFocus();
        if (list_->selectNextUnnamed(skipsCurrent))
            view_->focusName();
        else
            Q_EMIT announced(tr("Every group has a name."));
    });
    connect(list_, &GroupsList::facesDropped, this, [this](const FaceSet& group) {
        if (const FaceSet faces = view_->subject(); !faces.faces.empty())
            edits_.moveTo(faces, group);
    });
    connect(dates_, &DateFilter::changed, this, &PhotosPage::showGroups);
    connect(&tags_, &TagActions::announced, this, &PhotosPage::announced);
    connect(filter_, &QLineEdit::textChanged, this, &PhotosPage::showGroups);
    connect(filter_, &QLineEdit::returnPressed, list_, qOverload<>(&QWidget::setFocus));
    connect(view_, &GroupView::named, list_, qOverload<>(&QWidget::setFocus));
    connect(list_, &GroupsList::chosenChanged, view_,
            [this](bool isNewSelection) { view_->setSets(list_->chosen(), isNewSelection); });
    connect(list_, &GroupsList::chosenChanged, questions, [this, questions](bool isNewSelection) {
        if (isNewSelection)
            questions->prefer(list_->chosen());
    });
    connect(&album_, &AlbumService::folderChanged, this, [this] {
        sought_.clear();
        wasNameOffered_ = false;
        const QSignalBlocker quiet(filter_);
        filter_->clear();
        dates_->switchOff();
    });
    connect(&album_, &AlbumService::groupsChanged, this, &PhotosPage::showGroups);
    connect(&album_, &AlbumService::statusChanged, this, &PhotosPage::showState);
    connect(&album_, &AlbumService::rememberedChanged, this,
            [this] { empty_->setLinks(folders_.reopen->actions().mid(0, 5)); });
    connect(&album_, &AlbumService::failed, this, &PhotosPage::failed);
    connect(&edits_, &AlbumEdits::failed, this, &PhotosPage::failed);
    connect(view_, &GroupView::announced, this, &PhotosPage::announced);
    showState();
    album_.listRemembered();
}

PhotosPage::~PhotosPage() {
    // These children use the members, and would otherwise outlive them.
    disconnect(list_, &GroupsList::chosenChanged, nullptr, nullptr);
    delete stack_;
    delete scanBar_;
}

void PhotosPage::addActionsTo(QMenu& menu) const {
    menu.addAction(folders_.choose);
    menu.addMenu(folders_.reopen);
    menu.addActions({folders_.scan, folders_.stop, search_});
    menu.addMenu(folders_.leaveOut);
    menu.addSeparator();
    menu.addActions(view_->commands());
    menu.insertAction(view_->commands().at(1), nameNext_);
    menu.addSeparator();
    menu.addActions({tags_.write, tags_.enrol});
    menu.addSeparator();
    menu.addAction(folders_.remember);
    menu.addMenu(folders_.forget);
}

void PhotosPage::focusFilter() {
    filter_->setFocus();
    filter_->selectAll();
}

void PhotosPage::showGroups() {
    std::vector<FaceSet> sets =
        faceSetsOf(*album_.grouped(), sought_, settings_.analysis().strictness, dates_->range());
    dates_->follow(*album_.grouped()->album);
    if (const QString wanted = filter_->text().trimmed().normalized(QString::NormalizationForm_C); !wanted.isEmpty())
        std::erase_if(sets, [&](const FaceSet& set) {
            const QString names = FaceSetsModel::titleOf(set) + '\n' + QString::fromStdString(set.tagName);
            return !names.contains(wanted, Qt::CaseInsensitive) &&
                   std::ranges::none_of(wanted.split(',', Qt::SkipEmptyParts), [&](const QString& one) {
                       return names.contains(one.trimmed(), Qt::CaseInsensitive);
                   });
        });
    list_->setSets(std::move(sets), soughtPicture_);
    showState();
}

void PhotosPage::showState() {
    const AlbumService::Status& status = album_.status();
    const bool hasFaces = !album_.grouped()->groups.empty();
    const bool takesFocus = hasFaces && stack_->currentWidget() == empty_ && isVisible();
    stack_->setCurrentIndex(hasFaces ? 1 : 0);
    if (takesFocus)
        list_->setFocus();
    scanBar_->setVisible(!album_.folder().empty());
    nameNext_->setEnabled(hasFaces);
    search_->setEnabled(hasFaces && analyzer_.get());
    if (album_.folder().empty())
        empty_->setText(
            tr("Find the people in your photos"),
            tr("Open a folder, or drop one here. Mien groups its faces by person, for you to name. Your photos "
               "are never changed, and nothing is stored unless you ask."));
    else if (status.failure)
        empty_->setText(tr("That folder can't be shown"), Text::of(*status.failure));
    else if (status.isScanning || status.isGrouping)
        empty_->setText(tr("Looking for faces…"), tr("They appear here as they are found."));
    else
        empty_->setText(tr("No faces were found"), tr("Try another folder."));
}

void PhotosPage::searchBy(const std::filesystem::path& photo) {
    if (!search_->isEnabled()) {
        Q_EMIT failed(tr("Open a folder with faces first. Then drop a photo here, to find that person in it."));
        return;
    }
    const auto show = [this](const LargestFace& found) {
        sought_ = found.face.descriptors;
        soughtPicture_ = toImage(found.face.portrait.pixels);
        filter_->text().isEmpty() ? showGroups() : filter_->clear();
        list_->selectionModel()->setCurrentIndex(sets_.index(0), QItemSelectionModel::ClearAndSelect);
        if (!found.warnings.empty())
            Q_EMIT announced(Text::of(found.warnings).replace('\n', ' '));
    };
    jobs_.run([photo, analyzer = analyzer_.get()] { return largestFaceIn(photo, *analyzer); }, show,
              [this](const Error& error) { Q_EMIT failed(Text::of(error)); });
}

void PhotosPage::dragEnterEvent(QDragEnterEvent* event) {
    acceptFiles(*event);
}

void PhotosPage::dropEvent(QDropEvent* event) {
    acceptFiles(*event);
    take(filesIn(*event));
}

void PhotosPage::take(const std::vector<std::filesystem::path>& files) {
    if (files.size() != 1)
        Q_EMIT failed(tr("Drop one folder to open it, or one photo to search by its face."));
    else if (isFolder(files.front()))
        folders_.open(files.front());
    else
        searchBy(files.front());
}

} // namespace mien
