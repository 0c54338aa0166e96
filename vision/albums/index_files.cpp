#include "vision/albums/index_files.h"

#include "vision/digest.h"
#include "vision/gallery/gallery_file.h"

#include <algorithm>
#include <sstream>

namespace mien {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t indexApplicationId = 0x4D69'4978;
/// It also stands for the recognition models and their order.
constexpr std::int64_t indexFormat = 1;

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

/// The same for every spelling of it, as far as it exists.
fs::path resolvedPath(const fs::path& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : resolved.has_filename() ? resolved : resolved.parent_path();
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

} // namespace

fs::path indexFileOf(const fs::path& folder, const fs::path& gallery) {
    std::istringstream path(resolvedPath(folder));
    return indexFolderOf(gallery) / (digestOf(path) + ".index");
}

Database blankIndex(const fs::path& file, const fs::path& folder) {
    Database index(file, Database::Mode::InMemory, Database::Role::PhotoIndex);
    index.execute(indexTables);
    index.execute("PRAGMA application_id = " + std::to_string(indexApplicationId) +
                  "; PRAGMA user_version = " + std::to_string(indexFormat));
    // So that an id which an undo holds means nothing in another index of the folder.
    index.run("INSERT INTO sqlite_sequence VALUES ('pictures', ?1), ('faces', ?1)", randomId());
    index.run("INSERT INTO folder VALUES (?)", bytesOf(resolvedPath(folder).native()));
    return index;
}

std::optional<Database> openIndexFile(const fs::path& file) {
    if (std::error_code error; fs::status(file, error).type() == fs::file_type::not_found)
        return std::nullopt;
    Database index(file, Database::Mode::ReadWrite, Database::Role::PhotoIndex);
    if (index.isBlank()) // after a kill while it was first written
        return std::nullopt;
    if (index.integer("PRAGMA application_id") != indexApplicationId)
        index.failAsDamaged("it is another kind of file");
    if (index.integer("PRAGMA user_version") != indexFormat)
        throw Error("The photo index %1 is from a newer Mien. Update Mien, or forget its folder.", {file});
    return index;
}

std::vector<RememberedFolder> rememberedFolders(const fs::path& gallery) {
    std::vector<RememberedFolder> all;
    std::error_code error;
    for (fs::directory_iterator entry(indexFolderOf(gallery), error), end; !error && entry != end;
         entry.increment(error)) {
        const fs::path& file = entry->path();
        try {
            if (const std::optional<Database> index = file.extension() == ".index" ? openIndexFile(file) : std::nullopt)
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
