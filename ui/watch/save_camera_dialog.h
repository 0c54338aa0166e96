#pragma once

#include <QDialog>

#include <functional>

namespace mien {

/// Asks for a camera's name, and perhaps for a stream's address.
class SaveCameraDialog : public QDialog {
    Q_OBJECT

public:
    /// An Error that it throws is shown, and the dialog stays.
    using Save = std::function<void(const std::string& name, const std::string& address)>;

    SaveCameraDialog(const QString& name, bool asksForAddress, const Save& save, QWidget* parent);
};

} // namespace mien
