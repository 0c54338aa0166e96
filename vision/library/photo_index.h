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
    /// A file as a scan has found it.
    struct Entry {
        std::string path;                                        ///< within the folder
        std::string stamp;                                       ///< changes when the file may have
        std::string content;                                     ///< the same for its exact copies
        std::optional<IndexedPhoto> analysed = {};               ///< not needed if the index has that content
        std::vector<std::vector<unsigned char>> thumbnails = {}; ///< of those faces, as JPEG
        std::vector<Decision> decisions = {};                    ///< that other indexes have on that content
        std::string pixels = {}; ///< the same for files that differ only in their metadata; empty if not decoded
        std::vector<AlbumFace> redescribed = {}; ///< stored faces, with the descriptors that they lacked
    };
    /// By the faces' ids.
    using Marks = std::vector<std::pair<std::int64_t, Mark>>;

    /// The one in that file, or else an empty one that would be remembered there.
    /// Other models' descriptors stay in the file, unread.
    PhotoIndex(std::filesystem::path folder, std::filesystem::path file, RecognitionModels models = recognitionModels);

    /// As it was given, and as the photos' paths begin.
    const std::filesystem::path& folder() const { return folder_; }

    const std::filesystem::path& file() const { return file_; }

    /// If its file is erased, it goes on in memory.
    bool isRemembered();
    void remember();

    /// Changes when any program has added or erased a photo or face.
    std::vector<std::int64_t> revision();
    std::vector<IndexedPhoto> photos(bool includesAway = false);
    /// Empty if the face is gone.
    std::vector<unsigned char> thumbnailOf(std::int64_t face);

    /// By path. A photo whose faces lack a model in use has an empty stamp, so that it counts as changed.
    std::map<std::string, std::string> stamps();
    /// Of the picture with the entry's content or pixels, the faces that lack a model in use. Nothing if it is new.
    std::optional<std::vector<AlbumFace>> incompleteFacesOf(const Entry& entry);
    /// The faces of a file that has changed keep their marks. Those that were erased stay out, and so do those of the
    /// people whom `erased` returns. It is called once no eraser can get ahead of these entries.
    void store(std::span<const Entry> entries, const std::function<std::vector<ErasedPerson>()>& erased = {});
    /// These files and no others are out of reach, so their faces are kept but not shown.
    void setAway(const std::set<std::string>& paths);
    /// Also removes those that were away for too long or have turned up elsewhere. Of a picture that no file has any
    /// more, only the decisions stay.
    void removeFiles(std::span<const std::string> paths);

    void storeClusters(const Album& album);
    /// Returns those that the faces had.
    Marks mark(const Marks& marks);
    /// As they are now, in the order of its faces.
    std::vector<Mark> marksOf(const Album& album);

    /// All of them, and also for the faces that only follow a mark with their cluster.
    std::vector<Decision> decisions();
    std::vector<Decision> decisionsOf(const Marks& marks);
    enum class Reach {
        Unmarked, ///< faces that have no mark yet
        Known,    ///< the pictures that it has or had
        All
    };
    /// Takes over what was decided in another index. It erases nothing.
    void adopt(std::span<const Decision> decisions, Reach reach);

    struct ErasedFace {
        std::int64_t picture;
        AlbumFace face;
        std::vector<unsigned char> thumbnail;
    };
    /// Returns when what other programs were storing is in the file.
    void awaitWriters();
    /// A decision takes each one's place, so that no scan brings it back.
    std::vector<ErasedFace> eraseFaces(std::span<const std::int64_t> faces, const ErasedPerson& person);
    /// Rewrites the file if it had faces of this person, so that no stale copy of them stays in it.
    void rewriteWithout(PersonId person);
    /// Those whose photos are still there.
    void restoreFaces(std::span<const ErasedFace> faces);

    std::vector<PersonId> erasedPeople();
    /// A few of the files in which a person was erased, where their face was largest, unless all were `tried` with that
    /// key.
    std::vector<std::pair<std::string, Decision>> erasedIn(PersonId person, std::int64_t key, std::int64_t most);
    void noteTried(PersonId person, std::int64_t key);
    /// Lets the next scan analyse those photos anew.
    void forgetErasure(PersonId person);

private:
    std::unique_lock<std::mutex> locked();
    /// Each with its picture's id, in the order of their own ids. `value` is the condition's parameter.
    std::vector<std::pair<std::int64_t, AlbumFace>> facesWhere(const std::string& condition, std::int64_t value) const;
    /// An SQL condition on a row of `faces`.
    std::string lacksAModel() const;
    std::optional<std::int64_t> pictureOf(const Entry& entry) const;
    void insertDescriptors(std::int64_t face, std::span<const CompactDescriptor> numbers);
    /// For a known picture whose file has other bytes now.
    void changeContent(std::int64_t picture, const std::string& content);
    std::vector<unsigned char> readThumbnail(std::int64_t face) const;
    void insertFace(std::int64_t picture, const AlbumFace& face, Bytes thumbnail);
    std::int64_t insertPicture(const Entry& entry, const IndexedPhoto& analysed, std::span<const ErasedPerson> erased);
    void deleteOrphans();

    /// Nothing if the face is gone.
    std::optional<Decision> decisionOn(std::int64_t face, const Mark& mark) const;
    /// Those that stand without a face.
    std::vector<Decision> storedDecisions(const std::string& content) const;
    /// In place of any other on that face.
    void storeDecision(const Decision& decision);
    void deleteDecision(const Decision& decision);
    /// For a picture that is about to be inserted, the weightiest first.
    std::vector<Decision> decisionsFor(const Entry& entry) const;

    const std::filesystem::path folder_;
    const std::filesystem::path file_;
    const RecognitionModels models_;
    std::mutex mutex_;
    Database database_;
    bool isRemembered_ = false;
};

} // namespace mien
