#include "ui/viewer/timeline/timeline.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <QCheckBox>
#include <QMenu>
#include <QTextDocument>
#include <QWidgetAction>

namespace mien {

Timeline::Timeline(Feed& feed, FaceHistory& history, Subjects& subjects, MarkerBook& markers, GalleryService& gallery,
                   Preferences& preferences)
    : shown(checkable(createAction(this, "timeline", tr("&Timeline"), {Qt::Key_F8}, iconOf("chart"),
                                   tr("Charts of the chosen face's expression, movements, head and eyes")))),
      exportMenu(new QMenu(tr("E&xport"), this)), feed_(feed), history_(history), subjects_(subjects),
      preferences_(preferences), charts_(new Charts(history.table(), markers)),
      exports_(new StudyExport(feed, history, markers, gallery, charts_)), status_(hintLabel()), tools_(createRow({})) {
    exportMenu->addActions(exports_->all());
    auto* people = new QMenu(this);
    auto* curves = new QMenu(tr("Curves"), this);
    people->setObjectName("chartedPeople");
    curves->setObjectName("curves");
    connect(people, &QMenu::aboutToShow, this, [this, people] { listPeople(*people); });
    connect(curves, &QMenu::aboutToShow, this, [this, curves] { listCurves(*curves); });
    people_ = menuButton(people);
    people_->setObjectName("chartedFace");
    people_->setFont(bolder(font()));
    people_->setToolTip(tr("Choose whom to chart, or compare two people"));
    status_->setWordWrap(false);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    charts_->setCurves(preferences.curves);

    tools_->setSpacing(0);
    QBoxLayout* heading = createRow({people_, {status_, 1}, tools_, menuButton(curves), menuButton(exportMenu)});
    heading->setContentsMargins(2, 0, 6, 0);
    QBoxLayout* layout = createColumn({heading, {charts_, 1}}, this);
    layout->setContentsMargins({});
    layout->setSpacing(0);

    connect(shown, &QAction::triggered, this, [this](bool on) { isWanted() = on; });
    connect(shown, &QAction::toggled, &history, &FaceHistory::setCharted);
    connect(charts_, &Charts::seekRequested, &feed, &Feed::seek);
    connect(charts_, &Charts::stepRequested, &feed, &Feed::step);
    connect(&feed, &Feed::sourceChanged, this, &Timeline::showSource);
    connect(&history, &FaceHistory::changed, charts_, &Charts::refresh);
    connect(&history, &FaceHistory::changed, this, &Timeline::showStatus);
    connect(&subjects, &Subjects::changed, this, &Timeline::showSubjects);
    connect(&feed.presenter(), &Presenter::frameChanged, this,
            [this](const ViewFramePtr& frame) { charts_->setTime(frame ? frame->result.frame.seconds : 0); });
    showSource();
    showSubjects();
}

void Timeline::addTools(const QList<QAction*>& actions) {
    for (QAction* action : actions)
        tools_->addWidget(flatButton(action));
}

void Timeline::listPeople(QMenu& menu) {
    constexpr std::size_t mostListed = 12;
    const std::vector<Subject>& studied = subjects_.studied();
    const auto add = [&](const Subject& subject, std::size_t place, const std::function<void(int, bool)>& choose) {
        const QString title = fontMetrics().elidedText(subject.title, Qt::ElideMiddle, 20 * fontMetrics().height());
        QAction* action = checkable(menu.addAction(Text::literal(title)));
        action->setChecked(studied.size() > place && studied[place] == subject);
        connect(action, &QAction::triggered, this,
                [choose, track = *subject.tracks.begin()](bool on) { choose(track, on); });
    };
    menu.clear();
    const std::vector<Subject> everyone = subjects_.everyone(mostListed);
    for (const Subject& subject : everyone)
        add(subject, 0, [this](int track, bool /*on*/) { subjects_.study(track); });
    if (everyone.size() < 2 || studied.empty())
        return;
    menu.addSeparator();
    menu.addAction(tr("Compare with"))->setEnabled(false);
    for (const Subject& subject : everyone)
        if (subject != studied.front())
            add(subject, 1,
                [this](int track, bool on) { subjects_.compareWith(on ? std::optional(track) : std::nullopt); });
}

void Timeline::listCurves(QMenu& menu) {
    const auto add = [&](const QString& key, const QString& text) {
        // Unlike a menu's own item, a check box leaves the menu open for the next tick.
        auto* box = new QCheckBox(Text::literal(text));
        box->setObjectName("curve-" + key);
        box->setChecked(preferences_.curves.contains(key));
        auto* row = new QWidget;
        createRow({box}, row)->setContentsMargins(10, 3, 14, 3);
        row->setFocusProxy(box);
        auto* action = new QWidgetAction(&menu);
        action->setDefaultWidget(row);
        menu.addAction(action);
        connect(box, &QCheckBox::toggled, this, [this, key](bool on) {
            preferences_.curves.removeAll(key);
            if (on)
                preferences_.curves << key;
            charts_->setCurves(preferences_.curves);
            charts_->scrollTo(key);
        });
    };
    menu.clear();
    for (const Lane& lane : allLanes(history_.table().fields())) {
        menu.addSeparator();
        if (lane.kind == Lane::Kind::Stacked || lane.series.front().name.isEmpty())
            add(lane.series.front().key, lane.title);
        else
            for (const Lane::Series& series : lane.series)
                add(series.key, tr("%1: %2").arg(lane.title, series.name));
    }
}

void Timeline::showSource() {
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    const bool moves = source.kind != SourceKind::Photo;
    shown->setEnabled(moves);
    shown->setChecked(moves && isWanted());
    history_.setCharted(shown->isChecked());
    for (int i = 0; i < tools_->count(); ++i)
        tools_->itemAt(i)->widget()->setVisible(!isLive());
    if (moves)
        charts_->setSource(source.isLive(), source.duration);
}

void Timeline::showSubjects() {
    const std::vector<Subject>& studied = subjects_.studied();
    charts_->setSubjects(studied);
    const QString title = studied.empty()      ? tr("Nobody")
                          : studied.size() < 2 ? studied[0].title
                                               : tr("%1 and %2").arg(studied[0].title, studied[1].title);
    people_->setText(
        Text::literal(people_->fontMetrics().elidedText(title, Qt::ElideMiddle, 14 * fontMetrics().height())));
    people_->setEnabled(!history_.table().rows().empty());
    showStatus();
}

void Timeline::showStatus() {
    const ViewFramePtr frame = feed_.presenter().frame();
    QString text = history_.status();
    if (text.isEmpty() && history_.table().rows().empty())
        text = isLive() ? tr("No face yet") : tr("No face was found.");
    else if (text.isEmpty() && isLive() && frame && (!frame->style.layers.expression || !frame->style.layers.eyes))
        text = tr("A layer that is off has no chart.");
    status_->setText(Text::oneLine(text));
    status_->setToolTip(text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal));
}

} // namespace mien
