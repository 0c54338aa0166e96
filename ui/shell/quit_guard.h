#pragma once

#include "ui/services/preferences.h"
#include "ui/watch/visits_model.h"

#include <QMessageBox>
#include <QPointer>

class QSessionManager;

namespace mien {

/// Asks once, before Mien quits or the user logs out, about all the work that would be lost.
class QuitGuard : public QObject {
    Q_OBJECT

public:
    /// A sentence for each thing that quitting would lose now.
    using Losses = std::function<QStringList()>;

    QuitGuard(GalleryService& gallery, const VisitsModel& visits, Preferences& preferences, QWidget* window);

    void watch(Losses losses) { watched_.push_back(std::move(losses)); }
    /// These visits of the cameras are in a file.
    void noteExported(const std::vector<StoredVisit>& visits);

    /// If not, it asks, and closes the window after a yes.
    bool mayQuit();
    /// For Ctrl-C and SIGTERM. They are the usual end of a camera, so its visits don't hold them up.
    void interrupt();

private:
    QStringList lostWork() const;
    int lostVisits() const;
    /// The question, or null if nothing would be lost.
    QMessageBox* askIfNeeded();
    void askBeforeLogout(QSessionManager& session);

    GalleryService& gallery_;
    const VisitsModel& visits_;
    Preferences& preferences_;
    QWidget* window_;
    std::vector<Losses> watched_;
    std::map<std::int64_t, double> exportedUntil_;
    QPointer<QMessageBox> question_;
    bool isInterrupted_ = false;
    bool isAgreed_ = false;
};

} // namespace mien
