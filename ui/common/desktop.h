#pragma once

#include <QObject>

#include <filesystem>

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

    /// Opens its folder, with the file selected if the file manager can do that.
    static void showInFileManager(const std::filesystem::path& file);

Q_SIGNALS:
    void colourSchemeChanged();

private Q_SLOTS:
    void adoptSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    bool prefersDark_ = false;
};

} // namespace mien
