#pragma once

#include "vision/gallery/stores/stranger_store.h"

#include <map>

namespace mien {

/// The log of visits and outages, if the user keeps it.
class VisitStore {
public:
    explicit VisitStore(const GalleryFile& file) : file_(file) {}

    /// For how many days visits are kept. 0, the default, keeps none.
    int days() const { return static_cast<int>(file_.setting("visit_days").value_or(0)); }
    /// The unexpired visits that overlap `period`, in order of arrival: the latest `most`, or all with -1.
    std::vector<StoredVisit> during(Period period = {}, std::int64_t most = -1) const;
    std::vector<StoredVisit> outages(Period period = {}, std::int64_t most = -1) const;
    /// When each person's last unexpired visit ended, prints aside.
    std::map<PersonId, double> lastSeen() const;
    /// By visit, whether the user has lately said that it was a person, or a print.
    std::map<std::int64_t, bool> overrulings() const;
    /// Whether `store` would erase something, or the stored reading of the clock is stale.
    bool isDueForUpkeep() const;
    /// Inserts or updates visits, and deletes those with the ids in `dropped`. It also erases the visits and strangers
    /// that have expired by a clock that can be trusted. A visit of someone who isn't enrolled is not stored.
    void store(std::span<const StoredVisit> visits, std::span<const std::int64_t> dropped = {});

private:
    friend class Gallery;

    std::vector<StoredVisit> ofPerson(PersonId person) const { return where("person", person); }
    std::vector<StoredVisit> ofStranger(std::int64_t stranger) const { return where("stranger", stranger); }
    /// Gives one visit, or with `Reassignment::everyVisit` all, to someone else, if it is still `change.from`'s.
    void reassign(std::int64_t visit, const Reassignment& change);
    /// Gives a visit back to its person, or stores it again.
    void restore(const StoredVisit& visit);
    /// Stores a stranger's visit again, unless it has been given to a person since.
    void restoreStrangerVisit(const StoredVisit& visit);
    void linkToStranger(std::int64_t visit, std::int64_t stranger);
    void removeOfStranger(std::int64_t stranger) {
        file_.run("DELETE FROM visits WHERE stranger = ? AND person IS NULL", stranger);
    }
    void removeUnusedCameras();
    /// Returns the stored verdict that it replaces.
    std::optional<bool> overrule(Revision revision, std::int64_t visit, bool isLive);
    void undoOverruling(Revision revision, std::int64_t visit, std::optional<bool> before);
    /// An overruling goes before `isLive`.
    void setVerdict(std::int64_t visit, std::optional<bool> isLive);

    std::vector<StoredVisit> where(const char* column, std::int64_t value) const;
    void insert(const StoredVisit& visit);

    const GalleryFile& file_;
};

} // namespace mien
