#pragma once

#include "vision/base/error.h"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace mien {

using Bytes = std::span<const unsigned char>;

template <typename Values>
Bytes bytesOf(const Values& values) {
    return {reinterpret_cast<const unsigned char*>(values.data()), std::span(values).size_bytes()};
}

/// How long a connection waits for a file that another program has locked.
struct Patience {
    /// By default 30 s, and for a large file long enough for another program to rewrite it on a slow disk.
    std::optional<std::chrono::milliseconds> longest = {};
    std::stop_token stop = {};
};

/// Thrown when a gallery stays locked for longer than the patience.
class GalleryLocked : public Error {
    using Error::Error;
};

/// An SQLite connection, for one thread at a time. Every failure is an Error that names the file and the cause.
class Database {
public:
    class Statement {
    public:
        /// Binds the parameters and goes back to before the first row.
        template <typename... Values>
        Statement& with(const Values&... values) {
            reset();
            [[maybe_unused]] int index = 0;
            (bind(++index, values), ...);
            return *this;
        }

        /// Steps to the next row, if there is one.
        bool next();

        bool isNull(int column) const;
        std::int64_t integer(int column) const;
        std::optional<std::int64_t> integerOrNull(int column) const {
            return isNull(column) ? std::nullopt : std::optional(integer(column));
        }
        double real(int column) const;
        std::string text(int column) const;
        Bytes blob(int column) const; ///< valid until the next step

    private:
        friend class Database;
        Statement(const Database& database, const char* sql);
        void reset();
        void bind(int index, std::optional<std::int64_t> value);
        void bind(int index, std::int64_t value) { bind(index, std::optional(value)); }
        void bind(int index, double value);
        void bind(int index, const std::string& value);
        void bind(int index, Bytes value);

        const Database* database_;
        std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
    };

    enum class Mode {
        ReadOnly,
        ReadWrite,
        InMemory, ///< an empty database; the file's name is used only in messages
        Scratch,  ///< an empty database in an unlinked file beside the named one
    };

    /// What messages call the file.
    enum class Role { Gallery, PhotoIndex };

    /// Opens an existing file, without reading it yet.
    Database(std::filesystem::path file, Mode mode, Role role = Role::Gallery, const Patience& patience = {});

    void setPatience(const Patience& patience);

    const std::filesystem::path& file() const { return file_; }

    /// The first 100 bytes of any file, padded with zeros.
    std::string header() const { return bytesAt(0, 100); }
    /// Rolls back what a killed writer left half done, which a read-only connection can't do by itself.
    void finishInterruptedWrite() const;
    bool isBlank() const { return integer("SELECT count(*) FROM sqlite_schema") == 0; }

    void execute(const std::string& statements) const;

    template <typename... Values>
    Statement query(const std::string& sql, const Values&... values) const {
        Statement statement(*this, sql.c_str());
        statement.with(values...);
        return statement;
    }

    /// The first column of the first row. Empty if there is no row or the value is null.
    template <typename... Values>
    std::optional<std::int64_t> integer(const std::string& sql, const Values&... values) const {
        Statement statement = query(sql, values...);
        return statement.next() ? statement.integerOrNull(0) : std::nullopt;
    }

    /// The first column of every row.
    template <typename... Values>
    std::vector<std::int64_t> integers(const std::string& sql, const Values&... values) const {
        std::vector<std::int64_t> column;
        for (Statement row = query(sql, values...); row.next();)
            column.push_back(row.integer(0));
        return column;
    }

    template <typename... Values>
    void run(const std::string& sql, const Values&... values) const {
        query(sql, values...).next();
    }

    std::int64_t lastRowId() const;

    /// Rebuilds the file from its rows, with the temporary copy in the file's folder. Returns the cause of a failure.
    std::optional<std::string> vacuum() const;
    /// Writes the file's bytes.
    void dump(std::ostream& stream) const;
    /// Replaces all that `other` holds, in one transaction.
    void copyTo(const Database& other) const;
    Database copyInMemory() const;

    /// Commits all that `work` does or, if it throws, none of it.
    void writing(const std::function<void()>& work) const { transaction("BEGIN IMMEDIATE", work); }
    /// Lets `work` see one state of the file.
    void reading(const std::function<void()>& work) const { transaction("BEGIN", work); }

    [[noreturn]] void failAsDamaged(const std::string& detail) const;

private:
    void transaction(const char* begin, const std::function<void()>& work) const;
    void check(int status) const;
    [[noreturn]] void failAsUnusable(const std::string& cause) const;
    std::string lastCause() const;
    std::string bytesAt(std::int64_t offset, int count) const;

    std::filesystem::path file_;
    Role role_;
    std::unique_ptr<Patience> patience_; ///< SQLite holds its address
    std::shared_ptr<const void> lockMark_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

} // namespace mien
