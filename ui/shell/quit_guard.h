#pragma once

#include "ui/common/message_dialog.h"
#include "ui/services/preferences.h"
#include "ui/watch/visits_model.h"

#include <QPointer>

class QSessionManager;

namespace mien {

/// Asks once, before Mien quits or the user logs out, about all the work that would be lost.
class QuitGuard : public QObject {
    Q_OBJECT

public:
    /// A sentence for each thing that quitting would lose now.
    using Losses = std::function<QStringList()>;

    QuitGuard(GalleryService& gallery, const VisitsModel& visits, Preferences& preferences, Losses lostWork,
              QWidget* window);

    /// Exported visits no longer count as lost.
    void noteExported(const std::vector<StoredVisit>& visits);

    /// If work would be lost, returns false and asks; the window is closed again if the user agrees.
    bool mayQuit();
    /// For Ctrl-C and SIGTERM. These are the usual way to stop a camera, so unsaved visits raise no question.
    void interrupt();

private:
    int lostVisits() const;
    /// The question, or null if nothing would be lost.
    MessageDialog* askIfNeeded();
    void askBeforeLogout(QSessionManager& session);

    GalleryService& gallery_;
    const VisitsModel& visits_;
    Preferences& preferences_;
    Losses lostWork_;
    QWidget* window_;
    std::map<std::int64_t, double> exportedUntil_;
    QPointer<MessageDialog> question_;
    bool isInterrupted_ = false;
    bool isAgreed_ = false;
};

} // namespace mien
