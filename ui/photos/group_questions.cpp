#include "ui/photos/group_questions.h"

#include "ui/common/text.h"

namespace mien {

GroupQuestions::GroupQuestions(GalleryService& gallery, AlbumService& album, AlbumEdits& edits, Thumbnails& thumbnails)
    : QuestionCard(gallery, Qt::Horizontal), album_(album), edits_(edits), thumbnails_(thumbnails) {
    setObjectName("groupQuestion");
    connect(&album, &AlbumService::folderChanged, this, [this] {
        forgetAnswers();
        withdraw();
    });
    connect(&album, &AlbumService::groupsChanged, this, &GroupQuestions::review);
    connect(&album, &AlbumService::statusChanged, this, &GroupQuestions::review);
    connect(&album, &AlbumService::pairsChanged, this, &GroupQuestions::review);
    connect(&thumbnails, &Thumbnails::loaded, this, &GroupQuestions::showFaces);
}

void GroupQuestions::showFaces() {
    if (asked())
        setFace(thumbnails_.of(shown_));
    if (asked() && other_)
        setOtherFace(thumbnails_.of(*other_));
}

QuestionCard::Subject GroupQuestions::subjectOf(const NearPair& pair) const {
    return {album_.grouped()->album->faces[pair.face].id, album_.grouped()->album->faces[pair.other].id};
}

const NearPair* GroupQuestions::pairAbove(float margin) const {
    const GroupedAlbum& grouped = *album_.grouped();
    const Album& album = *grouped.album;
    if (album_.nearPairs().empty() || merged_ == album_.grouped())
        return nullptr;
    std::map<std::int64_t, const FaceGroup*> groupsById;
    for (const auto& [face, other] : album_.differentFaces())
        groupsById.insert({{face, nullptr}, {other, nullptr}});
    for (std::size_t face = 0; !groupsById.empty() && face < album.faces.size(); ++face)
        if (const auto found = groupsById.find(album.faces[face].id); found != groupsById.end())
            found->second = grouped.groupOf(face);
    std::set<std::pair<const FaceGroup*, const FaceGroup*>> different;
    for (const auto& [face, other] : album_.differentFaces())
        different.insert({{groupsById[face], groupsById[other]}, {groupsById[other], groupsById[face]}});

    // What the user has set apart stays so.
    const auto isOpen = [&](std::size_t face) {
        return grouped.groupOf(face) && !grouped.groupOf(face)->isIgnored &&
               grouped.marks[face].kind != Mark::Kind::Apart;
    };
    for (const NearPair& pair : album_.nearPairs()) {
        if (pair.margin <= margin)
            break;
        const FaceGroup* one = grouped.groupOf(pair.face);
        const FaceGroup* other = grouped.groupOf(pair.other);
        if (one == other || !isOpen(pair.face) || !isOpen(pair.other) ||
            (!one->name().empty() && !other->name().empty()) || different.contains({one, other}) ||
            isSettled(subjectOf(pair)))
            continue;
        if (one->person)
            std::swap(one, other);
        // A suggestion is asked about instead.
        if (!other->person || !one->suggestion)
            return &pair;
    }
    return nullptr;
}

void GroupQuestions::askAbout(const NearPair& pair) {
    const std::shared_ptr<const GroupedAlbum>& grouped = album_.grouped();
    const Subject subject = subjectOf(pair);
    if (asked() && *asked() == subject)
        return;
    const FaceGroup* one = grouped->groupOf(pair.face);
    const FaceGroup* other = grouped->groupOf(pair.other);
    if (!one->name().empty())
        std::swap(one, other);
    shown_.id = grouped->album->faces[one->faces.front()].id;
    other_ = {.id = grouped->album->faces[other->faces.front()].id, .detection = {}};
    const auto yes = [this, pair, album = grouped->album] {
        merged_ = album_.grouped();
        if (merged_->album == album && merged_->groupOf(pair.face) && merged_->groupOf(pair.other))
            edits_.merge({faceSetOf(*merged_, merged_->groupOf(pair.face)->faces),
                          faceSetOf(*merged_, merged_->groupOf(pair.other)->faces)});
    };
    ask({subject,
         {},
         yes,
         [this, subject] { edits_.keepApart(subject.first, subject.second); },
         tr("%1 and %2.").arg(Text::faces(one->faces.size()), Text::faces(other->faces.size())),
         other->name().empty() ? tr("Is this one person?")
                               : tr("Is this %1?").arg(QString::fromStdString(other->name()))});
    showFaces();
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
        if (const float own = group.suggestion->margin; own > margin)
            std::tie(likeliest, margin) = std::pair(&group, own);
    }
    if (const NearPair* pair = pairAbove(margin))
        return askAbout(*pair);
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
        // Or their faces in this folder would raise the same question.
        for (const FaceGroup& other : album_.grouped()->groups)
            if (other.person && other.person->id == person.person)
                album_.setDifferent(subject.first, album_.grouped()->album->faces[other.faces[0]].id, true);
    };
    shown_.id = subject.first;
    other_.reset();
    shownFaces_ = group.faces.size();
    const QString file = QString::fromStdString(set.album->fileOf(group.faces.front()).filename());
    ask({subject, thumbnails_.of(shown_),
         [=, this] { edits_.name(set, QString::fromStdString(person.name), person.person); }, no,
         shownFaces_ == 1 ? tr("From %1.").arg(file)
                          : tr("A group of %1, as in %2.").arg(Text::faces(shownFaces_), file)});
}

} // namespace mien
