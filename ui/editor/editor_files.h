#pragma once

#include "ui/common/jobs.h"
#include "ui/editor/plan_document.h"
#include "vision/hiding/same_person.h"

#include <QElapsedTimer>

namespace mien {

/// The files of one editor. Each is searched for faces once, in the background, starting with the current file.
class EditorFiles : public QObject {
    Q_OBJECT

public:
    struct Entry {
        std::filesystem::path file;
        std::unique_ptr<PlanDocument> document = {};
        std::optional<Error> failure = {};
        double unsavedSearchSeconds = 0;
        bool wasOpened = false;

        bool isPending() const { return !document && !failure; }
        /// Doubts stop counting once the file has been opened, but a face that Mien left visible must be confirmed.
        bool needsLook() const;
    };

    /// `request` says how to search, and who is kept.
    EditorFiles(std::shared_ptr<const Analyzer> analyzer, BlurRequest request, std::vector<Entry> entries);

    const std::vector<Entry>& entries() const { return entries_; }
    std::size_t position() const { return position_; }
    const Entry& current() const { return entries_[position_]; }
    void moveBy(int files);
    void markOpened() { entries_[position_].wasOpened = true; }

    int pending() const { return static_cast<int>(std::ranges::count_if(entries_, &Entry::isPending)); }
    int unconfirmed() const;
    /// Edits, or a search that would take a while to repeat.
    bool hasUnsavedWork() const;
    void markSaved(const std::set<std::filesystem::path>& files);

    const CoverStyle& style() const { return request_.style; }
    void setStyle(const CoverStyle& style);

    /// Null until the networks have loaded.
    const std::shared_ptr<const Analyzer>& analyzer() const { return analyzer_; }
    /// Applies to all files, even those that are still to be searched. Returns how many tracks have changed so far.
    int choose(const PersonChoice& choice);

Q_SIGNALS:
    /// The current file or the style has changed, or a search has ended.
    void changed();
    void progressed(int percent);

private:
    void searchNext();

    std::shared_ptr<const Analyzer> analyzer_;
    BlurRequest request_;
    std::vector<Entry> entries_;
    std::vector<PersonChoice> choices_;
    std::size_t position_ = 0;
    std::map<std::size_t, QElapsedTimer> searching_;
    Jobs jobs_;
};

} // namespace mien
