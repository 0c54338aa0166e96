#pragma once

#include <QLabel>
#include <QMessageBox>

#include <functional>

// Messages quote names and file names, so none of these takes its text for markup. None waits for its answer.
namespace mien {

/// It wraps.
QLabel* plainLabel(const QString& text = {});

/// It is yet to be opened.
QMessageBox* createBox(QWidget* parent, QMessageBox::Icon icon, const QString& text, const QString& details,
                       QMessageBox::StandardButtons buttons);

QMessageBox* showMessage(QWidget* parent, const QString& text, bool isFailure = true, const QString& details = {});

/// Offers Cancel and a button that says `verb`, and tells `answered` whether that was chosen.
QMessageBox* ask(QWidget* parent, const QString& question, const QString& verb,
                 const std::function<void(bool)>& answered, const QString& details = {});

} // namespace mien
