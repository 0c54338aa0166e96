#pragma once

#include "ui/playback/feed.h"
#include "ui/services/gallery_service.h"
#include "vision/study/markers.h"

namespace mien {

/// The markers of the playing video. Each change shows and is saved at once; one that can't be saved is taken back.
class MarkerBook : public QObject {
    Q_OBJECT

public:
    /// Changes join the window's one history in `gallery`, so that Undo always takes back the last thing done.
    MarkerBook(const Feed& feed, GalleryService& gallery);

    const Markers& markers() const { return markers_; }
    /// False for other sources, until the file has been read, and if it can't be.
    bool isUsable() const { return file_.has_value(); }
    /// Empty unless `isUsable`.
    std::filesystem::path file() const { return file_ ? file_->path() : std::filesystem::path(); }
    /// Why a video's markers can't be used.
    const QString& trouble() const { return trouble_; }

    const std::optional<Marker>& chosen() const { return chosen_; }
    void choose(const std::optional<Marker>& marker);
    /// The start of a range whose end hasn't been set.
    std::optional<double> rangeStart() const { return rangeStart_; }
    void setRangeStart(std::optional<double> seconds);

    /// Also chooses it. If one with these times exists, that is chosen instead.
    void add(const Marker& marker);
    void setNote(const Marker& marker, const std::string& note);
    void remove(const Marker& marker);

Q_SIGNALS:
    void changed();
    /// The markers are about to give way to another source's.
    void closing();
    void failed(const QString& message);

private:
    void open();
    void show(Markers markers, const std::optional<Marker>& chosen);
    /// Either may be empty. The change can be undone.
    void replace(const std::optional<Marker>& before, const std::optional<Marker>& after, const QString& summary);
    void write(const MarkerFile& file, const std::optional<Marker>& before, const std::optional<Marker>& after);

    const Feed& feed_;
    GalleryService& gallery_;
    std::optional<MarkerFile> file_;
    Markers markers_;
    Markers saved_;
    int unsaved_ = 0; ///< changes that are being written
    std::optional<Marker> chosen_;
    std::optional<double> rangeStart_;
    QString trouble_;
    int openings_ = 0; ///< tells stale results apart; they aren't cancelled, since a failure must still be told
    Jobs jobs_;
};

} // namespace mien
