#pragma once

#include <QObject>

class QDBusVariant;

namespace mien {

/// What Qt 6.4 doesn't know of the desktop. On one that doesn't answer, nothing happens.
class Desktop : public QObject {
    Q_OBJECT

public:
    Desktop();

    /// Call before the application is made.
    static void chooseWindowSystem();

    static bool isReachable();

    bool prefersDark() const { return prefersDark_; }

    static void notify(const QString& title);

Q_SIGNALS:
    void colourSchemeChanged();

private Q_SLOTS:
    void adoptSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    bool prefersDark_ = false;
};

} // namespace mien
