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
    void takeOut(const FaceSet& group, const std::vector<std::size_t>& faces);
    void merge(const std::vector<FaceSet>& groups);
    void ignore(const FaceSet& set);
    void stopIgnoring(const FaceSet& set);

    const GalleryState& gallery() const { return gallery_.state(); }
    /// Whether the open folder has corrections other than group names, which the gallery keeps.
    bool hasCorrections() const { return hasCorrections_; }

Q_SIGNALS:
    void failed(const QString& message);

private:
    void apply(const QString& summary, PhotoIndex::Marks marks, const std::optional<GalleryChange>& change = {});
    void removeFromSamples(const FaceSet& set, const std::function<void(const std::optional<GalleryChange>&)>& then);

    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    AlbumService& album_;
    bool hasCorrections_ = false;
    Jobs jobs_;
};

} // namespace mien
