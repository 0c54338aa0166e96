#pragma once

#include "vision/gallery/gallery_state.h"
#include "vision/library/album.h"
#include "vision/library/index_files.h"

#include <map>
#include <mutex>

namespace mien {

/// The faces found in one folder's photos, and the user's corrections. It is in memory unless the folder is
/// remembered. Any thread may use it, and all members throw Error.
class PhotoIndex {
public:
    struct DrawnFace {
        AlbumFace face;
        std::vector<unsigned char> thumbnail;
    };
    /// A file as a scan has found it.
    struct Entry {
        std::string path;                                        ///< within the folder
        std::string stamp;                                       ///< changes when the file may have
        std::string content;                                     ///< the file's digest
        std::optional<IndexedPhoto> analysed = {};               ///< not needed if the index has that content
        std::vector<std::vector<unsigned char>> thumbnails = {}; ///< of those faces, as JPEG
        std::vector<Decision> decisions = {};                    ///< from other indexes, for this content
        std::string pixels = {};                 ///< the pixels' digest, which ignores metadata; empty if not decoded
        std::vector<AlbumFace> redescribed = {}; ///< stored faces, with the descriptors that they lacked
        std::vector<DrawnFace> drawn = {};       ///< for tags and corrections where the search finds no face
        std::string notesStamp = {};             ///< changes when a sidecar may have
        PhotoNotes notes = {};
    };
    /// By the faces' ids.
    using Marks = std::vector<std::pair<std::int64_t, Mark>>;

    /// Opens `file`, or else starts an empty index that `remember` stores there. Other models' descriptors stay unread.
    PhotoIndex(std::filesystem::path folder, std::filesystem::path file,
               RecognitionModels models = recognitionModels());

    /// As given to the constructor. The photos' paths begin with it.
    const std::filesystem::path& folder() const { return folder_; }

    const std::filesystem::path& file() const { return file_; }

    /// Becomes false if the file is erased; the index then continues in memory.
    bool isRemembered();
    void remember();

    /// Changes when any program has added or erased a photo or face.
    std::vector<std::int64_t> revision();
    std::vector<IndexedPhoto> photos(bool includesAway = false);
    /// Empty if the face is gone.
    std::vector<unsigned char> thumbnailOf(std::int64_t face);

    struct KnownFile {
        std::string stamp; ///< empty if its faces lack a model in use, so that it counts as changed
        std::string notesStamp;
        std::string content;
    };
    /// By path.
    std::map<std::string, KnownFile> knownFiles();
    struct Boxes {
        std::vector<cv::Rect2f> present; ///< of the picture's stored and erased faces
        std::vector<cv::Rect2f> named;   ///< for a new picture: where the user has named a face
    };
    /// In fractions of the entry's picture.
    Boxes boxesFor(const Entry& entry);
    /// The faces that lack a model in use, in the picture with the entry's content or pixels. Nothing if it is new.
    std::optional<std::vector<AlbumFace>> incompleteFacesOf(const Entry& entry);
    /// A changed file's faces keep their marks. Erased faces stay out, as do the faces of the people whom `erased`
    /// returns. `erased` is called under the write lock, so that no erasure can miss these entries.
    void store(std::span<const Entry> entries, const std::function<std::vector<ErasedPerson>()>& erased = {});
    /// Marks exactly these files as away, as on an unmounted disk. Their faces are kept but not shown.
    void setAway(const std::set<std::string>& paths);
    /// Also removes those that were away for too long or have turned up elsewhere. Of a picture that no file has any
    /// more, only the decisions stay.
    void removeFiles(std::span<const std::string> paths);

    /// Adds a face to the picture of a file in the album, and returns it with its id.
    AlbumFace addFace(const std::filesystem::path& file, const DrawnFace& drawn);

    /// The folders that no scan enters, by their paths within this one.
    std::vector<std::string> leftOut();
    void setLeftOut(const std::string& path, bool isLeftOut);

