#pragma once

#include "ui/services/gallery_service.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/view_settings.h"
#include "vision/library/folder_scan.h"
#include "vision/library/groups.h"

#include <QTimer>

namespace mien {

/// An album's groups at one moment.
struct GroupedAlbum {
    std::shared_ptr<const Album> album = std::make_shared<const Album>();
    std::vector<FaceGroup> groups = {};
    std::vector<Mark> marks = {}; ///< one for each face of the album
};

/// The folder that the window has open: scans it, and groups its faces as they come, all in the background.
class AlbumService : public QObject {
    Q_OBJECT

public:
    AlbumService(const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings);

    /// Rescans the folder if it is already open.
    void open(const std::filesystem::path& folder);
    void scan();
    void stopScanning();
    void remember();
    /// Erases the folder's stored index. An open folder stays open.
    void forget(const RememberedFolder& folder);
    void listRemembered();

    /// Gives `done` the faces' previous marks.
    void mark(
        const PhotoIndex::Marks& marks, const std::function<void(PhotoIndex::Marks)>& done = [](auto&&) {});

    /// Empty if none is open.
    const std::filesystem::path& folder() const { return folder_; }
    /// Null until the folder's index has been opened.
    const std::shared_ptr<PhotoIndex>& index() const { return index_; }
    const std::shared_ptr<const GroupedAlbum>& grouped() const { return grouped_; }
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
    Status status_;
    Strictness strictness_;
    Strictness clusteredAt_ = strictness_; ///< of `album_`
    bool isInMemory_ = false;
    bool isScanDue_ = false;
    bool isReloadDue_ = false;
    QTimer reloadTimer_;
    Jobs scanning_;
    Jobs clustering_;
    Jobs grouping_;    ///< also stores corrections, so that they never wait for scanning or clustering
    Jobs remembering_; ///< not cancelled when another folder is opened
};

} // namespace mien
