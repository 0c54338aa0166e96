#include "ui/shell/settings/settings_dialog.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/shell/settings/recipients_page.h"
#include "ui/watch/event_sender.h"

#include <QGridLayout>
#include <QListWidget>
#include <QStackedWidget>

namespace mien {

SettingsDialog::SettingsDialog(Preferences& preferences, UserChoices& choices, SharedAnalyzer& analyzer,
                               ViewSettings& settings, GalleryService& gallery, PeopleModel& people,
                               EventSender& events, QWidget* window)
    : QDialog(window), preferences_(preferences), contents_(new QListWidget),
      recipients_(new RecipientsPage(preferences, window)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Settings"));
    const int line = fontMetrics().height();
    auto* pages = new QStackedWidget;
    auto* buttons = dialogButtons(this, QDialogButtonBox::NoButton);
    buttons->addButton(tr("&Close"), QDialogButtonBox::AcceptRole);
    auto* layout = new QGridLayout(this);
    layout->setHorizontalSpacing(16);
    layout->addWidget(contents_, 0, 0, 2, 1);
    layout->addWidget(pages, 0, 1);
    layout->addWidget(buttons, 1, 1);

    int widest = 0;
    const auto add = [&](const QString& icon, const QString& title, QWidget* page) {
        (new QListWidgetItem(iconOf(icon), title, contents_))->setSizeHint({0, 2 * line + 4});
        widest = std::max(widest, fontMetrics().horizontalAdvance(title));
        pages->addWidget(page);
    };
    add("eye", tr("View"), new ViewPage(choices, preferences, settings));
    add("person", tr("Analysis"), new AnalysisPage(choices, analyzer, settings));
    add("visits", tr("Visits"), new RetentionPage(gallery));
    add("bell", tr("Alerts"), new AlertsPage(preferences, people));
    add("link", tr("Events"), recipients_);
    add("door-camera", tr("Home Assistant"),
        new HomeAssistantPage(preferences, gallery, people, [&events] { events.restart(); }));
    contents_->setAccessibleName(tr("Pages"));
    contents_->setIconSize({20, 20});
    contents_->setFixedWidth(widest + 5 * line);

    connect(contents_, &QListWidget::currentRowChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(recipients_, &RecipientsPage::recipientsChanged, &events, &EventSender::restart);
    showPage(Page::View);
    resize(42 * line, 24 * line);
}

void SettingsDialog::showPage(Page page) {
    contents_->setCurrentRow(static_cast<int>(page));
    contents_->setFocus();
}

void SettingsDialog::done(int result) {
    const bool staysOpen = !recipients_->apply() && (!std::exchange(hasShownMistake_, true) || result == Accepted);
    if (const std::optional<Error> failure = preferences_.save(); failure && !staysOpen)
        showMessage(parentWidget(), Text::of(*failure));
    staysOpen ? showPage(Page::Events) : QDialog::done(result);
}

} // namespace mien
