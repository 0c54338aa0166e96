#pragma once

#include <QDialog>

class QTextBrowser;

namespace mien {

/// The pages of docs/, which are built into the program.
class Manual : public QDialog {
    Q_OBJECT

public:
    /// Shows the user guide beside `window`, which stays usable.
    static void open(QWidget* window);

private:
    explicit Manual(QWidget* window);
    void present(const QUrl& page);

    QTextBrowser* browser_;
};

} // namespace mien
