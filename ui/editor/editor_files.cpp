#include "ui/editor/editor_files.h"

namespace mien {
namespace {

constexpr std::size_t mostSearches = 2;
constexpr double longSearchSeconds = 10;

double secondsOn(const QElapsedTimer& timer) {
    return static_cast<double>(timer.elapsed()) / 1000;
}

int applyChoice(const PersonChoice& choice, PlanDocument& document) {
    const std::set<int> tracks =
        document.faces() ? choice.tracksIn(document.plan(), *document.faces()) : std::set<int>();
    document.setVisible(tracks, choice.isVisible, false);
    return static_cast<int>(tracks.size());
}

} // namespace

bool EditorFiles::Entry::needsLook() const {
    if (!document)
        return failure.has_value();
    return document->unconfirmed() > 0 ||
           (!wasOpened && (document->doubtful() > 0 || !document->warnings().empty() ||
                           document->plan().count(false) + document->plan().count(true) == 0));
}

EditorFiles::EditorFiles(std::shared_ptr<const Analyzer> analyzer, BlurRequest request, std::vector<Entry> entries)
    : analyzer_(std::move(analyzer)), request_(std::move(request)), entries_(std::move(entries)), jobs_(mostSearches) {
    request_.tellsPeopleApart = true;
    searchNext();
}

void EditorFiles::moveBy(int files) {
    position_ = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(position_) + files, 0, std::ssize(entries_) - 1);
    searchNext();
    Q_EMIT changed();
}

int EditorFiles::unconfirmed() const {
    int count = 0;
    for (const Entry& entry : entries_)
        count += entry.document ? entry.document->unconfirmed() : 0;
    return count;
}

bool EditorFiles::hasUnsavedWork() const {
    double searchSeconds = 0;
    for (const Entry& entry : entries_) {
        if (entry.document && !entry.document->history().isClean())
            return true;
        searchSeconds += entry.unsavedSearchSeconds;
    }
    for (const auto& [index, timer] : searching_)
        searchSeconds += secondsOn(timer);
    return searchSeconds >= longSearchSeconds;
}

void EditorFiles::markSaved(const std::set<std::filesystem::path>& files) {
    for (Entry& entry : entries_) {
        if (files.contains(entry.file)) {
            entry.document->history().setClean();
            entry.unsavedSearchSeconds = 0;
        }
    }
}

void EditorFiles::setStyle(const CoverStyle& style) {
    request_.style = style;
    for (const Entry& entry : entries_)
        if (entry.document)
            entry.document->setStyle(style);
    Q_EMIT changed();
}

int EditorFiles::choose(const PersonChoice& choice) {
    choices_.push_back(choice);
    int changed = 0;
    for (const Entry& entry : entries_)
        changed += entry.document ? applyChoice(choice, *entry.document) : 0;
    return changed;
}

/// Searches one file at a time, except that the current file never waits for another, which may be a long video.
void EditorFiles::searchNext() {
    std::size_t index = position_;
    for (std::size_t passed = 0; searching_.empty() && !entries_[index].isPending() && passed < entries_.size();
         ++passed)
        index = (index + 1) % entries_.size();
    if (!entries_[index].isPending() || searching_.size() == mostSearches || searching_.contains(index))
        return;
    searching_[index].start();
    request_.input = entries_[index].file;
    const Progress progress = jobs_.progress([this, index](int percent) {
        if (index == position_ || searching_.size() == 1)
            Q_EMIT progressed(percent);
    });
    const auto finish = [this, index] {
        searching_.erase(index);
        searchNext();
        Q_EMIT changed();
    };
    jobs_.run([analyzer = analyzer_, request = request_, progress] { return findCovers(*analyzer, request, progress); },
              [=, this](BlurResult found) {
                  found.plan.style = request_.style;
                  entries_[index].document = std::make_unique<PlanDocument>(entries_[index].file, std::move(found));
                  for (const PersonChoice& choice : choices_)
                      applyChoice(choice, *entries_[index].document);
                  entries_[index].unsavedSearchSeconds = secondsOn(searching_.at(index));
                  finish();
              },
              [=, this](const Error& error) {
                  entries_[index].failure = Error::naming(entries_[index].file, error);
                  finish();
              });
}

} // namespace mien
