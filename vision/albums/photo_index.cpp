#include "vision/albums/photo_index.h"

#include "vision/output/private_file.h"

#include <cstring>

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

const std::string selectFaces = "SELECT picture, id, detection, clarity, numbers, cluster, mark, mark_id "
                                "FROM faces JOIN places ON face = id ";

const char* const deleteOrphans = "DELETE FROM pictures WHERE id NOT IN (SELECT picture FROM files)";

Mark markFrom(const Database::Statement& row, int column) {
    return {static_cast<Mark::Kind>(row.integer(column)), row.integer(column + 1)};
}

template <typename Values>
void readBlob(const Database& database, Bytes bytes, Values& values) {
    if (bytes.size() != bytesOf(values).size())
        database.failAsDamaged("a row has the wrong length");
    std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
}

} // namespace

PhotoIndex::PhotoIndex(std::filesystem::path folder, std::filesystem::path file)
    : folder_(std::move(folder)), file_(std::move(file)), database_(blankIndex(file_, folder_)) {
    if (std::optional<Database> stored = openIndexFile(file_)) {
        database_ = std::move(*stored);
        isRemembered_ = true;
    }
}

std::unique_lock<std::mutex> PhotoIndex::locked() {
    std::unique_lock lock(mutex_);
    if (std::error_code error; isRemembered_ && !std::filesystem::exists(file_, error)) {
        Database memory = blankIndex(file_, folder_);
        database_.copyTo(memory);
        database_ = std::move(memory);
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
    std::vector<std::int64_t> facts;
    for (auto row = database_.query("SELECT count(*) FROM places UNION ALL SELECT seq FROM sqlite_sequence UNION ALL "
                                    "SELECT count(*) FROM files UNION ALL SELECT max(rowid) FROM files");
         row.next();)
        facts.push_back(row.integer(0));
    return facts;
}

AlbumFace PhotoIndex::faceFrom(const Database::Statement& row) const {
    DetectionNumbers numbers{};
    readBlob(database_, row.blob(2), numbers);
    AlbumFace face{.id = row.integer(1),
                   .detection = {{numbers[0], numbers[1], numbers[2], numbers[3]}, numbers[4]},
                   .clarity = static_cast<Clarity>(row.integer(3)),
                   .numbers = std::vector<HalfFloat>(AlbumFace::countNumbers()),
                   .cluster = row.integerOrNull(5),
                   .mark = markFrom(row, 6)};
    readBlob(database_, bytesOf(std::span(numbers).subspan(5)), face.detection.points);
    readBlob(database_, row.blob(4), face.numbers);
    const auto isPossible = [](float value) { return std::abs(value) < 1e6F; };
    if (!std::ranges::all_of(numbers, isPossible) || !std::ranges::all_of(face.numbers, isPossible))
        database_.failAsDamaged("a face has impossible values");
    return face;
}

std::vector<IndexedPhoto> PhotoIndex::photos() {
    const auto lock = locked();
    std::vector<IndexedPhoto> photos;
    database_.reading([&] {
        std::map<std::int64_t, std::size_t> places;
        // Of exact copies, the one with the shortest path is most likely the original.
        for (auto row = database_.query("SELECT id, path, width, height, fingerprint, warning FROM files "
                                        "JOIN pictures ON picture = id ORDER BY length(path), path");
             row.next();) {
            const auto [place, isNew] = places.emplace(row.integer(0), photos.size());
            if (isNew) {
                const cv::Size size(static_cast<int>(row.integer(2)), static_cast<int>(row.integer(3)));
                photos.push_back({{.size = size, .warning = row.text(5)}, {}});
                readBlob(database_, row.blob(4), photos.back().photo.fingerprint);
            }
            photos[place->second].photo.files.push_back(folder_ / row.text(1));
        }
        for (auto row = database_.query((selectFaces + "ORDER BY id").c_str()); row.next();)
            if (const auto place = places.find(row.integer(0)); place != places.end())
                photos[place->second].faces.push_back(faceFrom(row));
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

std::map<std::string, std::string> PhotoIndex::stamps() {
    const auto lock = locked();
    std::map<std::string, std::string> all;
    for (auto row = database_.query("SELECT path, stamp FROM files"); row.next();)
        all.emplace(row.text(0), row.text(1));
    return all;
}

bool PhotoIndex::hasContent(const std::string& content) {
    const auto lock = locked();
    return database_.integer("SELECT id FROM pictures WHERE content = ?", content).has_value();
}

void PhotoIndex::insertFace(std::int64_t picture, const AlbumFace& face, Bytes thumbnail) {
    database_.run("INSERT INTO faces VALUES (nullif(?, 0), ?, ?, ?, ?)", face.id, picture,
                  bytesOf(numbersOf(face.detection)), static_cast<std::int64_t>(face.clarity), bytesOf(face.numbers));
    const std::int64_t id = database_.lastRowId();
    database_.run("INSERT INTO places VALUES (?, NULL, ?, ?)", id, static_cast<std::int64_t>(face.mark.kind),
                  face.mark.id);
    database_.run("INSERT INTO thumbnails VALUES (?, ?)", id, thumbnail);
}

std::int64_t PhotoIndex::insertPicture(const Entry& entry, const IndexedPhoto& analysed) {
    std::vector<AlbumFace> marked;
    for (auto row = database_.query(
             (selectFaces + "WHERE mark AND picture = (SELECT picture FROM files WHERE path = ?)").c_str(),
             bytesOf(entry.path));
         row.next();)
        marked.push_back(faceFrom(row));

    const AlbumPhoto& photo = analysed.photo;
    database_.run("INSERT INTO pictures VALUES (NULL, ?, ?, ?, ?, ?)", entry.content, std::int64_t{photo.size.width},
                  std::int64_t{photo.size.height}, bytesOf(photo.fingerprint), photo.warning);
    const std::int64_t picture = database_.lastRowId();
    for (auto thumbnail = entry.thumbnails.begin(); AlbumFace face : analysed.faces) {
        const auto before = std::ranges::find_if(marked, [&](const AlbumFace& old) {
            return separation(old.descriptors(), face.descriptors()) < AlbumFace::sameShot;
        });
        face.mark = before == marked.end() ? Mark() : before->mark;
        insertFace(picture, face, *thumbnail++);
    }
    return picture;
}

void PhotoIndex::store(std::span<const Entry> entries) {
    const auto lock = locked();
    database_.writing([&] {
        for (const Entry& entry : entries) {
            std::optional<std::int64_t> picture =
                database_.integer("SELECT id FROM pictures WHERE content = ?", entry.content);
            if (!picture && entry.analysed)
                picture = insertPicture(entry, *entry.analysed);
            if (picture)
                database_.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", bytesOf(entry.path), entry.stamp,
                              picture);
        }
    });
}

void PhotoIndex::removeFiles(std::span<const std::string> paths) {
    const auto lock = locked();
    database_.writing([&] {
        for (const std::string& path : paths)
            database_.run("DELETE FROM files WHERE path = ?", bytesOf(path));
        database_.run(deleteOrphans);
    });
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
    std::map<std::int64_t, Mark> byFace;
    for (auto row = database_.query("SELECT face, mark, mark_id FROM places WHERE mark"); row.next();)
        byFace.emplace(row.integer(0), markFrom(row, 1));
    std::vector<Mark> marks;
    marks.reserve(album.faces.size());
    for (const AlbumFace& face : album.faces)
        marks.push_back(byFace.contains(face.id) ? byFace.at(face.id) : Mark());
    return marks;
}

std::vector<PhotoIndex::ErasedFace> PhotoIndex::eraseFaces(std::span<const std::int64_t> faces) {
    const auto lock = locked();
    std::vector<ErasedFace> erased;
    database_.writing([&] {
        Database::Statement row = database_.query((selectFaces + "WHERE id = ?").c_str());
        for (const std::int64_t face : faces) {
            for (row.with(face); row.next();)
                erased.push_back({row.integer(0), faceFrom(row), readThumbnail(face)});
            database_.run("DELETE FROM faces WHERE id = ?", face);
        }
        database_.run(deleteOrphans); // which a file had before it changed, if that scan never ended
    });
    return erased;
}

void PhotoIndex::compact() {
    const auto lock = locked();
    if (const std::optional<std::string> cause = isRemembered_ ? database_.vacuum() : std::nullopt)
        throw Error("%1 couldn't be rewritten: %2.", {file_, *cause});
}

void PhotoIndex::restoreFaces(std::span<const ErasedFace> faces) {
    const auto lock = locked();
    database_.writing([&] {
        for (const auto& [picture, face, thumbnail] : faces)
            if (database_.integer("SELECT id FROM pictures WHERE id = ?", picture))
                insertFace(picture, face, thumbnail);
    });
}

} // namespace mien
