#pragma once

#include <QLabel>
#include <QMessageBox>

#include <functional>

// Messages quote names and file names, so none of these takes its text for markup. None waits for its answer.
namespace mien {

inline QFont bolder(QFont font, qreal scale = 1) {
    font.setBold(true);
    if (scale != 1)
        font.setPointSizeF(scale * QFontInfo(font).pointSizeF());
    return font;
}

/// It wraps.
QLabel* plainLabel(const QString& text = {});

/// The same in a fainter colour, for what explains a control.
QLabel* hintLabel(const QString& text = {});

/// It is yet to be opened.
QMessageBox* createBox(QWidget* parent, QMessageBox::Icon icon, const QString& text, const QString& details,
                       QMessageBox::StandardButtons buttons);

/// The modal dialog that is open, or else `window`.
QWidget* frontmost(QWidget* window);

QMessageBox* showMessage(QWidget* parent, const QString& text, bool isFailure = true, const QString& details = {});

/// Offers Cancel and a button that says `verb`, and tells `answered` whether that was chosen. Return cancels, so
/// that nothing is lost by a slip.
QMessageBox* ask(QWidget* parent, const QString& question, const QString& verb,
                 const std::function<void(bool)>& answered, const QString& details = {});

/// The same for what does no harm, to which Return agrees.
QMessageBox* offer(QWidget* parent, const QString& question, const QString& verb,
                   const std::function<void(bool)>& answered, const QString& details = {});

} // namespace mien
