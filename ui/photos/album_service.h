#pragma once

#include "ui/services/gallery_service.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/view_settings.h"
#include "vision/library/clustering.h"
#include "vision/library/folder_scan.h"
#include "vision/library/groups.h"

#include <QTimer>

namespace mien {

/// An album's groups at one moment.
struct GroupedAlbum {
    std::shared_ptr<const Album> album = std::make_shared<const Album>();
    std::vector<FaceGroup> groups = {};
    std::vector<Mark> marks = {}; ///< one for each face of the album
    std::vector<int> places = {}; ///< of each face's group in `groups`, or -1

    /// Null for a face that is in no group.
    const FaceGroup* groupOf(std::size_t face) const { return places[face] < 0 ? nullptr : &groups[places[face]]; }
};

/// The folder that the window has open: scans it, and groups its faces as they come, all in the background.
class AlbumService : public QObject {
    Q_OBJECT

public:
    AlbumService(const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings);

    /// Rescans the folder if it is already open.
    void open(const std::filesystem::path& folder);
    /// During a scan, another follows it.
    void scan();
    void stopScanning();
    void remember();
    /// Erases the folder's stored index. An open folder stays open.
    void forget(const RememberedFolder& folder);
    void listRemembered();

    /// `path` is within the open folder.
    void setLeftOut(const std::string& path, bool isLeftOut);
    /// Adds a face in a box, in fractions of the photo. `done` gets it at once, and the groups when they have caught
    /// up.
    void addFace(const AlbumPhoto& photo, const cv::Rect2f& box, const std::function<void(AlbumFace)>& done);
    /// By the faces' ids.
    void setDifferent(std::int64_t face, std::int64_t other, bool areDifferent);

    /// Gives `done` the faces' previous marks.
    void mark(
        const PhotoIndex::Marks& marks, const std::function<void(PhotoIndex::Marks)>& done = [](auto&&) {});

    /// Empty if none is open.
    const std::filesystem::path& folder() const { return folder_; }
    /// Null until the folder's index has been opened.
    const std::shared_ptr<PhotoIndex>& index() const { return index_; }
    const std::shared_ptr<const GroupedAlbum>& grouped() const { return grouped_; }
    /// Of the album in `grouped`. Empty during a scan, and until they have been found.
    std::span<const NearPair> nearPairs() const {
        return pairedAlbum_ == grouped_->album ? pairs_ : std::span<const NearPair>();
    }
    /// Pairs of faces' ids, of which the user has said that they are two people.
    const std::vector<std::pair<std::int64_t, std::int64_t>>& differentFaces() const { return different_; }
    const std::vector<std::string>& leftOut() const { return leftOut_; }
    const std::vector<RememberedFolder>& remembered() const { return remembered_; }
    /// The open folder's entry in `remembered`, or null.
    const RememberedFolder* rememberedAsOpen() const;
    /// Whether the open folder is remembered, or lies within a remembered folder.
    bool keepsCorrections() const;

    struct Status {
        bool isScanning = false;
        bool isGrouping = false;
        bool wasStopped = false;
        std::size_t done = 0; ///< of the photos that are `due`
        std::size_t due = 0;
        std::optional<Error> failure = {};
        ScanReport report = {}; ///< of the last scan that ended
    };
    const Status& status() const { return status_; }

Q_SIGNALS:
    void folderChanged();
    void groupsChanged();
    void statusChanged();
    void pairsChanged();
    void rememberedChanged();
    void failed(const QString& message);

private:
    struct Grouping;
    /// Puts a failure of loading or grouping into `status`.
    Failed showFailure();
    /// Emits `failed`.
    Failed reportFailure();
    void startScan();
    void reload();
    void regroup();
    void findPairs();

    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    ViewSettings& settings_;
    std::filesystem::path folder_;
    std::filesystem::path resolvedFolder_;
    std::filesystem::path indexFile_;
    std::shared_ptr<PhotoIndex> index_;
    std::vector<std::int64_t> revision_; ///< of `album_`
    std::shared_ptr<const Album> album_;
    std::shared_ptr<const GroupedAlbum> grouped_ = std::make_shared<const GroupedAlbum>();
    std::shared_ptr<Grouping> grouper_; ///< only used by the jobs of `grouping_`
    std::vector<RememberedFolder> remembered_;
    std::vector<std::string> leftOut_;
    std::vector<NearPair> pairs_;
    std::shared_ptr<const Album> pairedAlbum_;
    std::vector<std::pair<std::int64_t, std::int64_t>> different_;
    Status status_;
    Strictness strictness_;
    Strictness clusteredAt_ = strictness_; ///< of `album_`
    bool isInMemory_ = false;
    bool isScanDue_ = false;
    bool isScanRunning_ = false;
    bool isReloadDue_ = false;
    QTimer reloadTimer_;
    Jobs scanning_;
    Jobs clustering_;
    Jobs pairing_;
    Jobs recognising_;
    Jobs grouping_;    ///< also stores corrections, so that they never wait for scanning or clustering
    Jobs remembering_; ///< not cancelled when another folder is opened
};

} // namespace mien
