#pragma once

#include "vision/gallery/database.h"
#include "vision/gallery/records.h"
#include "vision/recognition/recognition_models.h"

namespace mien {

/// In every mode, a missing file counts as an empty gallery.
enum class Access {
    Read,  ///< changes nothing on disk: an older format is migrated in memory
    Amend, ///< checks the file for damage, and migrates it to the newest format
    Write, ///< like `Amend`, and creates a missing file that only its owner can read
};

struct GalleryOptions {
    RecognitionModels models = recognitionModels(); ///< other models' descriptors stay in the file, unread
    Patience patience = {};
    std::optional<Revision> checked = {}; ///< a file that has this revision is not checked for damage again
};

/// The connection that a gallery's stores share, with their common helpers. docs/gallery.md describes the tables.
class GalleryFile : public Database {
public:
    /// Throws Error, and leaves the file untouched, if it is foreign, damaged or newer.
    GalleryFile(const std::filesystem::path& file, Access access, const GalleryOptions& options);
    /// An empty gallery, in the newest format.
    GalleryFile(const std::filesystem::path& file, Mode inMemoryOrScratch);

    RecognitionModels models() const { return models_; }
    std::optional<std::int64_t> setting(const std::string& key) const {
        return integer("SELECT value FROM settings WHERE key = ?", key);
    }

    Revision revision() const;
    bool hasRevision(Revision revision) const {
        return integer("SELECT id FROM changes WHERE revision = ?", revision).has_value();
    }
    /// Does `work` in one transaction, as a new revision, by which other programs notice the change.
    Revision changing(const std::function<void()>& work) const;

    /// Reads rows of (id, model, numbers, jpeg, origin, enrolled, points), which must be in the order of their ids.
    std::vector<Sample> samplesFrom(Statement row) const;
    /// Reads one face's rows of (id, model, numbers), and steps past them. Returns whether another face follows.
    bool readDescriptors(Statement& row, Descriptors& descriptors) const;
    /// Runs `sql` for each descriptor, with its model's id and its numbers before the `others` as parameters.
    template <typename... Values>
    void runForEach(const Descriptors& descriptors, const char* sql, const Values&... others) const {
        for (const Descriptor& descriptor : descriptors)
            run(sql, std::string(descriptor.model().id), checkedBytesOf(descriptor), others...);
    }

    /// Whether something was erased, of which stale copies may be left in the file's unused parts.
    bool isRewritePending() const { return setting("owed_rewrite").has_value(); }
    /// Rewrites the file if a rewrite is pending.
    void rewrite() const;

private:
    static Bytes checkedBytesOf(const Descriptor& descriptor);

    RecognitionModels models_ = recognitionModels();
};

/// An SQL condition that holds if `rows`, a descriptor table with a WHERE clause, lack one of `models`.
std::string sqlLacksModel(const std::string& rows, RecognitionModels models);

/// Marks the file for `GalleryFile::rewrite`. Call it in the transaction that erases something.
void requestRewrite(const Database& gallery);

bool isSqliteFile(const std::filesystem::path& file);

} // namespace mien
