#pragma once

#include "ui/services/gallery_service.h"

#include <QImage>
#include <QTimer>
#include <QWidget>

class QActionGroup;
class QLabel;

namespace mien {

/// Asks "Is this Ada?" about a near miss, with both faces side by side, and takes the answer by one key. It is hidden
/// while it has no question. A subclass finds the questions.
///
/// No answer is taken just after a question has appeared, or while the user types, so that no key answers it unseen.
class QuestionCard : public QWidget {
    Q_OBJECT

public:
    explicit QuestionCard(GalleryService& gallery, Qt::Orientation orientation = Qt::Vertical);

protected:
    /// What is asked about, such as a track or a visit, and the person whom it may be.
    using Subject = std::pair<std::int64_t, PersonId>;
    struct Question {
        Subject subject;
        QImage face;
        std::function<void()> yes;
        std::function<void()> no;
        QString detail = {}; ///< what else the answer applies to
        /// Set for a question about two faces and no enrolled person. The subject is then the two faces' ids.
        QString title = {};
    };

    /// Null while the card is hidden.
    const Subject* asked() const { return question_ ? &question_->subject : nullptr; }
    /// Whether the user has answered or skipped this. An undo forgets all answers.
    bool isSettled(const Subject& subject) const { return settled_.contains(subject); }
    void forgetAnswers() { settled_.clear(); }

    void ask(Question question);
    void withdraw();
    void setFace(const QImage& face);
    /// For a question about two faces.
    void setOtherFace(const QImage& face);
    /// Called after an answer, for the next question.
    virtual void review() = 0;

    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

    GalleryService& gallery_;

private:
    void settle(std::function<void()> Question::*answer);
    void followGallery();
    void holdAnswers();

    std::optional<Question> question_;
    std::string name_;
    std::set<Subject> settled_;
    QActionGroup* answers_;
    QTimer hold_;
    QLabel* title_;
    QLabel* detail_;
    QLabel* face_;
    QLabel* portrait_;
};

/// Makes the faces samples of `person`. `visits` may list what else is theirs.
void confirmSuggestion(GalleryService& gallery, const Identity& person, std::function<std::vector<Sample>()> faces,
                       Correction visits = {});
/// Rules the faces out for `person`.
void denySuggestion(GalleryService& gallery, const Identity& person, std::vector<Sample> faces);

} // namespace mien
