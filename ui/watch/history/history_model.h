#pragma once

#include "ui/watch/visits_model.h"
#include "vision/base/calendar.h"
#include "vision/base/clock.h"

namespace mien {

/// The cameras' visits that pass a filter, latest first: those that the window lists, and older ones from the gallery.
class HistoryModel : public ListModel {
    Q_OBJECT

public:
    using Row = VisitsModel::Row;

    struct Filter {
        enum class Kind { Everyone, Strangers, Prints, OnePerson };

        Period days = {};
        Kind kind = Kind::Everyone;
        PersonId person = 0;
        std::string camera = {}; ///< empty for all
    };

    HistoryModel(const VisitsModel& visits, GalleryService& gallery, QObject* parent);

    const Filter& filter() const { return filter_; }
    void setFilter(const Filter& filter);
    /// While it is not, the model is empty and costs nothing.
    void setActive(bool isActive);

    /// Valid until the event loop next runs. Null if the visit has just gone.
    const Row* at(int row) const;
    /// The row of the visit with this id, or -1.
    int rowOf(std::int64_t visit) const;
    const std::vector<StoredVisit>& outages() const { return outages_; }
    /// The cameras that were watched or saw anything in those days, whatever else the filter says.
    const std::set<std::string>& cameras() const { return cameras_; }
    /// When Mien wasn't watching a camera.
    std::vector<Period> gapsOf(const std::string& camera) const;
    bool isLoading() const { return isLoading_; }
    /// Oldest first.
    std::string csv() const;

    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    /// Anything may have changed. There is no `dataChanged`, for which a view goes through every row.
    void refreshed();

private:
    using Key = std::pair<double, std::int64_t>;

    struct Stored {
        VisitsModel::Rows older;
        std::map<std::string, std::vector<Period>> gaps;
    };

    std::size_t count() const override { return shown_.size(); }
    bool passes(const Row& visit) const;
    void reload();
    void refresh();
    void show(std::vector<Key> wanted);

    const VisitsModel& visits_;
    GalleryService& gallery_;
    const double started_ = calendarSeconds(); ///< unless visits are kept, nothing earlier is known
    Filter filter_;
    bool isActive_ = false;
    bool isLoading_ = false;
    bool isStale_ = false;
    std::shared_ptr<Stored> stored_ = std::make_shared<Stored>();
    std::vector<Key> shown_; ///< oldest first
    std::vector<StoredVisit> outages_;
    std::set<std::string> cameras_;
};

} // namespace mien
