#pragma once

#include <QObject>

namespace mien {

/// Lets a later launch find this process's window. Without a session bus it does nothing.
class SoleWindow : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "app.mien.Window")

public:
    /// Only launches with the same `setup`, such as the gallery's path, find each other.
    explicit SoleWindow(const std::string& setup);
    ~SoleWindow() override;

    /// Asks the window of an earlier launch to come forward. Returns whether one has answered.
    bool raiseEarlier() const;

public Q_SLOTS:
    /// Called over the bus. `token` lets a window take the focus on Wayland.
    Q_SCRIPTABLE void raise(const QString& token);

Q_SIGNALS:
    void wanted();

private:
    QString service_;
    bool isFirst_ = true;
};

} // namespace mien
