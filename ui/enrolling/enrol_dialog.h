#pragma once

#include "ui/services/people_model.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPushButton;

namespace mien {

class ThumbnailStrip;

/// A face that may become a sample.
struct Candidate {
    /// `face` must have descriptors.
    static Candidate of(const Face& face, const std::string& origin, bool isChosen = true);
    static Candidate of(const Sample& sample);

    Sample sample;
    QImage picture;
    bool isPoor = false;
    bool isChosen = true; ///< false for the faces of a group photo, among which the user picks
};

/// Asks whose the faces are, and adds them to the gallery. It says what is stored, and warns of a likely mistake.
class EnrolDialog : public QDialog {
    Q_OBJECT

public:
    /// `skipped` says which photos gave no face. A name that is filled in is only a suggestion.
    EnrolDialog(GalleryService& gallery, PeopleModel& people, std::vector<Candidate> candidates, const QString& name,
                const QString& skipped, QWidget* parent);

    /// Enrols the faces as part of `correction`, which can be undone. A correction needs no face.
    void correct(const Correction& correction);

    void accept() override;

private:
    Enrolment enrolment() const;
    void review();
    void enrolAs(const QString& name);

    GalleryService& gallery_;
    std::vector<Candidate> candidates_;
    std::optional<Correction> correction_;
    ThumbnailStrip* faces_;
    QLineEdit* name_;
    QLabel* warning_;
    QWidget* warningRow_;
    QPushButton* enrol_ = nullptr;
};

} // namespace mien
