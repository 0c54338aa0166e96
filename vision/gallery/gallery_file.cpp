#include "vision/gallery/gallery_file.h"

#include "vision/base/error.h"
#include "vision/base/log.h"
#include "vision/base/private_file.h"
#include "vision/gallery/gallery_formats.h"
#include "vision/recognition/recognition_models.h"

#include <random>

namespace mien {
namespace {

namespace fs = std::filesystem;

bool isSqliteHeader(const std::string& header) {
    return header.starts_with("SQLite format 3");
}

void requireKnownFormat(const fs::path& file, std::int64_t format) {
    if (format > newestGalleryFormat)
        throw Error("The gallery %1 has format %2, from a newer Mien, and was left as it is. Update Mien to use it.",
                    {file, std::to_string(format)});
}

/// Looks at the bytes alone: merely reading another program's database could make SQLite write to it.
void requireOurHeader(const Database& database) {
    const std::string header = database.header();
    const auto number = [&](std::size_t offset) {
        std::int64_t value = 0;
        for (const unsigned char byte : header.substr(offset, 4))
            value = value << 8 | byte;
        return value;
    };
    if (!isSqliteHeader(header) || number(68) != galleryApplicationId)
        throw Error("%1 is not a Mien gallery, and was left as it is.", {database.file()});
    requireKnownFormat(database.file(), number(60));
}

/// Returns the file's format.
std::int64_t requireUsable(const Database& database) {
    const std::int64_t format = database.integer("PRAGMA user_version").value_or(0);
    requireKnownFormat(database.file(), format);
    Database::Statement model = database.query("SELECT value FROM settings WHERE key = 'model'");
    if (!model.next())
        database.failAsDamaged("it names no model");
    if (model.text(0) != primaryModel.id)
        throw Error("The gallery %1 was made with another recognition model (%2), and was left as it is.",
                    {database.file(), model.text(0)});
    return format;
}

void requireSoundPages(const Database& database) {
    logEvent("gallery", "checking its pages");
    if (Database::Statement check = database.query("PRAGMA quick_check(1)"); check.next() && check.text(0) != "ok")
        database.failAsDamaged("its pages are inconsistent");
}

Database migrated(Database database) {
    migrateGallery(database);
    return database;
}

} // namespace

std::int64_t randomId() {
    std::random_device random;
    return std::uniform_int_distribution<std::int64_t>(std::int64_t{1} << 61, std::int64_t{1} << 62)(random);
}

bool hasRevision(const Database& gallery, Revision revision) {
    return gallery.integer("SELECT id FROM changes WHERE revision = ?", revision).has_value();
}

void oweRewrite(const Database& gallery) {
    gallery.run("INSERT OR REPLACE INTO settings VALUES ('owed_rewrite', ?)", randomId());
}

Database openScratchGallery(const fs::path& file) {
    return migrated({file, Database::Mode::Scratch});
}

bool isSqliteFile(const fs::path& file) {
    try {
        return fs::is_regular_file(file) && isSqliteHeader(Database(file, Database::Mode::ReadOnly).header());
    } catch (const std::exception&) {
        return false; // reading it as any other kind of file says why
    }
}

Database openGalleryFile(const fs::path& file, Access access, std::optional<Revision> checked) {
    using enum Database::Mode;
    std::error_code error;
    const bool hasContent =
        fs::status(file, error).type() != fs::file_type::not_found && fs::file_size(file, error) != 0;
    if (!hasContent && access != Access::Write)
        return migrated({file, InMemory});
    if (!hasContent)
        createPrivateFile(file);

    Database database(file, access == Access::Read ? ReadOnly : ReadWrite);
    if (hasContent)
        requireOurHeader(database);
    database.finishInterruptedWrite();
    // Still blank after a kill during the very first transaction.
    if (database.isBlank())
        return migrated(access == Access::Write ? std::move(database) : Database(file, InMemory));

    bool isNewest = false;
    database.reading([&] {
        isNewest = requireUsable(database) == newestGalleryFormat;
        if (access == Access::Read && !isNewest)
            viewAsNewestFormat(database);
        if (access != Access::Read && !(isNewest && checked && hasRevision(database, *checked)))
            requireSoundPages(database);
    });
    if (access != Access::Read && !isNewest)
        migrateGallery(database);
    return database;
}

} // namespace mien
