#include "vision/gallery/database.h"

#include "vision/base/error.h"
#include "vision/base/locked_files.h"
#include "vision/base/unfinished_file.h"

#include <sqlite3.h>

#include <mutex>
#include <ostream>
#include <thread>

namespace mien {
namespace {

int waitForLock(void* context, int tries) {
    constexpr std::chrono::milliseconds pause(10);
    const Patience& patience = *static_cast<const Patience*>(context);
    std::this_thread::sleep_for(pause);
    return tries * pause < patience.longest && !patience.stop.stop_requested() ? 1 : 0;
}

} // namespace

Database::Database(std::filesystem::path file, Mode mode, Role role, const Patience& patience)
    : file_(std::move(file)), role_(role), patience_(std::make_unique<Patience>()),
      lockMark_(mode == Mode::InMemory || mode == Mode::Scratch ? nullptr : markLocked(file_)),
      connection_(nullptr, sqlite3_close_v2) {
    setPatience(patience);
    sqlite3* opened = nullptr;
    std::optional<UnfinishedFile> scratch;
    // An absolute path can't be taken for a URI or for ":memory:".
    const std::string name = mode == Mode::InMemory  ? ":memory:"
                             : mode == Mode::Scratch ? scratch.emplace(file_).path()
                                                     : std::filesystem::absolute(file_);
    const int access = mode == Mode::ReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    const int status = sqlite3_open_v2(name.c_str(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(opened);
    scratch.reset(); // SQLite goes on in a file without a name
    if (status != SQLITE_OK && sqlite3_system_errno(opened) != 0)
        failAsUnusable(std::generic_category().message(sqlite3_system_errno(opened)));
    check(status);
    sqlite3_busy_handler(opened, waitForLock, patience_.get());
    // The default rollback journal is deleted at each commit; a write-ahead log would keep old pages about.
    execute("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF");
    execute("PRAGMA temp_store = MEMORY");
    if (mode == Mode::Scratch)
        execute("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
}

void Database::setPatience(const Patience& patience) {
    constexpr std::uintmax_t bytesEachSecond = 10'000'000;
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(file_, error);
    *patience_ = {patience.longest.value_or(std::chrono::seconds(30 + (error ? 0 : bytes / bytesEachSecond))),
                  patience.stop};
}

std::string Database::bytesAt(std::int64_t offset, int count) const {
    // Through SQLite's own descriptor, since closing another would drop the process's locks.
    sqlite3_file* file = nullptr;
    check(sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
    std::string bytes(count, '\0');
    if (const int status = file->pMethods->xRead(file, bytes.data(), count, offset); status != SQLITE_IOERR_SHORT_READ)
        check(status);
    return bytes;
}

void Database::dump(std::ostream& stream) const {
    const std::int64_t pageBytes = integer("PRAGMA page_size").value();
    for (std::int64_t page = 0, pages = integer("PRAGMA page_count").value(); page < pages; ++page)
        stream << bytesAt(page * pageBytes, static_cast<int>(pageBytes));
}

Database Database::copyInMemory() const {
    Database copy(file_, Mode::InMemory, role_);
    copy.execute("PRAGMA page_size = " + std::to_string(integer("PRAGMA page_size").value()));
    copyTo(copy);
    return copy;
}

void Database::copyTo(const Database& other) const {
    sqlite3_backup* backup = sqlite3_backup_init(other.connection_.get(), "main", connection_.get(), "main");
    const int status = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
    sqlite3_backup_finish(backup);
    other.check(status);
}

std::optional<std::string> Database::vacuum() const {
    // SQLite's temporary folder is a setting of the whole process.
    static std::mutex choosingFolder;
    const std::lock_guard lock(choosingFolder);
    std::error_code error;
    const std::unique_ptr<char, void (*)(void*)> steps(
        sqlite3_mprintf("PRAGMA temp_store_directory = %Q; PRAGMA temp_store = FILE; VACUUM",
                        std::filesystem::canonical(file_, error).parent_path().c_str()),
        sqlite3_free);
    std::optional<std::string> cause;
    if (sqlite3_exec(connection_.get(), steps.get(), nullptr, nullptr, nullptr) != SQLITE_OK)
        cause = lastCause();
    execute("PRAGMA temp_store = MEMORY");
    return cause;
}

std::string Database::lastCause() const {
    const int status = sqlite3_errcode(connection_.get());
    const int system = status == SQLITE_FULL    ? ENOSPC
                       : status == SQLITE_IOERR ? sqlite3_system_errno(connection_.get())
                                                : 0;
    return system != 0 ? std::generic_category().message(system) : sqlite3_errmsg(connection_.get());
}

void Database::finishInterruptedWrite() const {
    const char* const anyRead = "PRAGMA schema_version";
    if (sqlite3_exec(connection_.get(), anyRead, nullptr, nullptr, nullptr) == SQLITE_READONLY)
        Database(file_, Mode::ReadWrite, role_, *patience_).execute(anyRead);
}

void Database::execute(const std::string& statements) const {
    check(sqlite3_exec(connection_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::lastRowId() const {
    return sqlite3_last_insert_rowid(connection_.get());
}

void Database::transaction(const char* begin, const std::function<void()>& work) const {
    if (sqlite3_get_autocommit(connection_.get()) == 0)
        return work();
    // SQLite trusts its cache by the change counter, which a file copied over this one may happen to share.
    sqlite3_db_release_memory(connection_.get());
    execute(begin);
    try {
        work();
        execute("COMMIT");
    } catch (...) {
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::failAsUnusable(const std::string& cause) const {
    if (role_ == Role::PhotoIndex)
        throw Error("The photo index %1 can't be used: %2.", {file_, cause});
    throw Error("The gallery %1 can't be used: %2. Nothing was changed.", {file_, cause});
}

void Database::failAsDamaged(const std::string& detail) const {
    if (role_ == Role::PhotoIndex)
        throw Error("The photo index %1 is damaged (%2). Forget its folder, and scan that again.", {file_, detail});
    throw Error("The gallery %1 is damaged (%2), and was left as it is. Restore a copy, or move it away to start anew.",
                {file_, detail});
}

void Database::check(int status) const {
    switch (status) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return;
    case SQLITE_FULL:
        throw Error("The disk that holds %1 is full. Nothing was changed.", {file_});
    case SQLITE_BUSY:
        if (role_ != Role::Gallery)
            failAsUnusable(lastCause());
        throw GalleryLocked("Another program keeps the gallery %1 locked. Try again when it has finished.", {file_});
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: // our statements are right, so the tables are wrong
        failAsDamaged(sqlite3_errmsg(connection_.get()));
    default:
        failAsUnusable(lastCause());
    }
}

Database::Statement::Statement(const Database& database, const char* sql)
    : database_(&database), statement_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* prepared = nullptr;
    database.check(sqlite3_prepare_v2(database.connection_.get(), sql, -1, &prepared, nullptr));
    statement_.reset(prepared);
}

void Database::Statement::reset() {
    sqlite3_reset(statement_.get());
}

bool Database::Statement::next() {
    const int status = sqlite3_step(statement_.get());
    database_->check(status);
    return status == SQLITE_ROW;
}

void Database::Statement::bind(int index, std::optional<std::int64_t> value) {
    database_->check(value ? sqlite3_bind_int64(statement_.get(), index, *value)
                           : sqlite3_bind_null(statement_.get(), index));
}

void Database::Statement::bind(int index, double value) {
    database_->check(sqlite3_bind_double(statement_.get(), index, value));
}

void Database::Statement::bind(int index, const std::string& value) {
    database_->check(
        sqlite3_bind_text64(statement_.get(), index, value.data(), value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Database::Statement::bind(int index, Bytes value) {
    database_->check(sqlite3_bind_blob64(statement_.get(), index, value.data(), value.size(), SQLITE_TRANSIENT));
}

bool Database::Statement::isNull(int column) const {
    return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Database::Statement::integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
}

double Database::Statement::real(int column) const {
    return sqlite3_column_double(statement_.get(), column);
}

std::string Database::Statement::text(int column) const {
    const Bytes bytes = blob(column);
    return {bytes.begin(), bytes.end()};
}

Bytes Database::Statement::blob(int column) const {
    const auto* bytes = static_cast<const unsigned char*>(sqlite3_column_blob(statement_.get(), column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

} // namespace mien
