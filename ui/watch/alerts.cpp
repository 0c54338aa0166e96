#include "ui/watch/alerts.h"

namespace mien {

QString Alerts::textFor(const VisitEvent& event) {
    using Kind = VisitEvent::Kind;
    const auto& [kind, visit, host] = event;
    const QString camera = QString::fromStdString(visit.camera);
    const double length = visit.left - visit.arrived;
    if (kind == Kind::Down || (kind == Kind::Arrived && !visit.person))
        waiting_.insert(visit.id);
    const bool isOver = kind == Kind::Left || kind == Kind::Up || kind == Kind::Absorbed || kind == Kind::Erased;
    const bool isDue = length >= (visit.isOutage ? outageDelay : strangerDelay);
    const bool hasWaited = (isOver || isDue || visit.person) && waiting_.erase(visit.id) > 0;

    if (visit.isOutage) {
        if (isOver)
            return toldOutages_.erase(visit.id) > 0 && kind == Kind::Up ? tr("%1 works again").arg(camera) : "";
        if (!hasWaited || !preferences_.notifiesOfOutages)
            return {};
        toldOutages_.insert(visit.id);
        return tr("%1 gives no picture").arg(camera);
    }
    if (!visit.person)
        return hasWaited && preferences_.notifiesOfStrangers ? tr("%1: someone unknown has arrived").arg(camera) : "";
    if ((kind != Kind::Arrived && kind != Kind::Named) ||
        preferences_.mutedPeople.contains(QString::number(*visit.person)))
        return {};
    return (visit.isPrint() ? tr("%1: a print or screen shows %2") : tr("%1: %2 has arrived"))
        .arg(camera, QString::fromStdString(visit.name));
}

void Alerts::follow(const VisitUpdate& update) {
    if (!update.source.isCameraOrStream())
        return;
    for (const VisitEvent& event : update.events)
        if (const QString text = textFor(event); !text.isEmpty() && preferences_.notifies)
            Q_EMIT raised(text);
}

} // namespace mien
