#include "vision/gallery/stores/stranger_store.h"

#include "vision/base/limits.h"
#include "vision/gallery/trusted_clock.h"

namespace mien {

int StrangerStore::days() const {
    return static_cast<int>(
        std::min(file_.setting("stranger_days").value_or(0), file_.setting("visit_days").value_or(0)));
}

std::vector<Sample> StrangerStore::all() const {
    return seenSince(expiryAfter(days()));
}

std::vector<OwnedSample> StrangerStore::incomplete() const {
    std::vector<OwnedSample> faces;
    for (Sample& face :
         seenSince(expiryAfter(days()),
                   "jpeg NOT NULL AND " + sqlLacksModel("stranger_descriptors WHERE stranger = id", file_.models())))
        faces.push_back({std::nullopt, std::move(face)});
    return faces;
}

std::vector<Sample> StrangerStore::seenSince(double seconds, const std::string& condition) const {
    const std::string sql = "SELECT id, model, numbers, jpeg, '', seen, points FROM strangers "
                            "JOIN stranger_descriptors ON stranger = id WHERE seen >= ? AND " +
                            condition + " ORDER BY id";
    return file_.samplesFrom(file_.query(sql, seconds));
}

std::map<std::int64_t, int> StrangerStore::numbers() const {
    std::map<std::int64_t, int> all;
    for (auto row = file_.query("SELECT stranger, number FROM stranger_numbers"); row.next();)
        all[row.integer(0)] = static_cast<int>(std::clamp<std::int64_t>(row.integer(1), 0, 1'000'000'000));
    return all;
}

void StrangerStore::store(const Sample& face, int number) {
    file_.writing([&] {
        if (days() == 0)
            return;
        file_.run("INSERT INTO strangers VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
                  "SET seen = excluded.seen, jpeg = excluded.jpeg, points = excluded.points",
                  face.id, face.enrolled, Bytes(face.crop), face.points ? bytesOf(*face.points) : Bytes());
        file_.runForEach(face.descriptors, "INSERT OR REPLACE INTO stranger_descriptors VALUES (?3, ?1, ?2)", face.id);
        if (number > 0)
            file_.run("INSERT OR REPLACE INTO stranger_numbers VALUES (?, ?)", face.id, std::int64_t{number});
        file_.run("DELETE FROM strangers WHERE id IN (SELECT id FROM strangers ORDER BY seen DESC LIMIT -1 OFFSET ?)",
                  std::int64_t{limits::strangers});
    });
}

void StrangerStore::addDescriptors(const Sample& face) {
    file_.runForEach(face.descriptors,
                     "INSERT OR IGNORE INTO stranger_descriptors SELECT id, ?, ? FROM strangers WHERE id = ?", face.id);
}

} // namespace mien
