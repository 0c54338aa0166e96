#pragma once

#include "ui/common/row_list.h"
#include "ui/playback/face_history.h"
#include "ui/services/gallery_service.h"
#include "ui/services/view_settings.h"
#include "ui/watch/camera_wall.h"
#include "ui/watch/visit_pictures.h"
#include "vision/watch/visits/stranger_book.h"

#include <QColor>
#include <QTimer>

namespace mien {

constexpr QColor outageColour(0xD0, 0x60, 0x20, 56);

/// The visits of the whole video that plays, or those of all cameras and streams with their outages, latest first. An
/// event changes only its row.
class VisitsModel : public ListModel {
    Q_OBJECT

public:
    /// Where the visit lies in its video, or in the listed part of its day, as a QPointF of two fractions.
    static constexpr int spanRole = Qt::UserRole + 2;
    static constexpr int cameraRole = Qt::UserRole + 3;
    static constexpr int noteRole = Qt::UserRole + 4; ///< that it was a print, or else whether it blinked

    struct Row : Visit {
        bool isOpen = false;
        bool isFromFile = false; ///< it was read from the gallery, and not seen in this run

        static Row of(const StoredVisit& stored);
    };
    /// In order of arrival, and then of id.
    using Rows = std::deque<Row>;

    VisitsModel(Feed& feed, const FaceHistory& history, CameraWall& wall, StrangerBook& strangers,
                GalleryService& gallery, ViewSettings& settings);

    std::optional<StrangerBook::Stranger> strangerOf(const Visit& visit) const;

    bool showsCameras() const { return showsCameras_; }
    /// Whether there are two lists: the cameras', and that of a video or the demo.
    bool offersChoice() const { return hasOwnList() && !liveRows_.empty(); }
    void setShowsCameras(bool shows);
    /// A video's list grows until all of it has been analysed.
    bool isGrowing() const { return !showsCameras_ && history_.isPassing(); }
    /// How far a video's list has come, or why it stops short.
    QString status() const { return showsCameras_ ? QString() : history_.status(); }

    const Row& at(const QModelIndex& index) const { return rows().at(rows().size() - 1 - index.row()); }
    const Rows& cameraRows() const { return liveRows_; }
    /// The visit that a face of the window's feed belongs to, or null.
    const Row* visitOf(const Face& face) const;
    /// The id of `visit` and, for a stranger, the ids of all that stranger's listed visits.
    std::vector<std::int64_t> visitsLike(const Visit& visit) const;

    /// When each person was last seen by a camera or stream, as far as the list goes. In seconds since 1970.
    std::map<PersonId, double> lastSeen() const;

    QString titleOf(const Row& visit, bool byCalendar) const;
    QString timesOf(const Row& visit, bool byCalendar) const;
    /// From that very visit. Null if there is none, or its face is hidden.
    QImage pictureOf(const Row& visit) const;
    std::string csv() const;
    std::string csvOf(const std::vector<const Row*>& visits, bool byCalendar) const;

    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    void statusChanged();
    /// Also of their pictures, and whichever list is shown.
    void cameraRowsChanged();

private:
    std::size_t count() const override { return rows().size(); }
    const Rows& rows() const { return showsCameras_ ? liveRows_ : sourceRows_; }
    bool hasOwnList() const { return source_.kind == SourceKind::Video || source_.kind == SourceKind::Demo; }
    bool isByCalendar() const { return showsCameras_ || source_.isLive(); }
    double now() const { return showsCameras_ ? liveNow_ : sourceNow_; }
    void chooseList();
    void showSource();
    void apply(const VisitUpdate& update);
    void put(Rows& rows, Row row);
    void erase(Rows& rows, std::size_t place);
    void eraseVisit(Rows& rows, const Visit& visit);
    void noteChanges();
    void listVideo();
    void pollStored();
    void forgetAsStranger(const ErasedPerson& person);
    void followGallery();
    void loadStored(bool storesListedFirst);
    void mergeStored(const std::vector<StoredVisit>& stored);
    QPointF spanOf(const Row& visit) const;

    Feed& feed_;
    const FaceHistory& history_;
    CameraWall& wall_;
    StrangerBook& strangers_;
    GalleryService& gallery_;
    ViewSettings& settings_;
    mutable VisitPictures pictures_{gallery_};
    SourceInfo source_;
    std::optional<bool> choice_; ///< the user's choice of list, for this source
    bool showsCameras_ = true;
    bool areKept_ = false;
    double liveNow_ = 0;
    double sourceNow_ = 0;
    Rows liveRows_;
    Rows sourceRows_;
};

/// The order of `VisitsModel::Rows`.
inline std::pair<double, std::int64_t> listOrder(const StoredVisit& visit) {
    return {visit.arrived, visit.id};
}

} // namespace mien
