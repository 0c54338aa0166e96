#include "ui/people/guide_dialog.h"

#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/people/thumbnail_strip.h"
#include "ui/video/video_view.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

namespace mien {

GuideDialog::GuideDialog(Feed& feed, QWidget* parent)
    : QDialog(parent), feed_(feed), prompt_(plainLabel()), progress_(new QProgressBar),
      kept_(new ThumbnailStrip(56, 1, tr("Samples so far"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Guided Enrolment"));
    QFont large = font();
    large.setPointSizeF(fontInfo().pointSizeF() * 1.7);
    large.setBold(true);
    prompt_->setFont(large);
    prompt_->setAlignment(Qt::AlignCenter);
    progress_->setTextVisible(false);
    progress_->setFixedHeight(8);
    progress_->setAccessibleName(tr("Progress"));
    kept_->setSelectionMode(QAbstractItemView::NoSelection);
    kept_->setFocusPolicy(Qt::NoFocus);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    enough_ = buttons->addButton(tr("&Use These"), QDialogButtonBox::AcceptRole);
    enough_->setEnabled(false);
    auto* view = new VideoView(feed);
    view->setFacesClickable(false);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(prompt_);
    layout->addWidget(view, 1);
    layout->addWidget(progress_);
    layout->addWidget(kept_);
    layout->addWidget(buttons);
    resize(560, 500);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    feed_.change([](Feed::Settings& settings) { settings.enrolling = true; });
    feed_.setPaused(false);
    connect(&feed, &Feed::shownChanged, this, &GuideDialog::watch);
}

void GuideDialog::done(int result) {
    disconnect(&feed_, nullptr, this, nullptr);
    feed_.change([](Feed::Settings& settings) { settings.enrolling = false; });
    QDialog::done(result);
}

void GuideDialog::watch() {
    using namespace std::chrono_literals;
    if (!feed_.shown())
        return;
    const FrameResult& result = feed_.shown()->result;
    const Prompt prompt = guide_.add(result.faces, result.frame.seconds);
    if (prompt == Prompt::Done)
        return accept();

    // Each prompt stays long enough to be read.
    const QString words = QCoreApplication::translate("Prompt", wordsFor(prompt));
    if (words != prompt_->text() && Clock::now() - promptShown_ > 700ms) {
        prompt_->setText(words);
        promptShown_ = Clock::now();
    }
    progress_->setValue(qRound(100 * guide_.fractionDone()));
    if (const std::vector<Face> faces = guide_.views(); std::ssize(faces) != kept_->count()) {
        kept_->clear();
        for (const Face& face : faces)
            kept_->add(toImage(face.chip), tr("Sample"));
        enough_->setEnabled(true);
    }
}

} // namespace mien
