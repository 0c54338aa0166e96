#include "vision/library/index_files.h"

#include "vision/gallery/records.h"
#include "vision/media/digest.h"

#include <sys/stat.h>

#include <algorithm>

namespace mien {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t indexApplicationId = 0x4D69'4978;
constexpr std::int64_t indexFormat = 4;

// A new index is made in format 1 and then migrated, so that all files of one format are alike.
// The large pages suit the thumbnails. What changes at each grouping is apart from what is large.
const char* const indexTables = R"(
PRAGMA page_size = 32768;
CREATE TABLE folder (path BLOB NOT NULL);
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content TEXT NOT NULL UNIQUE,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    fingerprint BLOB NOT NULL,
    warning TEXT NOT NULL);
CREATE TABLE files (
    path BLOB PRIMARY KEY,
    stamp TEXT NOT NULL,
    picture INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE);
CREATE INDEX files_by_picture ON files (picture);
CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    picture INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
    detection BLOB NOT NULL,
    clarity INTEGER NOT NULL,
    numbers BLOB NOT NULL);
CREATE INDEX faces_by_picture ON faces (picture);
CREATE TABLE places (
    face INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
    cluster INTEGER,
    mark INTEGER NOT NULL,
    mark_id INTEGER NOT NULL);
CREATE TABLE thumbnails (
    face INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
    jpeg BLOB NOT NULL);
)";

const char* const indexFormat1To2 = R"(
ALTER TABLE files ADD COLUMN away_since INTEGER;
CREATE TABLE decisions (
    content TEXT NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    width REAL NOT NULL,
    height REAL NOT NULL,
    mark INTEGER NOT NULL,
    mark_id INTEGER NOT NULL,
    tried INTEGER NOT NULL DEFAULT 0);
CREATE INDEX decisions_by_content ON decisions (content);
PRAGMA user_version = 2;
)";

// The older formats have these two models' numbers, as half floats, one after the other. Their clusters come
// from a looser rule, and are made afresh.
const char* const indexFormat2To3 = R"(
CREATE TABLE descriptors (
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    model TEXT NOT NULL,
    numbers BLOB NOT NULL,
    PRIMARY KEY (face, model)) WITHOUT ROWID;
INSERT INTO descriptors SELECT id, 'dlib-resnet-29/412566a2b8d814d8', substr(numbers, 1, 256) FROM faces
    UNION ALL SELECT id, 'mobilefacenet/c60e392478df0a2f', substr(numbers, 257) FROM faces ORDER BY 1, 2;
ALTER TABLE faces DROP COLUMN numbers;
UPDATE places SET cluster = NULL;
ALTER TABLE pictures ADD COLUMN pixels TEXT;
CREATE INDEX pictures_by_pixels ON pictures (pixels);
PRAGMA user_version = 3;
)";

// What a file's metadata and sidecars say belongs to the file, since copies of one picture may differ in it.
const char* const indexFormat3To4 = R"(
ALTER TABLE files ADD COLUMN notes_stamp TEXT;
ALTER TABLE files ADD COLUMN taken TEXT NOT NULL DEFAULT '';
ALTER TABLE files ADD COLUMN notes_warning TEXT NOT NULL DEFAULT '';
ALTER TABLE pictures ADD COLUMN is_video INTEGER NOT NULL DEFAULT 0;
ALTER TABLE faces ADD COLUMN seconds REAL NOT NULL DEFAULT 0;
ALTER TABLE faces ADD COLUMN is_drawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE decisions ADD COLUMN seconds REAL NOT NULL DEFAULT 0;
CREATE TABLE tags (
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    path BLOB NOT NULL REFERENCES files ON DELETE CASCADE,
    name TEXT NOT NULL,
    person INTEGER NOT NULL,
    is_match INTEGER NOT NULL,
    PRIMARY KEY (face, path)) WITHOUT ROWID;
CREATE INDEX tags_by_path ON tags (path);
CREATE TABLE different (
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    PRIMARY KEY (face, other)) WITHOUT ROWID;
CREATE INDEX different_by_other ON different (other);
CREATE TABLE left_out (path BLOB PRIMARY KEY);
PRAGMA user_version = 4;
)";

void migrateIndex(const Database& index) {
    const auto format = [&] { return index.integer("PRAGMA user_version").value_or(0); };
    // Asked again within the transaction, since another process may have been quicker.
    if (format() < indexFormat)
        index.writing([&] {
            while (format() < indexFormat)
                index.execute(format() < 2 ? indexFormat1To2 : format() < 3 ? indexFormat2To3 : indexFormat3To4);
        });
}

