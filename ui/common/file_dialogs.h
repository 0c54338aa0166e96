#pragma once

#include "vision/base/destination.h"

#include <QCoreApplication>
#include <QStandardPaths>

#include <functional>

namespace mien {

/// File dialogs that return at once. `chosen` is not called if the user cancels.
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
    static void openFolder(QWidget* parent, const QString& title, const Chosen& chosen, const QString& start = {});

    /// A name without a suffix gets the suffix of `suggestion`. An existing file is replaced only with consent.
    static void save(QWidget* parent, const QString& title, const QString& filter, const QString& suggestion,
                     const std::function<void(const Destination&)>& chosen);

    /// An unused path in one of the user's folders, named after the current date and time.
    static QString freshPath(QStandardPaths::StandardLocation place, const QString& suffix);
};

} // namespace mien
