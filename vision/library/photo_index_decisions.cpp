#include "vision/library/photo_index.h"

#include <cstring>
#include <unordered_map>

namespace mien {
namespace {

const std::string selectDecisions = "SELECT content, x, y, decisions.width, decisions.height, mark, mark_id, seconds";
const std::string isErasedAs = "mark = " + std::to_string(static_cast<int>(Mark::Kind::Erased)) + " AND mark_id = ?1";

Mark markFrom(const Database::Statement& row, int column) {
    return {static_cast<Mark::Kind>(row.integer(column)), row.integer(column + 1)};
}

Decision decisionFrom(const Database::Statement& row) {
    return {row.text(0), cv::Rect2d(row.real(1), row.real(2), row.real(3), row.real(4)), markFrom(row, 5), row.real(7)};
}

const std::string selectPlaces =
    "SELECT content, width, height, detection, faces.id, mark, mark_id, seconds FROM faces "
    "JOIN pictures ON pictures.id = picture JOIN places ON face = faces.id ";

/// From a row of `selectPlaces`.
Decision placeFrom(const Database::Statement& row, const Database& database) {
    std::array<float, 4> box{};
    if (row.blob(3).size() < sizeof box)
        database.failAsDamaged("a row has the wrong length");
    std::memcpy(box.data(), row.blob(3).data(), sizeof box);
    const cv::Size size(static_cast<int>(row.integer(1)), static_cast<int>(row.integer(2)));
    return {row.text(0), fractionsOf({box[0], box[1], box[2], box[3]}, size), markFrom(row, 5), row.real(7)};
}

} // namespace

PhotoIndex::Marks PhotoIndex::mark(const Marks& marks) {
    const auto lock = locked();
    Marks before;
    database_.writing([&] {
        Database::Statement select = database_.query("SELECT mark, mark_id FROM places WHERE face = ?");
        Database::Statement update = database_.query("UPDATE places SET mark = ?, mark_id = ? WHERE face = ?");
        for (const auto& [face, mark] : marks) {
            for (select.with(face); select.next();)
                before.emplace_back(face, markFrom(select, 0));
            update.with(static_cast<std::int64_t>(mark.kind), mark.id, face).next();
        }
    });
    return before;
}

std::vector<Mark> PhotoIndex::marksOf(const Album& album) {
    const auto lock = locked();
    std::unordered_map<std::int64_t, Mark> byFace;
    for (auto row = database_.query("SELECT face, mark, mark_id FROM places WHERE mark"); row.next();)
        byFace.emplace(row.integer(0), markFrom(row, 1));
    std::vector<Mark> marks;
    marks.reserve(album.faces.size());
    for (const AlbumFace& face : album.faces)
        marks.push_back(byFace.contains(face.id) ? byFace.at(face.id) : Mark());
    return marks;
}

std::optional<Decision> PhotoIndex::decisionOn(std::int64_t face, const Mark& mark) const {
    auto row = database_.query(selectPlaces + "WHERE faces.id = ?", face);
    if (!row.next())
        return std::nullopt;
    Decision decision = placeFrom(row, database_);
    decision.mark = mark;
    return decision;
}

std::vector<std::pair<std::int64_t, Decision>> PhotoIndex::placesIn(std::int64_t picture) const {
    std::vector<std::pair<std::int64_t, Decision>> places;
    for (auto row = database_.query(selectPlaces + "WHERE picture = ?", picture); row.next();)
        places.emplace_back(row.integer(4), placeFrom(row, database_));
    return places;
}

std::vector<Decision> PhotoIndex::storedDecisions(const std::string& content) const {
    std::vector<Decision> found;
    for (auto row = database_.query(selectDecisions + " FROM decisions WHERE content = ?", content); row.next();)
        found.push_back(decisionFrom(row));
    return found;
}

void PhotoIndex::deleteDecision(const Decision& decision) {
    for (const Decision& old : storedDecisions(decision.content))
        if (old.isAbout(decision))
            database_.run("DELETE FROM decisions WHERE content = ? AND x = ? AND y = ? AND seconds = ?", old.content,
                          double{old.box.x}, double{old.box.y}, old.seconds);
}

void PhotoIndex::storeDecision(const Decision& decision) {
    deleteDecision(decision);
    const cv::Rect2d box = decision.box;
    if (decision.mark != Mark())
        database_.run("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)", decision.content, box.x, box.y,
                      box.width, box.height, static_cast<std::int64_t>(decision.mark.kind), decision.mark.id,
                      decision.seconds);
}

std::vector<Decision> PhotoIndex::decisionsFor(const Entry& entry) const {
    std::vector<Decision> all = storedDecisions(entry.content);
    all.insert(all.end(), entry.decisions.begin(), entry.decisions.end());
    // An erased face has no descriptors left, so in a retouched photo it is recognised by its position.
    if (auto before = database_.query("SELECT content FROM files JOIN pictures ON id = picture WHERE path = ?",
                                      bytesOf(entry.path));
        before.next())
        std::ranges::copy(storedDecisions(before.text(0)), std::back_inserter(all));
    return all;
}

std::vector<Decision> PhotoIndex::decisions() {
    const auto lock = locked();
    std::vector<Decision> all;
    database_.reading([&] {
        std::map<std::int64_t, Mark> ofCluster;
        for (auto row = database_.query("SELECT cluster, mark, mark_id FROM places WHERE mark AND cluster NOT NULL "
                                        "AND mark != ? GROUP BY 1, 2, 3 ORDER BY count(*) DESC, 2, 3",
                                        static_cast<std::int64_t>(Mark::Kind::NotAFace));
             row.next();)
            ofCluster.emplace(row.integer(0), markFrom(row, 1));
        Database::Statement place = database_.query(selectPlaces + "WHERE faces.id = ?");
        for (auto row = database_.query("SELECT face, cluster, mark FROM places"); row.next();) {
            const bool follows = row.integer(2) == 0 && !row.isNull(1) && ofCluster.contains(row.integer(1));
            if ((follows || row.integer(2) != 0) && place.with(row.integer(0)).next()) {
                all.push_back(placeFrom(place, database_));
                if (Mark& mark = all.back().mark; follows) {
                    mark = ofCluster.at(row.integer(1));
                    mark.kind = mark.isOfPerson() ? Mark::Kind::Presumed : mark.kind;
                }
            }
        }
        for (auto row = database_.query(selectDecisions + " FROM decisions"); row.next();)
            all.push_back(decisionFrom(row));
    });
    return all;
}

std::vector<Decision> PhotoIndex::decisionsOf(const Marks& marks) {
    const auto lock = locked();
    std::vector<Decision> all;
    database_.reading([&] {
        for (const auto& [face, mark] : marks)
            if (std::optional<Decision> decision = decisionOn(face, mark))
                all.push_back(std::move(*decision));
    });
    return all;
}

void PhotoIndex::adopt(std::span<const Decision> decisions, Reach reach) {
    const auto lock = locked();
    database_.writing([&] {
        Database::Statement row = database_.query(selectPlaces + "WHERE content = ?");
        for (const Decision& decision : decisions) {
            if (decision.mark.kind == Mark::Kind::Erased)
                continue;
            std::optional<std::pair<std::int64_t, Mark>> own;
            for (row.with(decision.content); row.next();)
                if (const Decision place = placeFrom(row, database_); place.isAbout(decision))
                    own = {row.integer(4), place.mark};
            if (own && (reach != Reach::Unmarked || own->second == Mark()))
                database_.run("UPDATE places SET mark = ?, mark_id = ? WHERE face = ?",
                              static_cast<std::int64_t>(decision.mark.kind), decision.mark.id, own->first);
            if (own || reach == Reach::Unmarked)
                continue;
            const std::vector<Decision> stored = storedDecisions(decision.content);
            const auto old = std::ranges::find_if(stored, [&](const Decision& one) { return one.isAbout(decision); });
            if (old == stored.end() ? reach == Reach::All : old->mark.kind != Mark::Kind::Erased)
                storeDecision(decision);
        }
    });
}

void PhotoIndex::awaitWriters() {
    const auto lock = locked();
    database_.writing([] {});
}

std::vector<PhotoIndex::ErasedFace> PhotoIndex::eraseFaces(std::span<const std::int64_t> faces,
                                                           const ErasedPerson& person) {
    const auto lock = locked();
    const Mark mark{Mark::Kind::Erased, person.id};
    std::vector<ErasedFace> erased;
    database_.writing([&] {
        for (const std::int64_t face : faces) {
            for (auto& [picture, stored] : facesWhere("id = ?", face)) {
                erased.push_back({picture, std::move(stored), readThumbnail(face)});
                storeDecision(decisionOn(face, mark).value());
            }
            database_.run("DELETE FROM faces WHERE id = ?", face);
        }
        deleteOrphans(); // an interrupted scan may have left the old picture of a changed file

        for (const Mark::Kind kind : {Mark::Kind::Person, Mark::Kind::Presumed}) {
            const auto named = static_cast<std::int64_t>(kind);
            for (const PersonId id : database_.integers("SELECT DISTINCT mark_id FROM decisions WHERE mark = ?", named))
                if (person.hadId(id))
                    database_.run("UPDATE decisions SET mark = ?, mark_id = ? WHERE mark = ? AND mark_id = ?",
                                  static_cast<std::int64_t>(mark.kind), mark.id, named, id);
        }
        // A face that the user has corrected may still bear the name.
        database_.run("DELETE FROM tags WHERE person = ? OR name = ?", person.id,
                      person.known->people.at(person.id).name);
    });
    return erased;
}

void PhotoIndex::rewriteWithout(PersonId person) {
    const auto lock = locked();
    if (!isRemembered_ || !database_.integer("SELECT 1 FROM decisions WHERE " + isErasedAs, person))
        return;
    if (const std::optional<std::string> cause = database_.vacuum())
        throw Error("%1 couldn't be rewritten: %2.", {file_, *cause});
}

void PhotoIndex::restoreFaces(std::span<const ErasedFace> faces) {
    const auto lock = locked();
    database_.writing([&] {
        for (const auto& [picture, face, thumbnail] : faces) {
            if (database_.integer("SELECT id FROM pictures WHERE id = ?", picture)) {
                insertFace(picture, face, thumbnail);
                deleteDecision(decisionOn(face.id, {}).value());
            }
        }
    });
}

std::vector<PersonId> PhotoIndex::erasedPeople() {
    const auto lock = locked();
    return database_.integers("SELECT DISTINCT mark_id FROM decisions WHERE mark = ?",
                              static_cast<std::int64_t>(Mark::Kind::Erased));
}

std::vector<std::pair<std::string, Decision>> PhotoIndex::erasedIn(PersonId person, std::int64_t key,
                                                                   std::int64_t most) {
    const auto lock = locked();
    const std::string present = " FROM decisions JOIN pictures USING (content) JOIN files ON picture = id "
                                "WHERE away_since IS NULL AND NOT is_video AND " +
                                isErasedAs;
    std::vector<std::pair<std::string, Decision>> found;
    if (!database_.integer("SELECT 1" + present + " AND tried != ?2", person, key))
        return found;
    const std::string largest = selectDecisions + ", path" + present +
                                " GROUP BY content ORDER BY decisions.width * pictures.width DESC LIMIT ?2";
    for (auto row = database_.query(largest, person, most); row.next();)
        found.emplace_back(row.text(8), decisionFrom(row));
    return found;
}

void PhotoIndex::noteTried(PersonId person, std::int64_t key) {
    const auto lock = locked();
    database_.run(
        "UPDATE decisions SET tried = ?2 WHERE " + isErasedAs +
            " AND content IN (SELECT content FROM pictures JOIN files ON picture = id WHERE away_since IS NULL)",
        person, key);
}

void PhotoIndex::forgetErasure(PersonId person) {
    const auto lock = locked();
    database_.writing([&] {
        database_.run("DELETE FROM files WHERE away_since IS NULL AND picture IN "
                      "(SELECT id FROM pictures JOIN decisions USING (content) WHERE " +
                          isErasedAs + ')',
                      person);
        deleteOrphans();
        // Decisions on photos that are away stay, and are tried when the photos are back.
        database_.run("DELETE FROM decisions WHERE content NOT IN (SELECT content FROM pictures) AND " + isErasedAs,
                      person);
    });
}

} // namespace mien
