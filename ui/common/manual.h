#pragma once

#include <QDialog>

namespace mien {

/// The pages of docs/, which are built into the program.
class Manual : public QDialog {
    Q_OBJECT

public:
    /// Shows the user guide beside `window`, which stays usable.
    static void open(QWidget* window);

private:
    explicit Manual(QWidget* window);
};

} // namespace mien
