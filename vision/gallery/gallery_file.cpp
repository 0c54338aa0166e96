#include "vision/gallery/gallery_file.h"

#include "vision/error.h"
#include "vision/output/private_file.h"

#include <fstream>

namespace mien {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t applicationId = 0x4D69656E; // "Mien"
constexpr std::int64_t formatVersion = 1;

/// The network, and the start of the SHA-256 of its first shard.
const std::string embeddingModel = "dlib-resnet-29/412566a2b8d814d8";

// Ids are never reused, so that an undo or a running viewer can't mistake one person for another.
// Crops have a table of their own, so that loading the descriptors doesn't read them.
const char* const schema = R"(
CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value NOT NULL);
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE);
CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    descriptor BLOB NOT NULL CHECK (length(descriptor) = 512),
    enrolled INTEGER NOT NULL,
    origin TEXT NOT NULL);
CREATE INDEX samples_by_person ON samples (person);
CREATE TABLE crops (
    sample INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    jpeg BLOB NOT NULL);
CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER REFERENCES people ON DELETE CASCADE,
    arrived REAL NOT NULL,
    departed REAL NOT NULL);
CREATE INDEX visits_by_person ON visits (person);
CREATE INDEX visits_by_departure ON visits (departed);
INSERT INTO settings VALUES ('revision', 0), ('visit_days', 0);
)";

std::string headerOf(const fs::path& file) {
    std::string header(100, '\0');
    std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header));
    return header;
}

void requireVersion(const fs::path& file, std::int64_t version) {
    if (version > formatVersion)
        throw Error("The gallery %1 has format %2, from a newer Mien, and was left as it is. Update Mien to use it.",
                    {file, std::to_string(version)});
}

/// Looks at the bytes alone: merely opening another program's database could make SQLite write to it.
void requireOurHeader(const fs::path& file) {
    if (!std::ifstream(file))
        throw Error("The gallery %1 can't be used: %2. Nothing was changed.", {file, lastSystemError()});
    const std::string header = headerOf(file);
    const auto number = [&](std::size_t offset) {
        std::int64_t value = 0;
        for (const unsigned char byte : header.substr(offset, 4))
            value = value << 8 | byte;
        return value;
    };
    if (!isSqliteFile(file) || number(68) != applicationId)
        throw Error("%1 is not a Mien gallery, and was left as it is.", {file});
    requireVersion(file, number(60));
}

bool isBlank(const Database& database) {
    return database.integer("SELECT count(*) FROM sqlite_schema") == 0;
}

void createTables(const Database& database) {
    database.writing([&] {
        if (!isBlank(database))
            return; // another process was quicker
        database.execute("PRAGMA application_id = " + std::to_string(applicationId) +
                         "; PRAGMA user_version = " + std::to_string(formatVersion) + ";" + schema);
        database.run("INSERT INTO settings VALUES ('model', ?)", embeddingModel);
    });
}

void requireUsable(const Database& database, Access access) {
    requireVersion(database.file(), database.integer("PRAGMA user_version").value_or(0));
    Database::Statement model = database.query("SELECT value FROM settings WHERE key = 'model'");
    if (!model.next())
        database.failAsDamaged("it names no model");
    if (model.text(0) != embeddingModel)
        throw Error("The gallery %1 was made with another recognition model (%2), and was left as it is.",
                    {database.file(), model.text(0)});
    if (access == Access::Write)
        if (Database::Statement check = database.query("PRAGMA quick_check(1)"); check.next() && check.text(0) != "ok")
            database.failAsDamaged("its pages are inconsistent");
}

} // namespace

bool isSqliteFile(const fs::path& file) {
    return headerOf(file).starts_with("SQLite format 3");
}

Database openGalleryFile(const fs::path& file, Access access) {
    std::error_code error;
    const bool exists = fs::status(file, error).type() != fs::file_type::not_found;
    const bool hasContent = exists && fs::file_size(file, error) != 0;
    if (hasContent)
        requireOurHeader(file);
    else if (access == Access::Write)
        createPrivateFile(file);

    Database database(file, !hasContent && access == Access::Read);
    // Still blank after a kill during the very first transaction.
    if (isBlank(database))
        createTables(database);
    requireUsable(database, access);
    return database;
}

} // namespace mien
