#include "ui/photos/group_questions.h"

#include "ui/common/text.h"

namespace mien {

GroupQuestions::GroupQuestions(GalleryService& gallery, const AlbumService& album, AlbumEdits& edits,
                               Thumbnails& thumbnails)
    : QuestionCard(gallery, Qt::Horizontal), album_(album), edits_(edits), thumbnails_(thumbnails) {
    setObjectName("groupQuestion");
    connect(&album, &AlbumService::folderChanged, this, [this] {
        forgetAnswers();
        withdraw();
    });
    connect(&album, &AlbumService::groupsChanged, this, &GroupQuestions::review);
    connect(&album, &AlbumService::statusChanged, this, &GroupQuestions::review);
    connect(&thumbnails, &Thumbnails::loaded, this, [this] {
        if (asked())
            setFace(thumbnails_.of(shown_));
    });
}

std::optional<QuestionCard::Subject> GroupQuestions::subjectOf(const FaceGroup& group) const {
    if (!group.suggestion)
        return std::nullopt;
    const Subject subject(album_.grouped()->album->faces[group.faces.front()].id, group.suggestion->person);
    return isSettled(subject) ? std::nullopt : std::optional(subject);
}

void GroupQuestions::prefer(const std::vector<FaceSet>& selected) {
    if (selected.size() != 1 || selected[0].album != album_.grouped()->album || album_.status().isScanning)
        return;
    for (const FaceGroup& group : album_.grouped()->groups)
        if (const std::optional<Subject> subject = subjectOf(group);
            subject && group.suggestion && group.faces == selected[0].faces)
            askAbout(group, *group.suggestion, *subject);
}

void GroupQuestions::review() {
    // During a scan the groups keep changing, and so would the question.
    if (album_.status().isScanning)
        return withdraw();
    const FaceGroup* likeliest = nullptr;
    float margin = -INFINITY;
    for (const FaceGroup& group : album_.grouped()->groups) {
        const std::optional<Subject> subject = subjectOf(group);
        if (!subject || !group.suggestion)
            continue;
        if (asked() && *asked() == *subject && group.faces.size() == shownFaces_)
            return;
        if (group.suggestion->margin > margin)
            std::tie(likeliest, margin) = std::pair(&group, group.suggestion->margin);
    }
    const std::optional<Subject> subject = likeliest ? subjectOf(*likeliest) : std::nullopt;
    subject && likeliest->suggestion ? askAbout(*likeliest, *likeliest->suggestion, *subject) : withdraw();
}

void GroupQuestions::askAbout(const FaceGroup& group, const Identity& person, const Subject& subject) {
    const FaceSet set{FaceSet::Kind::Group, album_.grouped()->album, group.faces};
    const auto no = [=, this] {
        std::vector<Sample> faces;
        for (const std::size_t face : facesToEnrol(*set.album, set.faces))
            faces.push_back({set.album->faces[face].descriptors()});
        denySuggestion(gallery_, person, faces);
    };
    shown_.id = subject.first;
    shownFaces_ = group.faces.size();
    const QString file = QString::fromStdString(set.album->fileOf(group.faces.front()).filename());
    ask({subject, thumbnails_.of(shown_),
         [=, this] { edits_.name(set, QString::fromStdString(person.name), person.person); }, no,
         shownFaces_ == 1 ? tr("From %1.").arg(file)
                          : tr("A group of %1, as in %2.").arg(Text::faces(shownFaces_), file)});
}

} // namespace mien
