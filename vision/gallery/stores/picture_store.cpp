#include "vision/gallery/stores/picture_store.h"

#include "vision/gallery/stores/stranger_store.h"
#include "vision/gallery/trusted_clock.h"

namespace mien {

std::vector<unsigned char> PictureStore::of(std::int64_t visit) const {
    auto row = file_.query("SELECT pictures.jpeg FROM pictures LEFT JOIN strangers ON strangers.id = stranger "
                           "WHERE visit = ? AND (stranger IS NULL OR seen >= ?)",
                           visit, expiryAfter(StrangerStore(file_).days()));
    const Bytes jpeg = row.next() ? row.blob(0) : Bytes();
    return {jpeg.begin(), jpeg.end()};
}

void PictureStore::store(std::int64_t visit, Bytes jpeg) {
    if (jpeg.empty())
        return;
    file_.run("INSERT INTO pictures SELECT id, iif(person IS NULL, stranger, NULL), ?2 FROM visits "
              "WHERE id = ?1 AND iif(person IS NULL, stranger NOT NULL, ?3) "
              "ON CONFLICT (visit) DO UPDATE SET stranger = excluded.stranger, jpeg = excluded.jpeg "
              "WHERE jpeg != excluded.jpeg OR stranger IS NOT excluded.stranger",
              visit, jpeg, std::int64_t{areKept()});
}

void PictureStore::setKept(bool areKept) {
    file_.run("INSERT OR REPLACE INTO settings VALUES ('visit_pictures', ?)", std::int64_t{areKept});
    if (!areKept)
        file_.run("DELETE FROM pictures WHERE stranger IS NULL");
}

void PictureStore::collect(std::int64_t visit, std::vector<VisitPicture>& pictures) const {
    if (std::vector<unsigned char> jpeg = of(visit); !jpeg.empty())
        pictures.push_back({visit, std::move(jpeg)});
}

void PictureStore::restore(std::span<const VisitPicture> pictures) {
    for (const auto& [visit, jpeg] : pictures) {
        file_.run("DELETE FROM pictures WHERE visit = ?", visit);
        store(visit, jpeg);
    }
}

} // namespace mien
