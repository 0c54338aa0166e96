#pragma once

#include "ui/photos/face_sets.h"

namespace mien {

/// The user's corrections of the groups. Each is a step of the window's undo.
class AlbumEdits : public QObject {
    Q_OBJECT

public:
    AlbumEdits(const SharedAnalyzer& analyzer, GalleryService& gallery, AlbumService& album)
        : analyzer_(analyzer), gallery_(gallery), album_(album) {
        connect(&album, &AlbumService::folderChanged, this, [this] { hasCorrections_ = false; });
    }

    /// Enrols a few of the faces under a new or existing name. They no longer match any person they were taken for.
    /// With `enrolled`, it is that person, whatever has become of their name meanwhile.
    void name(const FaceSet& set, const QString& name, std::optional<PersonId> enrolled = {});
    void rename(const Person& person, const QString& name);
    /// Moves the faces to a new group.
    void takeOut(const FaceSet& leaving);
    void merge(const std::vector<FaceSet>& groups);
    void ignore(const FaceSet& set);
    void markAsNoFace(const FaceSet& set);
    /// Takes back `ignore` and `markAsNoFace`.
    void bringBack(const FaceSet& set);
    /// Gives the faces to a group's person, or adds them to an unnamed group.
    void moveTo(const FaceSet& set, const FaceSet& group);
    /// The box is in fractions of the photo. `done` gets the face, before the album has it.
    void addFace(const AlbumPhoto& photo, const cv::Rect2f& box, const std::function<void(const AlbumFace&)>& done);
    /// By the ids of a face of each: these groups are not to be offered as one person.
    void keepApart(std::int64_t face, std::int64_t other);
    void setLeftOut(const std::string& folder, bool isLeftOut);

    const GalleryState& gallery() const { return gallery_.state(); }
    /// Whether the open folder has corrections other than group names, which the gallery keeps.
    bool hasCorrections() const { return hasCorrections_; }

Q_SIGNALS:
    void failed(const QString& message);

private:
    /// Returns what takes the marks back, which `done` also gets once they are stored.
    std::function<void()> mark(PhotoIndex::Marks marks, const std::function<void(std::function<void()>)>& done = {});
    void apply(const QString& summary, PhotoIndex::Marks marks, const std::optional<GalleryChange>& change = {});
    void enrol(const FaceSet& set, const QString& name, std::optional<PersonId> enrolled);
    void removeFromEachPerson(const FaceSet& set, const std::string& spared);
    void removeFromSamples(const FaceSet& set, const std::function<void(const std::optional<GalleryChange>&)>& then);

    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    AlbumService& album_;
    bool hasCorrections_ = false;
    Jobs jobs_;
};

} // namespace mien
