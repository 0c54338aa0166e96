#include "vision/gallery/gallery_formats.h"

#include "vision/base/private_file.h"
#include "vision/gallery/gallery_file.h"
#include "vision/media/streams/urls.h"

namespace mien {
namespace {

// A new gallery is made in format 1 and then migrated, so that all files of one format are alike.
// Crops have a table of their own, so that loading the descriptors doesn't read them.
const char* const format1 = R"(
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
INSERT INTO settings VALUES ('visit_days', 0);
)";

constexpr std::array newTablesOfFormat3{
    R"(erasures (
    person INTEGER PRIMARY KEY,
    last_sample INTEGER NOT NULL))",
    R"(erasing (
    person INTEGER NOT NULL REFERENCES erasures ON DELETE CASCADE,
    is_correction INTEGER NOT NULL,
    face INTEGER NOT NULL,
    model TEXT NOT NULL,
    numbers BLOB NOT NULL))",
    R"(clock_jumps (
    id INTEGER PRIMARY KEY,
    landed REAL NOT NULL,
    seconds REAL NOT NULL,
    later_days INTEGER NOT NULL))",
    R"(verdicts (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    is_live INTEGER))",
    R"(overrulings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL,
    visit INTEGER NOT NULL,
    is_live INTEGER NOT NULL))",
    R"(pictures (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    stranger INTEGER REFERENCES strangers ON DELETE CASCADE,
    jpeg BLOB NOT NULL))",
    R"(stranger_numbers (
    stranger INTEGER PRIMARY KEY REFERENCES strangers ON DELETE CASCADE,
    number INTEGER NOT NULL))",
    R"(uptimes (
    id INTEGER PRIMARY KEY,
    camera TEXT NOT NULL,
    began REAL NOT NULL,
    ended REAL NOT NULL))",
    R"(published (
    person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE))"};

void createTablesOfFormat3(const Database& database, const std::string& schema) {
    for (const char* table : newTablesOfFormat3)
        database.execute("CREATE TABLE " + schema + '.' + table);
    database.execute("CREATE INDEX " + schema +
                     ".pictures_by_stranger ON pictures (stranger) WHERE stranger NOT NULL;"
                     "CREATE INDEX " +
                     schema + ".overrulings_by_visit ON overrulings (visit)");
}

const char* const format1To2 = R"(
CREATE TABLE cameras (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE);
CREATE TABLE outages (
    id INTEGER PRIMARY KEY,
    camera INTEGER REFERENCES cameras ON DELETE SET NULL,
    began REAL NOT NULL,
    ended REAL NOT NULL);
CREATE TABLE strangers (
    id INTEGER PRIMARY KEY,
    seen INTEGER NOT NULL,
    jpeg BLOB,
    points BLOB);
CREATE TABLE stranger_descriptors (
    stranger INTEGER NOT NULL REFERENCES strangers ON DELETE CASCADE,
    model TEXT NOT NULL,
    numbers BLOB NOT NULL,
    PRIMARY KEY (stranger, model));
CREATE TABLE corrections (
    id INTEGER NOT NULL,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    model TEXT NOT NULL,
    numbers BLOB NOT NULL,
    sample INTEGER REFERENCES samples ON DELETE CASCADE,
    PRIMARY KEY (id, model));
CREATE TABLE reassignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL,
    visit INTEGER NOT NULL,
    taken_from INTEGER,
    given_to INTEGER);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL UNIQUE,
    merged INTEGER,
    merged_into INTEGER);
PRAGMA defer_foreign_keys = ON;
UPDATE people SET id = new FROM renumbered WHERE old = id;
UPDATE samples SET person = new FROM renumbered WHERE old = person;
UPDATE visits SET person = new FROM renumbered WHERE old = person;
DROP TABLE renumbered;

CREATE TABLE descriptors (
    sample INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
    model TEXT NOT NULL,
    numbers BLOB NOT NULL,
    UNIQUE (sample, model));
INSERT INTO descriptors SELECT id, value, descriptor FROM samples, settings WHERE key = 'model' ORDER BY id;
ALTER TABLE samples DROP COLUMN descriptor;
ALTER TABLE crops ADD COLUMN points BLOB;

ALTER TABLE visits ADD COLUMN camera INTEGER REFERENCES cameras ON DELETE SET NULL;
ALTER TABLE visits ADD COLUMN stranger INTEGER REFERENCES strangers ON DELETE SET NULL;
ALTER TABLE visits ADD COLUMN blinked INTEGER;
CREATE INDEX visits_by_stranger ON visits (stranger) WHERE stranger NOT NULL;
CREATE INDEX corrections_by_person ON corrections (person);
CREATE INDEX corrections_by_sample ON corrections (sample);

DELETE FROM settings WHERE key = 'revision';
)";

/// Format 1 numbers people from 1, so ids collide between files. The new id is a hash of the person's first sample, so
/// that a migration in memory and one on disk agree.
void renumberPeople(const Database& database) {
    database.execute("CREATE TEMP TABLE renumbered (old INTEGER PRIMARY KEY, new INTEGER NOT NULL UNIQUE)");
    Database::Statement insert = database.query("INSERT INTO renumbered VALUES (?, ?)");
    for (auto row =
             database.query("SELECT people.id, descriptor, enrolled FROM people LEFT JOIN samples ON samples.id = "
                            "(SELECT min(id) FROM samples WHERE person = people.id)");
         row.next();) {
        const std::uint64_t hash = std::hash<std::string>()(row.text(0) + row.text(1) + row.text(2));
        insert.with(row.integer(0), static_cast<std::int64_t>(hash >> 3 | std::uint64_t{1} << 61)).next();
    }
}

/// Format 2 knew fewer of the secrets that a stream's address may hold.
void maskOrigins(const Database& database) {
    std::vector<std::string> addresses;
    for (auto row = database.query("SELECT DISTINCT origin FROM samples WHERE origin LIKE '%://%'"); row.next();)
        addresses.push_back(row.text(0));
    for (const std::string& address : addresses) {
        if (const std::string masked = withoutCredentials(address); masked != address) {
            database.run("UPDATE samples SET origin = ? WHERE origin = ?", masked, address);
            requestRewrite(database);
        }
    }
}

} // namespace

void migrateGallery(const Database& database) {
    // The format is read within the transaction, since another process may have been quicker.
    database.writing([&] {
        const std::int64_t format = database.integer("PRAGMA user_version").value_or(0);
        if (format == newestGalleryFormat)
            return;
        if (database.isBlank()) {
            database.execute("PRAGMA application_id = " + std::to_string(galleryApplicationId) + ';' + format1);
            database.run("INSERT INTO settings VALUES ('model', ?)", std::string(primaryModel.id));
        }
        if (format < 2) {
            renumberPeople(database);
            database.execute(format1To2);
            database.run("INSERT INTO changes (revision) VALUES (?)", randomId());
        }
        createTablesOfFormat3(database, "main");
        maskOrigins(database);
        database.execute("PRAGMA user_version = " + std::to_string(newestGalleryFormat));
    });
}

Database migratedInMemory(Database database, std::int64_t format) {
    // A migration that only adds tables needs no copy of what may be a very large file.
    if (format == 2) {
        createTablesOfFormat3(database, "temp");
        return database;
    }
    Database copy = database.copyInMemory();
    migrateGallery(copy);
    // The revision must be the same at each reading of an unchanged file.
    copy.run("UPDATE changes SET revision = ?", stampOf(database.file()).content);
    copy.execute("DELETE FROM settings WHERE key = 'owed_rewrite'; PRAGMA query_only = ON");
    return copy;
}

} // namespace mien
