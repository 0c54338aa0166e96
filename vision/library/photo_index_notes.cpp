#include "vision/library/photo_index.h"

// What an index holds besides the search's faces and their marks: tags, drawn faces, and the user's exceptions.
namespace mien {

void PhotoIndex::storeFile(std::int64_t picture, const Entry& entry) {
    std::string warning;
    for (const Error& one : entry.notes.warnings)
        warning += std::string(warning.empty() ? "" : " ") + one.what();
    // Always a new row number, by which `revision` sees the change.
    database_.run("INSERT OR REPLACE INTO files (rowid, path, stamp, picture, notes_stamp, taken, notes_warning) "
                  "VALUES ((SELECT coalesce(max(rowid), 0) + 1 FROM files), ?, ?, ?, ?, ?, ?)",
                  bytesOf(entry.path), entry.stamp, picture, entry.notesStamp, entry.notes.taken, warning);
    if (entry.notes.regions.empty())
        return;
    auto places = placesIn(picture);
    for (const FaceRegion& region : entry.notes.regions) {
        const auto best = std::ranges::max_element(places, {}, [&](const auto& place) {
            return markOneFace(place.second.box, region.box) ? intersectionOverUnion(place.second.box, region.box) : 0;
        });
        if (best == places.end() || !markOneFace(best->second.box, region.box))
            continue;
        database_.run("INSERT INTO tags VALUES (?, ?, ?, ?, ?)", best->first, bytesOf(entry.path), region.tag.name,
                      region.tag.person, std::int64_t{region.tag.isMatch});
        places.erase(best);
    }
}

PhotoIndex::Boxes PhotoIndex::boxesFor(const Entry& entry) {
    const auto lock = locked();
    Boxes boxes;
    const std::optional<std::int64_t> picture = pictureOf(entry);
    for (const auto& [face, place] : placesIn(picture.value_or(0)))
        boxes.present.push_back(place.box);
    for (const Decision& decision : decisionsFor(entry)) {
        if (decision.mark.kind == Mark::Kind::Erased)
            boxes.present.push_back(decision.box);
        else if (!picture && decision.mark.kind == Mark::Kind::Person && decision.content == entry.content)
            boxes.named.push_back(decision.box);
    }
    // Drawn in a photo that has since been retouched.
    for (auto row = database_.query("SELECT face FROM files JOIN faces USING (picture) JOIN places ON face = id "
                                    "WHERE path = ? AND is_drawn AND mark",
                                    bytesOf(entry.path));
         !picture && row.next();)
        boxes.named.push_back(decisionOn(row.integer(0), {}).value().box);
    return boxes;
}

AlbumFace PhotoIndex::addFace(const std::filesystem::path& file, const DrawnFace& drawn) {
    const auto lock = locked();
    AlbumFace face = drawn.face;
    database_.writing([&] {
        const std::optional<std::int64_t> picture = database_.integer(
            "SELECT picture FROM files WHERE path = ?", bytesOf(file.lexically_relative(folder_).native()));
        if (!picture)
            throw Error("%1 has changed since it was scanned.", {file});
        face.id = insertFace(*picture, face, drawn.thumbnail);
        // In a cluster of its own, so that the album needn't be clustered again.
        database_.run("UPDATE places SET cluster = -face WHERE face = ?", face.id);
    });
    return face;
}

std::vector<std::string> PhotoIndex::leftOut() {
    const auto lock = locked();
    std::vector<std::string> paths;
    for (auto row = database_.query("SELECT path FROM left_out ORDER BY path"); row.next();)
        paths.push_back(row.text(0));
    return paths;
}

void PhotoIndex::setLeftOut(const std::string& path, bool isLeftOut) {
    const auto lock = locked();
    database_.run(isLeftOut ? "INSERT OR IGNORE INTO left_out VALUES (?)" : "DELETE FROM left_out WHERE path = ?",
                  bytesOf(path));
}

std::vector<std::pair<std::int64_t, std::int64_t>> PhotoIndex::differentFaces() {
    const auto lock = locked();
    std::vector<std::pair<std::int64_t, std::int64_t>> pairs;
    for (auto row = database_.query("SELECT face, other FROM different"); row.next();)
        pairs.emplace_back(row.integer(0), row.integer(1));
    return pairs;
}

void PhotoIndex::setDifferent(std::int64_t face, std::int64_t other, bool areDifferent) {
    const auto lock = locked();
    database_.run(areDifferent ? "INSERT OR IGNORE INTO different SELECT a.id, b.id FROM faces AS a, faces AS b "
                                 "WHERE a.id = ? AND b.id = ?"
                               : "DELETE FROM different WHERE face = ? AND other = ?",
                  face, other);
}

} // namespace mien