    /// Pairs of faces of which the user has said that they are two people.
    std::vector<std::pair<std::int64_t, std::int64_t>> differentFaces();
    void setDifferent(std::int64_t face, std::int64_t other, bool areDifferent);

    void storeClusters(const Album& album);
    /// Returns the faces' previous marks.
    Marks mark(const Marks& marks);
    /// The current marks, in the order of the album's faces.
    std::vector<Mark> marksOf(const Album& album);

    /// Every decision, including those implied for unmarked faces by their cluster's most frequent mark.
    std::vector<Decision> decisions();
    std::vector<Decision> decisionsOf(const Marks& marks);
    enum class Reach {
        Unmarked, ///< faces that have no mark yet
        Known,    ///< faces that this index has, or has a decision on
        All
    };
    /// Applies decisions from another index, except erasures.
    void adopt(std::span<const Decision> decisions, Reach reach);

    struct ErasedFace {
        std::int64_t picture;
        AlbumFace face;
        std::vector<unsigned char> thumbnail;
    };
    /// Waits until other programs' current writes are committed.
    void awaitWriters();
    /// Replaces each face with a decision, so that no scan brings the face back.
    std::vector<ErasedFace> eraseFaces(std::span<const std::int64_t> faces, const ErasedPerson& person);
    /// Rewrites the file if it had faces of this person, so that no stale copy of them stays in it.
    void rewriteWithout(PersonId person);
    /// Restores the faces whose photos are still in the index.
    void restoreFaces(std::span<const ErasedFace> faces);

    std::vector<PersonId> erasedPeople();
    /// Up to `most` files from which the person was erased, largest face first. None if all were tried with `key`.
    std::vector<std::pair<std::string, Decision>> erasedIn(PersonId person, std::int64_t key, std::int64_t most);
    void noteTried(PersonId person, std::int64_t key);
    /// Makes the next scan analyse again the photos from which the person was erased.
    void forgetErasure(PersonId person);

private:
    std::unique_lock<std::mutex> locked();
    /// Each with its picture's id, in the order of their own ids. `value` is the condition's parameter.
    std::vector<std::pair<std::int64_t, AlbumFace>> facesWhere(const std::string& condition, std::int64_t value) const;
    /// An SQL condition on a row of `faces`.
    std::string lacksAModel() const { return sqlLacksModel("descriptors WHERE descriptors.face = faces.id", models_); }
    std::optional<std::int64_t> pictureOf(const Entry& entry) const;
    void insertDescriptors(std::int64_t face, std::span<const CompactDescriptor> numbers);
    /// For a known picture whose file has other bytes now.
    void changeContent(std::int64_t picture, const std::string& content);
    std::vector<unsigned char> readThumbnail(std::int64_t face) const;
    std::int64_t insertFace(std::int64_t picture, const AlbumFace& face, Bytes thumbnail);
    std::int64_t insertPicture(const Entry& entry, const IndexedPhoto& analysed);
    /// Gives each the mark that it had in the file's earlier picture, or that a decision has for it.
    void insertFaces(std::int64_t picture, const Entry& entry, bool isNewPicture, std::span<const ErasedPerson> erased);
    void storeFile(std::int64_t picture, const Entry& entry);
    /// Each face's id and place.
    std::vector<std::pair<std::int64_t, Decision>> placesIn(std::int64_t picture) const;
    void deleteOrphans();

    /// Nothing if the face is gone.
    std::optional<Decision> decisionOn(std::int64_t face, const Mark& mark) const;
    /// The decisions that have no stored face.
    std::vector<Decision> storedDecisions(const std::string& content) const;
    /// Replaces any other decision on that face.
    void storeDecision(const Decision& decision);
    void deleteDecision(const Decision& decision);
    /// The decisions for a picture that is about to be inserted, in order of precedence.
    std::vector<Decision> decisionsFor(const Entry& entry) const;

    const std::filesystem::path folder_;
    const std::filesystem::path file_;
    const RecognitionModels models_;
    std::mutex mutex_;
    Database database_;
    bool isRemembered_ = false;
};

} // namespace mien
