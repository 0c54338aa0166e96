#include "ui/enrolling/question_card.h"

#include "ui/common/controls.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"

#include <QActionGroup>
#include <QApplication>
#include <QKeyEvent>

namespace mien {
namespace {

/// With the label's accessible name as its caption.
void showFaceIn(QLabel& label, const QImage& face) {
    QPixmap picture(label.size() * label.devicePixelRatio());
    picture.setDevicePixelRatio(label.devicePixelRatio());
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setPen(label.palette().color(QPalette::PlaceholderText));
    const QRect square(0, 0, label.width(), label.width());
    drawThumbnail(painter, square, face);
    painter.setFont(label.font());
    painter.drawText(label.rect(), Qt::AlignHCenter | Qt::AlignBottom, label.accessibleName());
    painter.end();
    label.setPixmap(picture);
}

} // namespace

QuestionCard::QuestionCard(GalleryService& gallery, Qt::Orientation orientation)
    : gallery_(gallery), answers_(new QActionGroup(this)), title_(plainLabel()), detail_(hintLabel()),
      face_(new QLabel), portrait_(new QLabel) {
    title_->setFont(bolder(font(), 1.1));
    face_->setAccessibleName(tr("Seen"));
    portrait_->setAccessibleName(tr("Enrolled"));
    for (QLabel* picture : {face_, portrait_})
        picture->setFixedSize(QSize(7, 8) * fontMetrics().height() + QSize(0, 2));
    const auto button = [this](const char* name, const QString& text, const QString& key, const QString& toolTip,
                               std::function<void()> Question::*answer) {
        QAction* action = createAction(this, name, tr("%1 (%2)").arg(text, key), {QKeySequence(key)}, {}, toolTip);
        action->setAutoRepeat(false);
        answers_->addAction(action);
        connect(action, &QAction::triggered, this, [this, answer] { settle(answer); });
        QToolButton* made = toolButton(action);
        made->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        return made;
    };
    QBoxLayout* buttons = createRow({button("answerYes", tr("Yes"), tr("Y"), tr("They are one person"), &Question::yes),
                                     button("answerNo", tr("No"), tr("N"), tr("They are two people"), &Question::no),
                                     button("answerSkip", tr("Skip"), tr("S"), tr("Store nothing"), nullptr)});
    QBoxLayout* faces = createRow({face_, portrait_});
    if (orientation == Qt::Vertical) {
        createColumn({title_, faces, buttons, detail_}, this);
    } else {
        buttons->addStretch();
        auto* words = new QWidget;
        createColumn({title_, {detail_, 1}, buttons}, words)->setContentsMargins({});
        detail_->setAlignment(Qt::AlignTop);
        createRow({faces, {words, 1}}, this);
    }
    hold_.setSingleShot(true);
    hold_.setInterval(600);
    connect(&hold_, &QTimer::timeout, answers_, [this] { answers_->setEnabled(true); });
    connect(&gallery, &GalleryService::changed, this, &QuestionCard::followGallery);
    connect(&gallery, &GalleryService::undone, this, &QuestionCard::forgetAnswers);
    hide();
}

void QuestionCard::ask(Question question) {
    const PersonId person = question.subject.second;
    const bool isOfPerson = question.title.isEmpty();
    if (isOfPerson && !gallery_.state().people.contains(person))
        return withdraw();
    name_ = isOfPerson ? gallery_.state().people.at(person).name : "";
    title_->setText(
        Text::wrappable(isOfPerson ? tr("Is this %1?").arg(QString::fromStdString(name_)) : question.title));
    portrait_->setAccessibleName(isOfPerson ? tr("Enrolled") : tr("Also seen"));
    setAccessibleName(title_->text());
    const QString stored = isOfPerson ? tr("Yes adds a sample. No keeps the face's measurements, but no picture.")
                                      : tr("Yes merges them.");
    detail_->setText(question.detail.isEmpty() ? stored : question.detail + ' ' + stored);
    showFaceIn(*face_, question.face);
    showFaceIn(*portrait_, {});
    question_ = std::move(question);
    if (isOfPerson)
        gallery_.use(
            Access::Read, this,
            [person](const Gallery& gallery) { return fromJpeg(gallery.people.portraitOf(person)); },
            [this, person](const QImage& portrait) {
                if (question_ && question_->subject.second == person)
                    showFaceIn(*portrait_, portrait);
            });
    holdAnswers();
    QCoreApplication::instance()->installEventFilter(this);
    show();
}

void QuestionCard::holdAnswers() {
    answers_->setEnabled(false);
    hold_.start();
}

/// A key that an answer's shortcut takes never arrives as a key press.
bool QuestionCard::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::KeyPress && !static_cast<QKeyEvent*>(event)->text().trimmed().isEmpty())
        holdAnswers();
    return false;
}

void QuestionCard::setFace(const QImage& face) {
    showFaceIn(*face_, face);
}

void QuestionCard::setOtherFace(const QImage& face) {
    showFaceIn(*portrait_, face);
}

void QuestionCard::withdraw() {
    if (!question_)
        return;
    question_.reset();
    face_->clear();
    portrait_->clear();
    QCoreApplication::instance()->removeEventFilter(this);
    hide();
}

void QuestionCard::settle(std::function<void()> Question::*answer) {
    if (!question_)
        return;
    const Question question = *question_;
    settled_.insert(question.subject);
    withdraw();
    if (answer)
        (question.*answer)();
    review();
}

void QuestionCard::followGallery() {
    if (question_ && !question_->title.isEmpty())
        return;
    const Person* person = question_ ? gallery_.state().find(question_->subject.second) : nullptr;
    if (!person || person->name != name_)
        withdraw();
}

void QuestionCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintPatch(painter, rect(), withAlpha(palette().color(QPalette::Active, QPalette::Highlight), 36));
}

void confirmSuggestion(GalleryService& gallery, const Identity& person, std::function<std::vector<Sample>()> faces,
                       Correction visits) {
    const auto correct = [id = person.person, faces = std::move(faces), visits = std::move(visits)](Gallery& file) {
        // By the name alone, someone who has just been removed would be enrolled again.
        return file.correct({{}, file.requireEnrolled(id).name, faces(), visits.visits, visits.stranger});
    };
    gallery.edit(QuestionCard::tr("Named the face %1").arg(QString::fromStdString(person.name)), correct);
}

void denySuggestion(GalleryService& gallery, const Identity& person, std::vector<Sample> faces) {
    gallery.edit(QuestionCard::tr("That face is no longer taken for %1").arg(QString::fromStdString(person.name)),
                 [correction = Correction{person.person, {}, std::move(faces)}](Gallery& file) {
                     return file.correct(correction);
                 });
}

} // namespace mien
