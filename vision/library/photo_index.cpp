#include "vision/library/photo_index.h"

#include "vision/base/limits.h"
#include "vision/base/private_file.h"

#include <cstring>
#include <ctime>

namespace mien {
namespace {

/// The box, the score and the five points.
using DetectionNumbers = std::array<float, 15>;

DetectionNumbers numbersOf(const Detection& detection) {
    DetectionNumbers numbers{detection.box.x, detection.box.y, detection.box.width, detection.box.height,
                             detection.score};
    std::memcpy(&numbers[5], detection.points.data(), sizeof detection.points);
    return numbers;
}

template <typename Values>
void readBlob(const Database& database, Bytes bytes, Values& values) {
    if (bytes.size() != bytesOf(values).size())
        database.failAsDamaged("a row has the wrong length");
    std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
}

} // namespace

PhotoIndex::PhotoIndex(std::filesystem::path folder, std::filesystem::path file, RecognitionModels models)
    : folder_(std::move(folder)), file_(std::move(file)), models_(models), database_(blankIndex(file_, folder_)) {
    if (std::optional<Database> stored = openIndexFile(file_)) {
        database_ = std::move(*stored);
        isRemembered_ = true;
    }
}

std::unique_lock<std::mutex> PhotoIndex::locked() {
    std::unique_lock lock(mutex_);
    if (std::error_code error; isRemembered_ && !std::filesystem::exists(file_, error)) {
        database_ = database_.copyInMemory();
        isRemembered_ = false;
    }
    return lock;
}

bool PhotoIndex::isRemembered() {
    const auto lock = locked();
    return isRemembered_;
}

void PhotoIndex::remember() {
    const auto lock = locked();
    if (isRemembered_)
        return;
    createPrivateFile(file_);
    Database stored(file_, Database::Mode::ReadWrite, Database::Role::PhotoIndex);
    database_.copyTo(stored);
    database_ = std::move(stored);
    isRemembered_ = true;
}

std::vector<std::int64_t> PhotoIndex::revision() {
    const auto lock = locked();
    return database_.integers(
        "SELECT count(*) FROM places UNION ALL SELECT seq FROM sqlite_sequence UNION ALL "
        "SELECT count(*) FROM files UNION ALL SELECT max(rowid) FROM files UNION ALL SELECT count(*) FROM tags UNION "
        "ALL "
        "SELECT sum(rowid) FROM files WHERE away_since UNION ALL SELECT count(*) FROM descriptors");
}

std::vector<std::pair<std::int64_t, AlbumFace>> PhotoIndex::facesWhere(const std::string& condition,
                                                                       std::int64_t value) const {
    const auto requirePossible = [this](const auto& values) {
        if (!std::ranges::all_of(values, [](float one) { return std::abs(one) < 1e6F; }))
            database_.failAsDamaged("a face has impossible values");
    };
    const std::string sql =
        "SELECT picture, id, detection, clarity, cluster, mark, mark_id, seconds, is_drawn FROM faces "
        "JOIN places ON face = id WHERE " +
        condition + " ORDER BY id";
    Database::Statement described = database_.query("SELECT numbers FROM descriptors WHERE face = ? AND model = ?");
    Database::Statement tagged =
        database_.query("SELECT name, person, is_match FROM tags WHERE face = ? ORDER BY is_match");
    std::vector<std::pair<std::int64_t, AlbumFace>> found;
    for (auto row = database_.query(sql, value); row.next();) {
        DetectionNumbers numbers{};
        readBlob(database_, row.blob(2), numbers);
        requirePossible(numbers);
        AlbumFace face{.id = row.integer(1),
                       .detection = {{numbers[0], numbers[1], numbers[2], numbers[3]}, numbers[4]},
                       .clarity = static_cast<Clarity>(row.integer(3)),
                       .cluster = row.integerOrNull(4),
                       .mark = {static_cast<Mark::Kind>(row.integer(5)), row.integer(6)},
                       .seconds = row.real(7),
                       .isDrawn = row.integer(8) != 0};
        if (tagged.with(face.id).next())
            face.tag = {tagged.text(0), tagged.integer(1), tagged.integer(2) != 0};
        readBlob(database_, bytesOf(std::span(numbers).subspan(5)), face.detection.points);
        for (const RecognitionModel* model : models_) {
            if (described.with(face.id, std::string(model->id)).next()) {
                face.numbers.push_back({model, std::vector<HalfFloat>(model->size)});
                readBlob(database_, described.blob(0), face.numbers.back().values);
                requirePossible(face.numbers.back().values);
            } else if (model == &primaryModel) {
                database_.failAsDamaged("a face has no descriptor");
            }
        }
        found.emplace_back(row.integer(0), std::move(face));
    }
    return found;
}

std::vector<IndexedPhoto> PhotoIndex::photos(bool includesAway) {
    const auto lock = locked();
    std::vector<IndexedPhoto> photos;
    database_.reading([&] {
        std::map<std::int64_t, std::size_t> places;
        photos.reserve(database_.integer("SELECT count(*) FROM pictures").value_or(0));
        // Of exact copies, the one with the shortest path is most likely the original.
        for (auto row = database_.query(
                 "SELECT id, path, width, height, fingerprint, warning, is_video, taken, notes_warning FROM files "
                 "JOIN pictures ON picture = id WHERE ? OR away_since IS NULL "
                 "ORDER BY length(path), path",
                 std::int64_t{includesAway});
             row.next();) {
            const auto [place, isNew] = places.emplace(row.integer(0), photos.size());
            if (isNew) {
                const cv::Size size(static_cast<int>(row.integer(2)), static_cast<int>(row.integer(3)));
                photos.push_back(
                    {{.size = size, .warning = row.text(5), .taken = row.text(7), .isVideo = row.integer(6) != 0}, {}});
                readBlob(database_, row.blob(4), photos.back().photo.fingerprint);
            }
            AlbumPhoto& photo = photos[place->second].photo;
            photo.files.push_back(folder_ / row.text(1));
            photo.taken = std::min(photo.taken, row.text(7));
            if (const std::string warning = row.text(8); !warning.empty())
                photo.warning.append(photo.warning.empty() ? "" : " ").append(warning);
        }
        for (auto& [picture, face] : facesWhere("?", 1))
            if (const auto place = places.find(picture); place != places.end())
                photos[place->second].faces.push_back(std::move(face));
    });
    return photos;
}

std::vector<unsigned char> PhotoIndex::thumbnailOf(std::int64_t face) {
    const auto lock = locked();
    return readThumbnail(face);
}

std::vector<unsigned char> PhotoIndex::readThumbnail(std::int64_t face) const {
    auto row = database_.query("SELECT jpeg FROM thumbnails WHERE face = ?", face);
    const Bytes jpeg = row.next() ? row.blob(0) : Bytes();
    return {jpeg.begin(), jpeg.end()};
}

std::map<std::string, PhotoIndex::KnownFile> PhotoIndex::knownFiles() {
    const auto lock = locked();
    std::map<std::string, KnownFile> all;
    const std::string sql =
        "SELECT path, iif(picture IN (SELECT picture FROM faces WHERE " + lacksAModel() +
        "), '', stamp), coalesce(notes_stamp, '?'), content FROM files JOIN pictures ON id = picture";
    for (auto row = database_.query(sql); row.next();)
        all.emplace(row.text(0), KnownFile{row.text(1), row.text(2), row.text(3)});
    return all;
}

std::optional<std::int64_t> PhotoIndex::pictureOf(const Entry& entry) const {
    return database_.integer("SELECT id FROM pictures WHERE content = ?1 OR pixels = ?2 ORDER BY content != ?1",
                             entry.content, entry.pixels);
}

std::optional<std::vector<AlbumFace>> PhotoIndex::incompleteFacesOf(const Entry& entry) {
    const auto lock = locked();
    const std::optional<std::int64_t> picture = pictureOf(entry);
    if (!picture)
        return std::nullopt;
    std::vector<AlbumFace> faces;
    for (auto& [same, face] : facesWhere("picture = ? AND " + lacksAModel(), *picture))
        faces.push_back(std::move(face));
    return faces;
}

void PhotoIndex::insertDescriptors(std::int64_t face, std::span<const CompactDescriptor> numbers) {
    for (const auto& [model, values] : numbers)
        database_.run("INSERT OR IGNORE INTO descriptors SELECT id, ?, ? FROM faces WHERE id = ?",
                      std::string(model->id), bytesOf(values), face);
}

void PhotoIndex::changeContent(std::int64_t picture, const std::string& content) {
    database_.run("UPDATE decisions SET content = ?2 WHERE content = (SELECT content FROM pictures WHERE id = ?1 AND "
                  "content != ?2)",
                  picture, content);
    database_.run("UPDATE pictures SET content = ?2 WHERE id = ?1 AND content != ?2", picture, content);
}

std::int64_t PhotoIndex::insertFace(std::int64_t picture, const AlbumFace& face, Bytes thumbnail) {
    database_.run("INSERT INTO faces VALUES (nullif(?, 0), ?, ?, ?, ?, ?)", face.id, picture,
                  bytesOf(numbersOf(face.detection)), static_cast<std::int64_t>(face.clarity), face.seconds,
                  std::int64_t{face.isDrawn});
    const std::int64_t id = database_.lastRowId();
    insertDescriptors(id, face.numbers);
    database_.run("INSERT INTO places VALUES (?, NULL, ?, ?)", id, static_cast<std::int64_t>(face.mark.kind),
                  face.mark.id);
    database_.run("INSERT INTO thumbnails VALUES (?, ?)", id, thumbnail);
    if (!face.tag.name.empty())
        database_.run("INSERT INTO tags SELECT ?, path, ?, ?, ? FROM files WHERE picture = ?", id, face.tag.name,
                      face.tag.person, std::int64_t{face.tag.isMatch}, picture);
    return id;
}

std::int64_t PhotoIndex::insertPicture(const Entry& entry, const IndexedPhoto& analysed) {
    const AlbumPhoto& photo = analysed.photo;
    database_.run("INSERT INTO pictures VALUES (NULL, ?, ?, ?, ?, ?, nullif(?, ''), ?)", entry.content,
                  std::int64_t{photo.size.width}, std::int64_t{photo.size.height}, bytesOf(photo.fingerprint),
                  photo.warning, entry.pixels, std::int64_t{photo.isVideo});
    return database_.lastRowId();
}

void PhotoIndex::insertFaces(std::int64_t picture, const Entry& entry, bool isNewPicture,
                             std::span<const ErasedPerson> erased) {
    const auto marked =
        facesWhere("mark AND picture = ?",
                   database_.integer("SELECT picture FROM files WHERE path = ?", bytesOf(entry.path)).value_or(0));
    const std::vector<Decision> decided = decisionsFor(entry);
    const auto markOf = [&](const AlbumFace& face, const cv::Rect2f& box) -> Mark {
        const auto before = std::ranges::find_if(marked, [&](const auto& old) {
            return separation(old.second.descriptors(), face.descriptors()) < AlbumFace::sameShot;
        });
        const auto decision =
            std::ranges::find_if(decided, [&](const Decision& one) { return one.isAbout(box, face.seconds); });
        const Mark mark = before != marked.end()      ? before->second.mark
                          : decision != decided.end() ? decision->mark
                                                      : Mark();
        for (const ErasedPerson& person : erased)
            if ((mark.isOfPerson() && person.hadId(mark.id)) ||
                (mark.kind != Mark::Kind::Apart && person.resembles(face.descriptors())))
                return {Mark::Kind::Erased, person.id};
        return mark;
    };

    const auto side = [&](const std::string& column) {
        return static_cast<int>(database_.integer("SELECT " + column + " FROM pictures WHERE id = ?", picture).value());
    };
    const cv::Size size(side("width"), side("height"));
    const auto insert = [&](AlbumFace face, Bytes thumbnail) {
        const cv::Rect2f box = fractionsOf(face.detection.box, size);
        face.mark = markOf(face, box);
        if (face.mark.kind == Mark::Kind::Erased)
            storeDecision({entry.content, box, face.mark, face.seconds});
        else
            insertFace(picture, face, thumbnail);
    };
    if (isNewPicture && entry.analysed) {
        database_.run("DELETE FROM decisions WHERE content = ?", entry.content);
        // The search won't find an erased face that was drawn, but a tag would bring it back.
        for (const Decision& decision : decided)
            if (decision.mark.kind == Mark::Kind::Erased)
                storeDecision({entry.content, decision.box, decision.mark, decision.seconds});
        for (std::size_t i = 0; i < entry.analysed->faces.size(); ++i)
            insert(entry.analysed->faces[i], entry.thumbnails[i]);
    }
    for (const DrawnFace& drawn : entry.drawn) {
        // A copy in the same batch may have had the same tag.
        const auto isThere = [&](const auto& place) {
            return markOneFace(place.second.box, fractionsOf(drawn.face.detection.box, size));
        };
        if (std::ranges::none_of(placesIn(picture), isThere))
            insert(drawn.face, drawn.thumbnail);
    }
}

void PhotoIndex::store(std::span<const Entry> entries, const std::function<std::vector<ErasedPerson>()>& erased) {
    const auto lock = locked();
    database_.writing([&] {
        const std::vector<ErasedPerson> gone = erased && !entries.empty() ? erased() : std::vector<ErasedPerson>();
        for (const Entry& entry : entries) {
            std::optional<std::int64_t> picture = pictureOf(entry);
            const bool isNew = !picture;
            if (!picture && entry.analysed)
                picture = insertPicture(entry, *entry.analysed);
            if (!picture)
                continue;
            changeContent(*picture, entry.content);
            if (isNew || !entry.drawn.empty())
                insertFaces(*picture, entry, isNew, gone);
            for (const AlbumFace& face : entry.redescribed) {
                insertDescriptors(face.id, face.numbers);
                database_.run("UPDATE places SET cluster = NULL WHERE face = ?", face.id);
            }
            storeFile(*picture, entry);
        }
    });
}

void PhotoIndex::setAway(const std::set<std::string>& paths) {
    const auto lock = locked();
    database_.writing([&] {
        std::set<std::string> leaving = paths;
        std::vector<std::string> returned;
        for (auto row = database_.query("SELECT path FROM files WHERE away_since NOT NULL"); row.next();)
            if (leaving.erase(row.text(0)) == 0)
                returned.push_back(row.text(0));
        for (const std::string& path : returned)
            database_.run("UPDATE files SET away_since = NULL WHERE path = ?", bytesOf(path));
        for (const std::string& path : leaving)
            database_.run("UPDATE files SET away_since = ? WHERE path = ?", std::int64_t{std::time(nullptr)},
                          bytesOf(path));
    });
}

void PhotoIndex::removeFiles(std::span<const std::string> paths) {
    const auto lock = locked();
    database_.writing([&] {
        for (const std::string& path : paths)
            database_.run("DELETE FROM files WHERE path = ?", bytesOf(path));
        database_.run("DELETE FROM files AS away WHERE away_since < ? OR (away_since NOT NULL AND EXISTS "
                      "(SELECT 1 FROM files WHERE picture = away.picture AND away_since IS NULL))",
                      std::time(nullptr) - std::int64_t{limits::daysAway} * 86400);
        deleteOrphans();
    });
}

void PhotoIndex::deleteOrphans() {
    std::vector<Decision> kept;
    for (auto row = database_.query("SELECT face, mark, mark_id FROM faces JOIN places ON face = id WHERE mark AND "
                                    "picture IN (SELECT id FROM pictures WHERE id NOT IN (SELECT picture FROM files))");
         row.next();)
        kept.push_back(decisionOn(row.integer(0), {static_cast<Mark::Kind>(row.integer(1)), row.integer(2)}).value());
    for (const Decision& decision : kept)
        storeDecision(decision);
    database_.run("DELETE FROM pictures WHERE id NOT IN (SELECT picture FROM files)");
}

void PhotoIndex::storeClusters(const Album& album) {
    const auto lock = locked();
    database_.writing([&] {
        // A copy's faces aren't in the album, and their numbers would now mean another cluster.
        database_.run("UPDATE places SET cluster = NULL");
        Database::Statement update = database_.query("UPDATE places SET cluster = ? WHERE face = ?");
        for (const AlbumFace& face : album.faces)
            update.with(face.cluster, face.id).next();
    });
}

} // namespace mien