std::optional<Database> openUnmigrated(const fs::path& file) {
    if (std::error_code error; fs::status(file, error).type() == fs::file_type::not_found)
        return std::nullopt;
    Database index(file, Database::Mode::ReadWrite, Database::Role::PhotoIndex);
    if (index.isBlank()) // after a kill while it was first written
        return std::nullopt;
    if (index.integer("PRAGMA application_id") != indexApplicationId)
        index.failAsDamaged("it is another kind of file");
    if (index.integer("PRAGMA user_version") > indexFormat)
        throw Error("The photo index %1 is from a newer Mien. Update Mien, or forget its folder.", {file});
    return index;
}

fs::path indexFolderOf(const fs::path& gallery) {
    return resolvedPath(gallery) += "-folders";
}

fs::path folderOfIndex(const Database& index) {
    Database::Statement row = index.query("SELECT path FROM folder");
    if (!row.next())
        index.failAsDamaged("it names no folder");
    return row.text(0);
}

/// Whether `old` is gone and may have been renamed to `folder`. Not so for an unplugged disk and its backup.
bool mayBeRenamedTo(const fs::path& old, const fs::path& folder) {
    fs::path above = old;
    struct stat there {};
    struct stat here {};
    while (stat(above.c_str(), &there) != 0 && errno == ENOENT && above.has_relative_path())
        above = above.parent_path();
    return above != old && isWithin(folder, above) && stat(folder.c_str(), &here) == 0 && here.st_dev == there.st_dev;
}

bool hasMostFilesOf(const Database& index, const fs::path& folder) {
    int found = 0;
    int sought = 0;
    for (auto row = index.query("SELECT path, stamp FROM files ORDER BY random() LIMIT 50"); row.next(); ++sought)
        found += stampOfPhoto(folder / row.text(0)) == row.text(1) ? 1 : 0;
    return sought > 0 && 2 * found >= sought;
}

} // namespace

fs::path resolvedPath(const fs::path& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : resolved.has_filename() ? resolved : resolved.parent_path();
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string stampOfPhoto(const fs::path& file) {
    std::error_code error;
    return std::to_string(fs::file_size(file, error)) + ' ' +
           std::to_string(fs::last_write_time(file, error).time_since_epoch().count());
}

void followRenaming(const fs::path& folder, const fs::path& gallery) {
    const fs::path file = indexFileOf(folder, gallery);
    const fs::path now = resolvedPath(folder);
    std::error_code error;
    if (fs::exists(file, error))
        return;
    for (const RememberedFolder& old : rememberedFolders(gallery)) {
        // The index names the new folder already if a kill came between the update and the rename below.
        if (old.trouble || (old.folder != now && !mayBeRenamedTo(old.folder, now)))
            continue;
        if (const std::optional<Database> index = openUnmigrated(old.index); index && hasMostFilesOf(*index, now)) {
            index->run("UPDATE folder SET path = ?", bytesOf(now.native()));
            return fs::rename(old.index, file, error);
        }
    }
}

fs::path indexFileOf(const fs::path& folder, const fs::path& gallery) {
    return indexFolderOf(gallery) / (digestOf(bytesOf(resolvedPath(folder).native())) + ".index");
}

Database blankIndex(const fs::path& file, const fs::path& folder) {
    Database index(file, Database::Mode::InMemory, Database::Role::PhotoIndex);
    index.execute(indexTables);
    index.execute("PRAGMA application_id = " + std::to_string(indexApplicationId));
    migrateIndex(index);
    // So that an id which an undo holds means nothing in another index of the folder.
    index.run("INSERT INTO sqlite_sequence VALUES ('pictures', ?1), ('faces', ?1)", randomId());
    index.run("INSERT INTO folder VALUES (?)", bytesOf(resolvedPath(folder).native()));
    return index;
}

std::optional<Database> openIndexFile(const fs::path& file) {
    std::optional<Database> index = openUnmigrated(file);
    if (index)
        migrateIndex(*index);
    return index;
}

std::vector<RememberedFolder> rememberedFolders(const fs::path& gallery) {
    std::vector<RememberedFolder> all;
    std::error_code error;
    for (fs::directory_iterator entry(indexFolderOf(gallery), error), end; !error && entry != end;
         entry.increment(error)) {
        const fs::path& file = entry->path();
        try {
            if (const std::optional<Database> index =
                    file.extension() == ".index" ? openUnmigrated(file) : std::nullopt)
                all.push_back({folderOfIndex(*index), file});
        } catch (const Error& trouble) {
            all.push_back({file, file, trouble});
        }
    }
    if (error && error != std::errc::no_such_file_or_directory)
        throw Error("%1 can't be read: %2.", {indexFolderOf(gallery), error.message()});
    std::ranges::sort(all, {}, &RememberedFolder::folder);
    return all;
}

void eraseIndexFile(const fs::path& file) {
    std::error_code error;
    fs::remove(fs::path(file) += "-journal", error);
    if (fs::remove(file, error); error)
        throw Error("%1 can't be erased: %2.", {file, error.message()});
    fs::remove(file.parent_path(), error); // only if it is empty
}

} // namespace mien
