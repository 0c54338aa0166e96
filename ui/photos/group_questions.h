#pragma once

#include "ui/enrolling/question_card.h"
#include "ui/photos/album_edits.h"
#include "ui/photos/thumbnails.h"

namespace mien {

/// Asks about the unnamed groups that nearly match someone: the selected group, or else the likeliest.
class GroupQuestions : public QuestionCard {
    Q_OBJECT

public:
    GroupQuestions(GalleryService& gallery, const AlbumService& album, AlbumEdits& edits, Thumbnails& thumbnails);

    void prefer(const std::vector<FaceSet>& selected);

private:
    void review() override;
    /// A group is known by its most typical face.
    std::optional<Subject> subjectOf(const FaceGroup& group) const;
    void askAbout(const FaceGroup& group, const Identity& person, const Subject& subject);

    const AlbumService& album_;
    AlbumEdits& edits_;
    Thumbnails& thumbnails_;
    AlbumFace shown_;
    std::size_t shownFaces_ = 0;
};

} // namespace mien
