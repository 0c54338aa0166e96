#include "ui/common/text.h"
#include "ui/shell/settings/pages.h"

namespace mien {

RetentionPage::RetentionPage(GalleryService& gallery) {
    add(tr("&Keep visits:"),
        createChoice(gallery, tr("Until Mien closes"), {0, 1, 7, 30, 90, 365}, &GalleryState::visitDays,
                     &Gallery::setVisitDays, tr("Erase the stored visits that are older than that?")),
        tr("Stores who a camera or stream saw, when, and whether they blinked. No picture is kept."));
    QComboBox* strangers =
        createChoice(gallery, tr("Never on disk"), {0, 1, 7, 30}, &GalleryState::strangerDays,
                     &Gallery::setStrangerDays, tr("Erase the strangers' faces that are older than that?"));
    add(tr("Keep st&rangers:"), strangers,
        tr("Stores a picture of each stranger, to know them again after a restart. Visits must be kept too."));
    const auto enable = [strangers, &gallery] { strangers->setEnabled(gallery.state().visitDays > 0); };
    connect(&gallery, &GalleryService::changed, this, enable);
    enable();
}

/// `none` is the text for 0 days.
QComboBox* RetentionPage::createChoice(GalleryService& gallery, const QString& none, const std::set<int>& usual,
                                       int GalleryState::*current, void (Gallery::*set)(int), const QString& question) {
    auto* choice = new QComboBox;
    const auto showKept = [=, &gallery] {
        std::set<int> offered = usual;
        offered.insert(gallery.state().*current);
        choice->clear();
        for (const int days : offered)
            choice->addItem(days == 0 ? none : days == 1 ? tr("For 1 day") : tr("For %n days", nullptr, days), days);
        choice->setCurrentIndex(choice->findData(gallery.state().*current));
    };
    const auto keepFor = [=, &gallery](int days) {
        gallery.use(
            Access::Write, choice, [=](Gallery& file) { (file.*set)(days); }, [] {},
            [=, &gallery](const Error& error) {
                showKept();
                Q_EMIT gallery.failed(Text::of(error));
            });
    };
    connect(&gallery, &GalleryService::changed, choice, showKept);
    connect(choice, &QComboBox::activated, this, [=, this, &gallery] {
        const int days = choice->currentData().toInt();
        if (days > gallery.state().*current) {
            keepFor(days);
        } else if (days < gallery.state().*current) {
            const MessageDialog* box = ask(this, days == 0 ? tr("Erase all that are stored?") : question, tr("&Erase"),
                                           [=] { keepFor(days); });
            connect(box, &QDialog::rejected, this, showKept);
        }
    });
    showKept();
    return choice;
}

} // namespace mien
