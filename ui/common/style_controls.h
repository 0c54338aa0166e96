#pragma once

#include "vision/hiding/cover.h"

#include <QObject>

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace mien {

/// The controls for the covers' style, which their parent lays out.
class StyleControls : public QObject {
    Q_OBJECT

public:
    StyleControls(CoverStyle style, QWidget* parent);

    QComboBox* const fill; ///< the plain fills, Mien's own pictures, and then the user's
    QSpinBox* const size;
    QCheckBox* const heads;

Q_SIGNALS:
    /// Its picture is loaded.
    void changed(const mien::CoverStyle& style);

private:
    void showFill();
    void chooseFill(int row);
    void loadPicture(const std::string& name);

    CoverStyle style_;
};

} // namespace mien
