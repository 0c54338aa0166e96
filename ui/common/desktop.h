#pragma once

#include <QObject>

#include <filesystem>

class QDBusVariant;

namespace mien {

/// Desktop services that Qt 6.4 lacks, over D-Bus. Calls that the desktop doesn't answer do nothing.
class Desktop : public QObject {
    Q_OBJECT

public:
    Desktop();

    /// Call before the application is made.
    static void chooseWindowSystem();

    static bool isReachable();

    bool prefersDark() const { return prefersDark_; }

    static void notify(const QString& title);

    /// Opens the file's folder, with the file selected if the file manager supports that.
    static void showInFileManager(const std::filesystem::path& file);

Q_SIGNALS:
    void colourSchemeChanged();

private Q_SLOTS:
    void adoptSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    bool prefersDark_ = false;
};

} // namespace mien
