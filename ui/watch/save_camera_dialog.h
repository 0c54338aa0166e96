#pragma once

#include <QDialog>

#include <functional>

namespace mien {

/// Asks for a camera's name, and perhaps for a stream's address.
class SaveCameraDialog : public QDialog {
    Q_OBJECT

public:
    /// If this throws Error, the dialog shows the error and stays open.
    using Save = std::function<void(const std::string& name, const std::string& address)>;

    SaveCameraDialog(const QString& name, bool asksForAddress, const Save& save, QWidget* parent);
};

} // namespace mien
