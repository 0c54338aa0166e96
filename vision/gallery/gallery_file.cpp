#include "vision/gallery/gallery_file.h"

#include "vision/base/error.h"
#include "vision/base/log.h"
#include "vision/base/private_file.h"
#include "vision/gallery/gallery_formats.h"

#include <cstring>
#include <random>
#include <thread>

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
    // A year's pictures would take many seconds, in which no visit could be stored.
    constexpr std::int64_t mostBytesForAll = 256 << 20;
    const bool isLarge =
        database.integer("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") > mostBytesForAll;
    const char* sql = isLarge ? "SELECT quick_check FROM sqlite_schema, pragma_quick_check(name) "
                                "WHERE type = 'table' AND name != 'pictures' AND quick_check != 'ok'"
                              : "PRAGMA quick_check(1)";
    if (Database::Statement check = database.query(sql); check.next() && check.text(0) != "ok")
        database.failAsDamaged("its pages are inconsistent");
}

Database migrated(Database database) {
    migrateGallery(database);
    return database;
}

Database openGalleryFile(const fs::path& file, Access access, const GalleryOptions& options) {
    using enum Database::Mode;
    std::error_code error;
    const bool hasContent =
        fs::status(file, error).type() != fs::file_type::not_found && fs::file_size(file, error) != 0;
    if (!hasContent && access != Access::Write)
        return migrated({file, InMemory});
    if (!hasContent)
        createPrivateFile(file);

    Database database(file, access == Access::Read ? ReadOnly : ReadWrite, Database::Role::Gallery, options.patience);
    if (hasContent)
        requireOurHeader(database);
    database.finishInterruptedWrite();
    // Still blank after a kill during the very first transaction.
    if (database.isBlank())
        return migrated(access == Access::Write ? std::move(database) : Database(file, InMemory));

    std::int64_t format = 0;
    database.reading([&] {
        format = requireUsable(database);
        const bool isChecked = format == newestGalleryFormat && options.checked &&
                               database.integer("SELECT id FROM changes WHERE revision = ?", options.checked);
        if (access != Access::Read && !isChecked)
            requireSoundPages(database);
    });
    if (format == newestGalleryFormat)
        return database;
    return access == Access::Read ? migratedInMemory(std::move(database), format) : migrated(std::move(database));
}

} // namespace

std::int64_t randomId() {
    std::random_device random;
    return std::uniform_int_distribution<std::int64_t>(std::int64_t{1} << 61, std::int64_t{1} << 62)(random);
}

void requestRewrite(const Database& gallery) {
    gallery.run("INSERT OR REPLACE INTO settings VALUES ('owed_rewrite', ?)", randomId());
}

bool isSqliteFile(const fs::path& file) {
    try {
        return fs::is_regular_file(file) && isSqliteHeader(Database(file, Database::Mode::ReadOnly).header());
    } catch (const std::exception&) {
        return false; // the caller then reads it as another kind of file, which reports the cause
    }
}

GalleryFile::GalleryFile(const fs::path& file, Access access, const GalleryOptions& options)
    : Database(openGalleryFile(file, access, options)), models_(options.models) {}

GalleryFile::GalleryFile(const fs::path& file, Mode inMemoryOrScratch)
    : Database(migrated({file, inMemoryOrScratch})) {}

Revision GalleryFile::revision() const {
    Revision latest = 0;
    reading([&] { latest = integer("SELECT revision FROM changes ORDER BY id DESC").value_or(0); });
    return latest;
}

Revision GalleryFile::changing(const std::function<void()>& work) const {
    constexpr std::int64_t changesRemembered = 1000;
    const Revision revision = randomId();
    writing([&] {
        run("INSERT INTO changes (revision) VALUES (?)", revision);
        run("DELETE FROM changes WHERE id <= ? AND merged IS NULL", lastRowId() - changesRemembered);
        work();
    });
    return revision;
}

bool GalleryFile::readDescriptors(Statement& row, Descriptors& descriptors) const {
    descriptors.clear();
    bool hasRow = true;
    for (const std::int64_t face = row.integer(0); hasRow && row.integer(0) == face; hasRow = row.next()) {
        const auto model = std::ranges::find(models_, row.text(1), &RecognitionModel::id);
        if (model == models_.end())
            continue;
        std::vector<float> values((*model)->size);
        const Bytes bytes = row.blob(2);
        if (bytes.size() != values.size() * sizeof(float))
            failAsDamaged("a descriptor has the wrong length");
        std::memcpy(values.data(), bytes.data(), bytes.size());
        if (!descriptors.emplace_back(**model, std::move(values)).isPlausible())
            failAsDamaged("a descriptor has impossible values");
    }
    if (!findDescriptor(descriptors, primaryModel))
        failAsDamaged("a sample has no descriptor");
    return hasRow;
}

std::vector<Sample> GalleryFile::samplesFrom(Statement row) const {
    std::vector<Sample> samples;
    for (bool hasRow = row.next(); hasRow; hasRow = readDescriptors(row, samples.back().descriptors)) {
        const Bytes crop = row.blob(3);
        samples.push_back({{}, {crop.begin(), crop.end()}, row.text(4), row.integer(5), row.integer(0)});
        if (row.isNull(6))
            continue;
        if (row.blob(6).size() != sizeof(Landmarks))
            failAsDamaged("a crop's points have the wrong length");
        Landmarks& points = samples.back().points.emplace();
        std::memcpy(static_cast<void*>(points.data()), row.blob(6).data(), sizeof points);
        if (!cv::checkRange(points, true, nullptr, -1e4, 1e4))
            failAsDamaged("a crop's points have impossible values");
    }
    return samples;
}

Bytes GalleryFile::checkedBytesOf(const Descriptor& descriptor) {
    if (!descriptor.isPlausible())
        throw Error("A descriptor has impossible values.");
    return bytesOf(descriptor.values());
}

std::string sqlLacksModel(const std::string& rows, RecognitionModels models) {
    std::string ids;
    for (const RecognitionModel* model : models)
        ids.append(ids.empty() ? "'" : ", '").append(model->id).append("'");
    return "(SELECT count(*) FROM " + rows + " AND model IN (" + ids + ")) < " + std::to_string(models.size());
}

/// Deleting zeroes a row, but not the stale copies of it that splitting pages left in their unused parts.
void GalleryFile::rewrite() const {
    const std::optional<std::int64_t> request = setting("owed_rewrite");
    if (!request)
        return;
    // A large file is locked for long, so programs that follow it first get the time to read who was removed.
    constexpr std::int64_t quicklyRewritten = 64 << 20;
    if (integer("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") > quicklyRewritten)
        std::this_thread::sleep_for(std::chrono::milliseconds(1200));
    if (const std::optional<std::string> cause = vacuum())
        throw Error("The removal is done, but %1 couldn't be rewritten: %2. Mien does that at its next start.",
                    {file(), *cause});
    // Another program may have erased more meanwhile.
    run("DELETE FROM settings WHERE key = 'owed_rewrite' AND value = ?", request);
}

} // namespace mien
