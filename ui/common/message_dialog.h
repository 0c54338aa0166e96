#pragma once

#include <QDialog>

class QBoxLayout;
class QCheckBox;
class QDialogButtonBox;
class QLabel;

namespace mien {

/// A message or a question in Mien's own look. Its text is never parsed as markup, since it quotes names and file
/// names. It deletes itself on closing. An answer accepts it; the dismissing button and Escape reject it.
class MessageDialog : public QDialog {
    Q_OBJECT

public:
    enum class Tone { Information, Warning, Question };

    /// A short first paragraph is set as a heading. The dismissing button is the default until another is.
    MessageDialog(QWidget* parent, Tone tone, const QString& text, const QString& dismissal);

    const QString& text() const { return text_; }
    const QString& details() const { return details_; }
    const QList<QPushButton*>& answers() const { return answers_; }

    /// `verb` says what the button does. `action` is called once the dialog has closed, unless its parent is gone.
    QPushButton* addAnswer(const QString& verb, const std::function<void()>& action, const char* objectName = "");
    /// Return presses it.
    void prefer(QPushButton* button);
    /// A list that may be long, such as of files.
    void addDetails(const QString& details);
    QCheckBox* addCheckBox(const QString& text);
    /// In place of the icon.
    void setPicture(const QImage& picture);

    QSize sizeHint() const override;

private:
    void refit();
    void addScrollingText(const QString& text);

    QString text_;
    QString details_;
    QLabel* picture_;
    QBoxLayout* words_;
    QDialogButtonBox* buttons_;
    QList<QPushButton*> answers_;
};

} // namespace mien
