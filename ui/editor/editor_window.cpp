#include "ui/editor/editor_window.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/long_task.h"
#include "ui/common/manual.h"
#include "ui/editor/track_timeline.h"
#include "vision/hiding/track_edits.h"

#include <QCloseEvent>
#include <QComboBox>
#include <QMenuBar>
#include <QScreen>
#include <QSpinBox>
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
      canvas_(new CoverCanvas(preview_)), strip_(new RowList(&tracks_, new RowDelegate, tr("Faces"))),
      timeline_(new TrackTimeline(preview_)),
      actions_(std::make_unique<EditorActions>(preview_, *canvas_, tracks_, QList<QWidget*>{canvas_, strip_, timeline_},
                                               this)),
      searching_(new QLabel), progress_(new QProgressBar) {
    setAttribute(Qt::WA_DeleteOnClose);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(new QWidget);
    auto* layout = new QGridLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(canvas_, 0, 0);
    layout->addWidget(createTimeBar(), 1, 0);
    layout->addWidget(createStrip(), 0, 1, 2, 1);
    layout->setRowStretch(0, 1);
    layout->setColumnStretch(0, 1);
    createMenus();
    createToolBar();

    progress_->setFixedWidth(8 * fontMetrics().height());
    statusBar()->setSizeGripEnabled(false);
    QLabel* advice = plainLabel(tr("Click a face to show or hide it. Drag a box over anything that was missed."));
    advice->setIndent(6);
    statusBar()->addWidget(advice, 1);
    statusBar()->addPermanentWidget(searching_);
    statusBar()->addPermanentWidget(progress_);

    connect(canvas_, &CoverCanvas::boxDrawn, this, &EditorWindow::addBox);
    connect(actions_.get(), &EditorActions::followingAsked, this, &EditorWindow::followAgain);
    connect(&preview_, &Preview::failed, canvas_, &CoverCanvas::setNotice);
    connect(files_.get(), &EditorFiles::changed, this, &EditorWindow::showFile);
    connect(files_.get(), &EditorFiles::progressed, progress_, &QProgressBar::setValue);
    connect(&saving_, &EditorSaving::announced, this,
            [this](const QString& message) { statusBar()->showMessage(message, 10'000); });
    for (QWidget* view : std::initializer_list<QWidget*>{canvas_, strip_, timeline_}) {
        view->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(view, &QWidget::customContextMenuRequested, this,
                [this, view](QPoint point) { actions_->editMenu->popup(view->mapToGlobal(point)); });
    }
    resize(QSize(1200, 760).boundedTo(0.9 * screen()->availableSize()));
    canvas_->setFocus();
    showFile();
}

EditorWindow::~EditorWindow() {
    // Children use the members, and would otherwise outlive them.
    actions_.reset();
    while (auto* child = findChild<QWidget*>({}, Qt::FindDirectChildrenOnly))
        delete child;
}

QWidget* EditorWindow::createStrip() {
    const auto followSelection = [this] {
        const QModelIndex index = tracks_.indexOf(preview_.selected());
        strip_->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    };
    connect(&preview_, &Preview::selectionChanged, strip_, followSelection);
    connect(&tracks_, &TracksModel::modelReset, strip_, followSelection);
    connect(strip_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (const int track = tracks_.trackAt(chosen.indexes().value(0));
                    track != 0 && track != preview_.selected())
                    preview_.reveal(track);
            });
    connect(strip_, &QListView::doubleClicked, actions_->toggle, &QAction::trigger);

    QLabel* counts = plainLabel();
    connect(&preview_, &Preview::planChanged, counts, [this, counts] {
        const PlanDocument* document = preview_.document();
        counts->setText(
            document ? tr("%1 hidden, %2 visible").arg(document->plan().count(false)).arg(document->plan().count(true))
                     : QString());
        strip_->setPlaceholder(document ? tr("No face was found.") : QString());
    });
    QLayout* buttons =
        createRow({toolButtonFor(actions_->toggle), toolButtonFor(actions_->confirm), toolButtonFor(actions_->remove)});
    auto* panel = new QWidget;
    strip_->setMinimumWidth(16 * fontMetrics().height());
    createColumn({counts, strip_, buttons}, panel);
    return panel;
}

QWidget* EditorWindow::createTimeBar() {
    auto* controls = new QHBoxLayout;
    for (QAction* action : {actions_->frameBack, actions_->play, actions_->frameOn})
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
    for (QAction* action : {saveAll_, previousFile_, nextFile_})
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
    auto* fill = new QComboBox;
    fill->addItems(Text::coverFills());
    fill->setCurrentIndex(static_cast<int>(files_->style().fill));
    fill->setAccessibleName(tr("Style"));
    auto* size = new QSpinBox;
    size->setRange(CoverStyle::leastSize, CoverStyle::mostSize);
    size->setSingleStep(10);
    size->setValue(files_->style().size);
    size->setPrefix(tr("Size "));
    size->setSuffix(tr("%"));
    size->setAccessibleName(tr("Size"));
    const auto restyle = [this, fill, size] {
        files_->setStyle({static_cast<CoverStyle::Fill>(fill->currentIndex()), size->value()});
        Q_EMIT styleChosen(files_->style());
    };
    connect(fill, &QComboBox::currentIndexChanged, this, restyle);
    connect(size, &QSpinBox::valueChanged, this, restyle);

    QToolBar* tools = addToolBar(tr("Tools"));
    tools->setMovable(false);
    tools->setIconSize({20, 20});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    for (QAction* action : {previousFile_, nextFile_, actions_->undo, actions_->redo}) {
        action->setPriority(QAction::LowPriority); // shown without its text
        tools->addAction(action);
    }
    tools->addSeparator();
    tools->addActions({actions_->addBox, actions_->peek});
    tools->addSeparator();
    tools->addWidget(fill);
    tools->addWidget(size);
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

void EditorWindow::showFile() {
    const auto& [file, document, failure, searchSeconds] = files_->current();
    const auto count = static_cast<int>(files_->entries().size());
    const int number = static_cast<int>(files_->position()) + 1;
    // Qt takes "[*]" in a title for the modified mark, unless it is doubled.
    const QString name = QString::fromStdString(folder_.empty() ? file.filename() : file.lexically_relative(folder_))
                             .replace("[*]", "[*][*]");
    setWindowTitle(folder_.empty() ? tr("%1 – Hide Faces").arg(name)
                                   : tr("%3 (%1 of %2) – Hide Faces").arg(number).arg(count).arg(name));

    if (preview_.document() != document.get()) {
        preview_.setDocument(document.get());
        if (document && document->unconfirmed() > 0)
            preview_.reveal(tracks_.trackAt(tracks_.index(0)));
    }
    canvas_->setNotice(document  ? Text::of(document->warnings())
                       : failure ? Text::of(*failure)
                                 : tr("Looking for faces…"));

    const int pending = files_->pending();
    const std::optional<Error> missing = noticeOfBasicBuild();
    searching_->setText(pending > 0 && count > 1 ? tr("Files still to search: %Ln", nullptr, pending)
                        : missing                ? tr("Without YuNet, more faces are missed")
                                                 : QString());
    progress_->setVisible(pending > 0);
    previousFile_->setEnabled(number > 1);
    nextFile_->setEnabled(number < count);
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
