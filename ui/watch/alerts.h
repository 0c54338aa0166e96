#pragma once

#include "ui/services/preferences.h"
#include "vision/watch/visit_session.h"

#include <QObject>

namespace mien {

/// Decides which visits and outages of cameras and streams deserve a desktop alert.
class Alerts : public QObject {
    Q_OBJECT

public:
    /// In seconds. Recognition often comes a little late, and a stream that stutters soon recovers.
    static constexpr double strangerDelay = 2;
    static constexpr double outageDelay = 10;

    explicit Alerts(const Preferences& preferences) : preferences_(preferences) {}

    void follow(const VisitUpdate& update);

Q_SIGNALS:
    void raised(const QString& text);

private:
    QString textFor(const VisitEvent& event);

    const Preferences& preferences_;
    std::set<std::int64_t> waiting_; ///< strangers and outages that haven't lasted long enough yet
    std::set<std::int64_t> toldOutages_;
};

} // namespace mien
