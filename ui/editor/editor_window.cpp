#include "ui/editor/editor_window.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/common/manual.h"
#include "ui/common/style_controls.h"
#include "ui/editor/contact_sheet.h"
#include "ui/editor/track_strip.h"
#include "ui/editor/track_timeline.h"
#include "vision/hiding/track_edits.h"

#include <QCheckBox>
#include <QCloseEvent>
#include <QComboBox>
#include <QMenuBar>
#include <QScreen>
#include <QSpinBox>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>

namespace mien {
namespace {

QToolButton* toolButtonFor(QAction* action) {
    QToolButton* button = toolButton(action);
    button->setAutoRaise(!action->icon().isNull());
    if (action->icon().isNull())
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    return button;
}

} // namespace

EditorWindow::EditorWindow(std::unique_ptr<EditorFiles> files, const std::filesystem::path& folder, QWidget* parent)
    : QMainWindow(parent), files_(std::move(files)), folder_(folder), saving_(*files_, folder, this),
      canvas_(new CoverCanvas(preview_)), strip_(new TrackStrip(preview_, tracks_)),
      timeline_(new TrackTimeline(preview_)),
      actions_(std::make_unique<EditorActions>(preview_, *canvas_, tracks_, QList<QWidget*>{canvas_, strip_, timeline_},
                                               this)),
      pages_(new QStackedWidget), advice_(plainLabel()), searching_(new QLabel), progress_(new QProgressBar) {
    setAttribute(Qt::WA_DeleteOnClose);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(pages_);
    pages_->addWidget(new QWidget);
    pages_->widget(0)->setFocusProxy(canvas_);
    auto* layout = new QGridLayout(pages_->widget(0));
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(canvas_, 0, 0);
    layout->addWidget(createTimeBar(), 1, 0);
    layout->addWidget(createStrip(), 0, 1, 2, 1);
    layout->setRowStretch(0, 1);
    layout->setColumnStretch(0, 1);
    if (!folder.empty()) {
        auto* sheet = new ContactSheet(*files_, folder);
        pages_->setCurrentIndex(pages_->addWidget(sheet));
        connect(sheet, &ContactSheet::opened, this, &EditorWindow::openFile);
    }
    createMenus();
    createToolBar();

    progress_->setFixedWidth(8 * fontMetrics().height());
    statusBar()->setSizeGripEnabled(false);
    advice_->setIndent(6);
    statusBar()->addWidget(advice_, 1);
    statusBar()->addPermanentWidget(searching_);
    statusBar()->addPermanentWidget(progress_);

    connect(canvas_, &CoverCanvas::boxDrawn, this, &EditorWindow::addBox);
    connect(actions_.get(), &EditorActions::followingAsked, this, &EditorWindow::followAgain);
    connect(&preview_, &Preview::failed, canvas_, &CoverCanvas::setNotice);
    connect(files_.get(), &EditorFiles::changed, this, &EditorWindow::showFile);
    connect(files_.get(), &EditorFiles::progressed, progress_, &QProgressBar::setValue);
    connect(actions_.get(), &EditorActions::personChosen, this, &EditorWindow::choosePerson);
    const auto announce = [this](const QString& message) { statusBar()->showMessage(message, 10'000); };
    connect(&saving_, &EditorSaving::announced, this, announce);
    connect(actions_.get(), &EditorActions::announced, this, announce);
    connect(&preview_, &Preview::soundFailed, this, announce);
    for (QWidget* view : std::initializer_list<QWidget*>{canvas_, strip_, timeline_}) {
        view->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(view, &QWidget::customContextMenuRequested, this,
                [this, view](QPoint point) { actions_->editMenu->popup(view->mapToGlobal(point)); });
    }
    resize(QSize(1200, 760).boundedTo(0.9 * screen()->availableSize()));
    pages_->currentWidget()->setFocus();
    showFile();
}

EditorWindow::~EditorWindow() {
    // Children use the members, and would otherwise outlive them.
    actions_.reset();
    while (auto* child = findChild<QWidget*>({}, Qt::FindDirectChildrenOnly))
        delete child;
}

QWidget* EditorWindow::createStrip() {
    connect(strip_, &QListView::doubleClicked, actions_->toggle, &QAction::trigger);

    QLabel* counts = plainLabel();
    connect(&preview_, &Preview::planChanged, counts, [this, counts] {
        const PlanDocument* document = preview_.document();
        counts->setText(
            document ? tr("%1 hidden, %2 visible").arg(document->plan().count(false)).arg(document->plan().count(true))
                     : QString());
    });
    QLayout* buttons =
        createRow({toolButtonFor(actions_->toggle), toolButtonFor(actions_->confirm), toolButtonFor(actions_->remove)});
    auto* panel = new QWidget;
    createColumn({counts, strip_, buttons}, panel);
    return panel;
}

QWidget* EditorWindow::createTimeBar() {
    auto* controls = new QHBoxLayout;
    for (QAction* action : {actions_->frameBack, actions_->play, actions_->frameOn, actions_->sound})
        controls->addWidget(toolButtonFor(action));
    auto* time = new QLabel;
    controls->addWidget(time, 1);
    auto* bar = new QWidget;
    QBoxLayout* layout = createColumn({controls, timeline_}, bar);
    layout->setContentsMargins(6, 2, 0, 6);
    layout->setSpacing(2);
    bar->hide();
    connect(&preview_, &Preview::documentChanged, bar, [this, bar] { bar->setVisible(preview_.isVideo()); });
    connect(&preview_, &Preview::shotChanged, time, [this, time] {
        time->setText(Text::moment(preview_.shot().seconds) + " / " +
                      Text::moment(preview_.document()->plan().lastSeconds));
    });
    return bar;
}

void EditorWindow::createMenus() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    saveCopy_ =
        file->addAction(iconOf("save"), tr("&Save a Copy…"), QKeySequence::Save, &saving_, &EditorSaving::saveCopy);
    saveAll_ = file->addAction(iconOf("save"), tr("Save &All…"), Qt::CTRL | Qt::ALT | Qt::Key_S, &saving_,
                               &EditorSaving::saveAll);
    savePlan_ =
        file->addAction(tr("Save the &Plan…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, &saving_, &EditorSaving::savePlan);
    QAction* subtitles = checkable(file->addAction(tr("&Keep Subtitles")));
    subtitles->setObjectName("keepSubtitles");
    connect(subtitles, &QAction::toggled, &saving_, &EditorSaving::keepSubtitles);
    file->addSeparator();
    previousFile_ =
        file->addAction(iconOf("previous"), tr("P&revious File"), Qt::Key_PageUp, this, [this] { files_->moveBy(-1); });
    nextFile_ =
        file->addAction(iconOf("next"), tr("&Next File"), Qt::Key_PageDown, this, [this] { files_->moveBy(1); });
    nextMarked_ = file->addAction(tr("Next File That Needs a &Look"), Qt::CTRL | Qt::Key_PageDown, this,
                                  &EditorWindow::openNextMarked);
    allFiles_ = file->addAction(iconOf("grid"), tr("All &Files"), Qt::Key_G, this, [this] {
        pages_->setCurrentIndex(1);
        pages_->currentWidget()->setFocus();
        showFile();
    });
    for (QAction* action : {saveAll_, previousFile_, nextFile_, nextMarked_, allFiles_})
        action->setVisible(!folder_.empty());
    file->addSeparator();
    file->addAction(tr("&Close"), Qt::CTRL | Qt::Key_W, this, &QWidget::close);
    for (QMenu* menu : {actions_->editMenu, actions_->viewMenu, actions_->goMenu})
        menuBar()->addMenu(menu);
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&User Guide"), QKeySequence::HelpContents, this, [this] {
        Manual::open(this);
    });
}

void EditorWindow::createToolBar() {
    auto* style = new StyleControls(files_->style(), this);
    style->size->setPrefix(tr("Size "));
    connect(style, &StyleControls::changed, files_.get(), &EditorFiles::setStyle);
    connect(style, &StyleControls::changed, this, &EditorWindow::styleChosen);

    QToolBar* tools = addToolBar(tr("Tools"));
    tools->setMovable(false);
    tools->setIconSize({20, 20});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    for (QAction* action : {allFiles_, previousFile_, nextFile_, actions_->undo, actions_->redo}) {
        action->setPriority(QAction::LowPriority); // shown without its text
        tools->addAction(action);
    }
    tools->addSeparator();
    tools->addActions({actions_->addBox, actions_->peek});
    tools->addSeparator();
    tools->addWidget(style->fill);
    tools->addWidget(style->size);
    tools->addWidget(style->heads);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools->addWidget(gap);
    tools->addAction(folder_.empty() ? saveCopy_ : saveAll_);
}

void EditorWindow::addBox(const cv::Rect2f& box) {
    PlanDocument* document = preview_.document();
    const auto add = [this, document](const CoverTrack& track) { preview_.select(document->add(track)); };
    if (!preview_.isVideo())
        return add({CoverTrack::Kind::Drawn, {{{.seconds = preview_.shot().seconds, .box = box, .isPinned = true}}}});
    runLongTask(
        this, tr("Following the box…"),
        [file = document->file(), seconds = preview_.shot().seconds, box](const Progress& progress) {
            return drawnTrack(file, seconds, box, progress);
        },
        add);
}

void EditorWindow::followAgain() {
    PlanDocument* document = preview_.document();
    runLongTask(
        this, tr("Following the box…"),
        [track = *preview_.selectedTrack(), file = document->file(), seconds = preview_.shot().seconds](
            const Progress& progress) { return followedAgain(track, file, seconds, progress); },
        [document, number = preview_.selected()](const CoverTrack& track) {
            document->replace(number, tr("Follow Again"), track);
        });
}

void EditorWindow::choosePerson(bool isVisible) {
    PlanDocument* document = preview_.document();
    const int number = preview_.selected();
    if (!document->faces() && files_->analyzer()) {
        runLongTask(
            this, tr("Telling the people apart…"),
            [analyzer = files_->analyzer(), plan = document->snapshot(), file = document->file()](
                const Progress& progress) { return describeTracks(*analyzer, *plan, file, progress); },
            [this, document, isVisible](std::map<int, Descriptors> faces) {
                document->setFaces(std::move(faces));
                choosePerson(isVisible);
            });
        return;
    }
    if (!document->faces() || !document->faces()->contains(number)) {
        showMessage(this, tr("This face is too small, turned or blurred to be known elsewhere. Choose a clearer view "
                             "of that person."));
        return;
    }
    const PersonChoice choice{document->faces()->at(number), document->track(number)->name, isVisible};
    document->history().beginMacro(isVisible ? tr("Show a Person") : tr("Hide a Person"));
    document->setVisible({number}, isVisible);
    const int others = files_->choose(choice);
    document->history().endMacro();
    statusBar()->showMessage(isVisible ? tr("Also shown, for you to confirm: %Ln", nullptr, others)
                                       : tr("Also hidden: %Ln", nullptr, others),
                             10'000);
}

void EditorWindow::openFile(int position) {
    pages_->setCurrentIndex(0);
    canvas_->setFocus();
    files_->moveBy(position - static_cast<int>(files_->position()));
}

void EditorWindow::openNextMarked() {
    const std::size_t count = files_->entries().size();
    for (std::size_t step = pages_->currentIndex() == 0 ? 1 : 0; step < count; ++step)
        if (const std::size_t position = (files_->position() + step) % count; files_->entries()[position].needsLook())
            return openFile(static_cast<int>(position));
    allFiles_->trigger();
}

void EditorWindow::showFile() {
    const bool showsSheet = pages_->currentIndex() == 1;
    const std::filesystem::path& file = files_->current().file;
    const std::optional<Error>& failure = files_->current().failure;
    PlanDocument* document = showsSheet ? nullptr : files_->current().document.get();
    if (document)
        files_->markOpened();
    advice_->setText(
        showsSheet
            ? tr("Ctrl+PgDn opens the next file that needs a look.")
            : tr("Click a face to show or hide it. Drag a box over what was missed, or with Shift to select many."));
    const auto count = static_cast<int>(files_->entries().size());
    const int number = static_cast<int>(files_->position()) + 1;
    // Qt takes "[*]" in a title for the modified mark, unless it is doubled.
    const QString name = QString::fromStdString(folder_.empty() ? file.filename() : file.lexically_relative(folder_))
                             .replace("[*]", "[*][*]");
    setWindowTitle(showsSheet
                       ? tr("%1 – Hide Faces").arg(QString::fromStdString(folder_.filename()).replace("[*]", "[*][*]"))
                   : folder_.empty() ? tr("%1 – Hide Faces").arg(name)
                                     : tr("%3 (%1 of %2) – Hide Faces").arg(number).arg(count).arg(name));

    if (preview_.document() != document) {
        preview_.setDocument(document);
        if (document && document->unconfirmed() > 0)
            preview_.reveal(tracks_.trackAt(tracks_.index(0)));
    }
    canvas_->setNotice(document  ? Text::of(document->warnings())
                       : failure ? Text::of(*failure)
                                 : tr("Looking for faces…"));

    const int pending = files_->pending();
    const std::optional<Error> missing = noticeOfBasicBuild();
    searching_->setText(pending > 0 && count > 1 ? tr("Files still to search: %Ln", nullptr, pending)
                        : missing                ? tr("A basic build misses more faces")
                                                 : QString());
    progress_->setVisible(pending > 0);
    previousFile_->setEnabled(!showsSheet && number > 1);
    nextFile_->setEnabled(!showsSheet && number < count);
    allFiles_->setEnabled(!showsSheet);
    saveCopy_->setEnabled(document != nullptr);
    savePlan_->setEnabled(document != nullptr);
    saveAll_->setEnabled(pending == 0);
}

QString EditorWindow::loss() const {
    const QString name = QString::fromStdString(folder_.empty() ? files_->current().file.filename() : folder_);
    if (saving_.isUnderWay())
        return tr("Mien hasn't finished saving the covers of %1.").arg(name);
    return files_->hasUnsavedWork() ? tr("The covers of %1 aren't saved in a copy or a plan.").arg(name) : QString();
}

void EditorWindow::closeWithoutAsking() {
    discardsWork_ = true;
    close();
}

void EditorWindow::closeEvent(QCloseEvent* event) {
    const QString lost = discardsWork_ ? QString() : loss();
    if (lost.isEmpty()) {
        // A save is cancelled, and no question outlives its window.
        for (QDialog* dialog : findChildren<QDialog*>(Qt::FindDirectChildrenOnly))
            if (dialog->isVisible())
                dialog->reject();
        return;
    }
    event->ignore();
    raise();
    if (!question_ || !question_->isVisible())
        question_ = ask(this, tr("%1 Close, and lose them?").arg(lost), tr("Close"), [this] { closeWithoutAsking(); });
}

} // namespace mien
