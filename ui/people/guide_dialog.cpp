#include "ui/people/guide_dialog.h"

#include "ui/common/controls.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/enrolling/thumbnail_strip.h"
#include "ui/playback/video_view.h"

#include <QProgressBar>
#include <QPushButton>

namespace mien {

GuideDialog::GuideDialog(const Presenter& presenter, ViewSettings& settings, std::optional<int> track, QWidget* parent)
    : QDialog(parent), presenter_(presenter), settings_(settings), view_(new VideoView), guide_(track),
      prompt_(plainLabel()), progress_(new QProgressBar), kept_(new ThumbnailStrip(56, 1, tr("Samples so far"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Guided Enrolment"));
    prompt_->setFont(bolder(font(), 1.7));
    prompt_->setAlignment(Qt::AlignCenter);
    progress_->setTextVisible(false);
    progress_->setFixedHeight(8);
    progress_->setAccessibleName(tr("Progress"));
    kept_->setSelectionMode(QAbstractItemView::NoSelection);
    kept_->setFocusPolicy(Qt::NoFocus);

    auto* buttons = dialogButtons(this, QDialogButtonBox::Cancel);
    enough_ = buttons->addButton(tr("&Use These"), QDialogButtonBox::AcceptRole);
    enough_->setEnabled(false);
    view_->setFrame(presenter.frame());
    createColumn({prompt_, {view_, 1}, progress_, kept_, buttons}, this);
    resize(560, 500);

    settings.setEnrolling(true);
    connect(&presenter, &Presenter::frameChanged, this, &GuideDialog::watch);
}

void GuideDialog::done(int result) {
    disconnect(&presenter_, nullptr, this, nullptr);
    settings_.setEnrolling(false);
    QDialog::done(result);
}

void GuideDialog::watch(const ViewFramePtr& frame) {
    using namespace std::chrono_literals;
    view_->setFrame(frame);
    if (!frame)
        return;
    const FrameResult& result = frame->result;
    const Prompt prompt = guide_.add(result.faces, result.frame.seconds);
    if (prompt == Prompt::Done)
        return accept();

    // Each prompt stays long enough to be read.
    const QString words = Text::translated(wordsFor(prompt));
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
