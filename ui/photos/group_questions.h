#pragma once

#include "ui/enrolling/question_card.h"
#include "ui/photos/album_edits.h"
#include "ui/photos/thumbnails.h"

namespace mien {

/// Asks about groups that nearly match someone enrolled, or each other: the selected group, or else the likeliest.
class GroupQuestions : public QuestionCard {
    Q_OBJECT

public:
    GroupQuestions(GalleryService& gallery, AlbumService& album, AlbumEdits& edits, Thumbnails& thumbnails);

    void prefer(const std::vector<FaceSet>& selected);

private:
    void review() override;
    /// A group is known by its most typical face.
    std::optional<Subject> subjectOf(const FaceGroup& group) const;
    void askAbout(const FaceGroup& group, const Identity& person, const Subject& subject);
    /// The likeliest pair that is still open to merging, if it is likelier than `margin`.
    const NearPair* pairAbove(float margin) const;
    void askAbout(const NearPair& pair);
    Subject subjectOf(const NearPair& pair) const;
    void showFaces();

    AlbumService& album_;
    AlbumEdits& edits_;
    Thumbnails& thumbnails_;
    AlbumFace shown_;
    std::optional<AlbumFace> other_; ///< if a pair is asked about
    std::size_t shownFaces_ = 0;
    std::shared_ptr<const GroupedAlbum> merged_; ///< the groups as they were before the last merge
};

} // namespace mien
