#include "ui/common/text.h"
#include "ui/shell/settings/pages.h"

#include <QCheckBox>

namespace mien {

RetentionPage::RetentionPage(GalleryService& gallery) {
    add(tr("&Keep visits:"),
        createChoice(gallery, tr("Until Mien closes"), {0, 1, 7, 30, 90, 365}, &GalleryState::visitDays,
                     &Gallery::setVisitDays, tr("Erase the stored visits that are older than that?")),
        tr("Stores who a camera or stream saw, when, and whether it was a print."));
    addPictures(gallery);
    QComboBox* strangers =
        createChoice(gallery, tr("Never on disk"), {0, 1, 7, 30}, &GalleryState::strangerDays,
                     &Gallery::setStrangerDays, tr("Erase the strangers' faces that are older than that?"));
    add(tr("Keep st&rangers:"), strangers,
        tr("Stores a picture of each stranger, to know them again after a restart. Visits must be kept too."));
    const auto enable = [strangers, &gallery] { strangers->setEnabled(gallery.state().visitDays > 0); };
    connect(&gallery, &GalleryService::changed, this, enable);
    enable();
}

void RetentionPage::addPictures(GalleryService& gallery) {
    auto* box = new QCheckBox(tr("Keep &pictures of enrolled people's visits"));
    box->setObjectName("keepPictures");
    const auto showKept = [box, &gallery] {
        box->setEnabled(gallery.state().visitDays > 0);
        box->setChecked(gallery.state().keepsPictures);
    };
    const auto keep = [&gallery](bool keeps) {
        gallery.use(
            Access::Amend, &gallery, [=](Gallery& file) { file.setKeepsPictures(keeps); }, [] {});
    };
    connect(&gallery, &GalleryService::changed, box, showKept);
    connect(box, &QCheckBox::clicked, this, [=, this](bool isOn) {
        showKept();
        if (isOn)
            keep(true);
        else
            ask(this, tr("Erase the pictures that are stored?"), tr("&Erase"), [=] { keep(false); });
    });
    showKept();
    add({}, box, tr("Stores each visit's best picture with it, so that you can spot a wrong name later."));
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
