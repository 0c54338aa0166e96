#pragma once

#include "ui/common/message_dialog.h"

#include <QLabel>

#include <functional>

// These texts quote names and file names, so they are never parsed as markup. No dialog blocks.
namespace mien {

inline QFont bolder(QFont font, qreal scale = 1) {
    font.setBold(true);
    if (scale != 1)
        font.setPointSizeF(scale * QFontInfo(font).pointSizeF());
    return font;
}

/// A label with word wrap.
QLabel* plainLabel(const QString& text = {});

/// A `plainLabel` in a fainter colour, to explain a control.
QLabel* hintLabel(const QString& text = {});

/// The modal dialog that is open, or else `window`.
QWidget* frontmost(QWidget* window);

MessageDialog* showMessage(QWidget* parent, const QString& text, bool isFailure = true, const QString& details = {});

/// Offers Cancel and a button labelled `verb`, which calls `agreed`. Return cancels, so that a slip loses nothing.
MessageDialog* ask(QWidget* parent, const QString& question, const QString& verb, const std::function<void()>& agreed);

/// Like `ask`, for a harmless step: Return agrees.
MessageDialog* offer(QWidget* parent, const QString& question, const QString& verb,
                     const std::function<void()>& agreed);

} // namespace mien
