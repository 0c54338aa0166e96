#pragma once

#include "vision/base/destination.h"

#include <QCoreApplication>
#include <QStandardPaths>

#include <functional>

class QFileDialog;

namespace mien {

/// File dialogs that don't wait for their answer. `chosen` is not called if the user cancels.
class FileDialogs {
    Q_DECLARE_TR_FUNCTIONS(FileDialogs)

public:
    using Chosen = std::function<void(const QString&)>;

    static QString photoFilter();
    static QString mediaFilter();
    static QString planFilter();

    static void open(QWidget* parent, const QString& title, const QString& filter, const Chosen& chosen);
    static void openMany(QWidget* parent, const QString& title, const QString& filter,
                         const std::function<void(const QStringList&)>& chosen);
    static void openFolder(QWidget* parent, const QString& title, const Chosen& chosen);

    /// A name without a suffix gets that of `suggestion`. A file may be replaced only if the user has said so.
    static void save(QWidget* parent, const QString& title, const QString& filter, const QString& suggestion,
                     const std::function<void(const Destination&)>& chosen);

    /// A path named after the present moment that no file has yet, in one of the user's folders.
    static QString freshPath(QStandardPaths::StandardLocation place, const QString& suffix);

private:
    static QFileDialog* create(QWidget* parent, const QString& title, const QString& filter, const Chosen& chosen);
};

} // namespace mien
