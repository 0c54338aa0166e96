#include "ui/editor/editor_page.h"

#include "ui/common/controls.h"
#include "ui/common/empty_state.h"
#include "ui/common/icons.h"
#include "ui/common/text.h"

#include <QPushButton>

namespace mien {

EditorPage::EditorPage(EditorLauncher& launcher, const Feed& feed) : launcher_(launcher), feed_(feed) {
    const auto starter = [this](const QString& icon, const QString& text, const std::function<void()>& start) {
        auto* action = new QAction(iconOf(icon), text, this);
        const auto enable = [this, action] { action->setEnabled(launcher_.editFile->isEnabled()); };
        connect(action, &QAction::triggered, this, start);
        connect(launcher_.editFile, &QAction::changed, this, enable);
        enable();
        return action;
    };
    state_ =
        new EmptyState("blur", tr("Hide faces before you publish"),
                       tr("Mien covers every face in a copy of a photo or video. You choose who stays visible, and "
                          "cover what it missed. The original is never changed."),
                       {starter("open", tr("Photo or Video…"), [this] { launcher_.chooseFile(); }),
                        starter("folder", tr("Folder…"), [this] { launcher_.editFolder->trigger(); }),
                        starter("refresh", tr("Saved Plan…"), [this] { launcher_.reopenPlan->trigger(); })});
    createColumn({state_}, this);
    setFocusProxy(state_->findChild<QPushButton*>());

    connect(&feed, &Feed::sourceChanged, this, &EditorPage::listLinks);
    connect(&launcher, &EditorLauncher::launched, this, [this](QWidget* editor) {
        editors_ << editor;
        connect(editor, &QWidget::windowTitleChanged, this, &EditorPage::listLinks);
        connect(editor, &QObject::destroyed, this, &EditorPage::listLinks, Qt::QueuedConnection);
        listLinks();
    });
}

void EditorPage::listLinks() {
    for (QAction* old : std::exchange(links_, {}))
        old->deleteLater();
    const auto link = [this](const QString& icon, const QString& pattern, const QString& name) {
        const QString brief = fontMetrics().elidedText(name, Qt::ElideMiddle, 20 * fontMetrics().height());
        links_ << new QAction(iconOf(icon), Text::literal(pattern.arg(brief)), this);
        return links_.last();
    };
    if (const std::optional<SourceInfo>& source = feed_.source(); source && !source->isLive())
        connect(link("blur", tr("Hide Faces in %1"), QString::fromStdString(feed_.cameraName())), &QAction::triggered,
                launcher_.editFile, &QAction::trigger);
    editors_.removeAll(nullptr);
    for (QWidget* editor : std::as_const(editors_)) {
        connect(link("next", tr("Back to %1"), editor->windowTitle().remove("[*]")), &QAction::triggered, editor,
                [editor] {
                    editor->setWindowState(editor->windowState() & ~Qt::WindowMinimized);
                    editor->raise();
                    editor->activateWindow();
                });
    }
    state_->setLinks(links_);
}

} // namespace mien
