#include "ui/shell/quit_guard.h"

#include "ui/common/messages.h"

#include <QApplication>
#include <QCheckBox>
#include <QScopedValueRollback>
#include <QSessionManager>

namespace mien {

QuitGuard::QuitGuard(GalleryService& gallery, const VisitsModel& visits, Preferences& preferences, Losses lostWork,
                     QWidget* window)
    : gallery_(gallery), visits_(visits), preferences_(preferences), lostWork_(std::move(lostWork)), window_(window) {
    connect(qApp, &QGuiApplication::commitDataRequest, this, &QuitGuard::askBeforeLogout, Qt::DirectConnection);
}

void QuitGuard::noteExported(const std::vector<StoredVisit>& visits) {
    for (const StoredVisit& visit : visits)
        exportedUntil_[visit.id] = visit.left;
}

int QuitGuard::lostVisits() const {
    if (isInterrupted_ || !preferences_.asksAboutVisits || gallery_.state().visitDays > 0)
        return 0;
    // Whoever exports and then quits is often still in view.
    constexpr double graceSeconds = 60;
    return static_cast<int>(std::ranges::count_if(visits_.cameraRows(), [this](const VisitsModel::Row& visit) {
        const auto exported = exportedUntil_.find(visit.id);
        return !visit.isOutage && (exported == exportedUntil_.end() || visit.left > exported->second + graceSeconds);
    }));
}

MessageDialog* QuitGuard::askIfNeeded() {
    if (question_ && question_->isVisible())
        return question_;
    QStringList lines = lostWork_();
    const int visits = lostVisits();
    if (visits > 0)
        lines << tr("Visits that are neither kept nor exported: %Ln. Settings → Visits can keep them.", nullptr,
                    visits);
    if (lines.isEmpty())
        return nullptr;

    const auto quit = [this] {
        isAgreed_ = true;
        if (const auto* never = question_->findChild<QCheckBox*>(); never && never->isChecked())
            preferences_.asksAboutVisits = false;
        QMetaObject::invokeMethod(window_, &QWidget::close, Qt::QueuedConnection);
    };
    window_->raise();
    question_ = ask(frontmost(window_), tr("Quit, and lose this?") + "\n\n" + lines.join("\n\n"), tr("&Quit"), quit);
    if (visits > 0)
        question_->addCheckBox(tr("&Don't ask about visits again"));
    return question_;
}

bool QuitGuard::mayQuit() {
    return isAgreed_ || !askIfNeeded();
}

void QuitGuard::interrupt() {
    const QScopedValueRollback interrupted(isInterrupted_, true);
    if (lostWork_().isEmpty())
        QApplication::closeAllWindows();
    else
        window_->close();
}

void QuitGuard::askBeforeLogout(QSessionManager& session) {
    if (isAgreed_ || (lostWork_().isEmpty() && lostVisits() == 0) || !session.allowsInteraction())
        return;
    // The desktop waits only until this returns.
    if (MessageDialog* question = askIfNeeded(); question && question->exec() != QDialog::Accepted)
        session.cancel();
    else
        session.release();
}

} // namespace mien
