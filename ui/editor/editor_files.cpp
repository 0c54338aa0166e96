#include "ui/editor/editor_files.h"

#include <QPromise>

namespace mien {

EditorFiles::EditorFiles(std::shared_ptr<const Analyzer> analyzer, BlurRequest request, std::vector<Entry> entries)
    : analyzer_(std::move(analyzer)), request_(std::move(request)), entries_(std::move(entries)) {
    request_.tellsPeopleApart = true;
    searchNext();
}

EditorFiles::~EditorFiles() {
    stop_.request_stop();
}

void EditorFiles::moveBy(int files) {
    position_ = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(position_) + files, 0, std::ssize(entries_) - 1);
    if (current().isPending() && searching_ != position_)
        stop_.request_stop(); // that one may be a long video
    Q_EMIT changed();
}

int EditorFiles::pending() const {
    return static_cast<int>(std::ranges::count_if(entries_, &Entry::isPending));
}

int EditorFiles::unconfirmed() const {
    int count = 0;
    for (const Entry& entry : entries_)
        count += entry.document ? entry.document->unconfirmed() : 0;
    return count;
}

bool EditorFiles::hasUnsavedWork() const {
    return std::ranges::any_of(
        entries_, [](const Entry& entry) { return entry.document && !entry.document->history().isClean(); });
}

void EditorFiles::setStyle(const CoverStyle& style) {
    request_.style = style;
    for (const Entry& entry : entries_)
        if (entry.document)
            entry.document->setStyle(style);
}

void EditorFiles::searchNext() {
    searching_.reset();
    std::size_t index = position_;
    for (std::size_t passed = 0; !entries_[index].isPending(); index = (index + 1) % entries_.size())
        if (++passed == entries_.size())
            return;
    searching_ = index;
    stop_ = {};
    request_.input = entries_[index].file;
    const auto search = [analyzer = analyzer_, request = request_,
                         stop = stop_.get_token()](QPromise<BlurResult>& promise) {
        promise.addResult(findCovers(*analyzer, request, progressOf(promise, stop)));
    };
    const auto* watcher = whenFinished(
        QtConcurrent::run(static_cast<QThreadPool*>(&pool_), search), this,
        [this, index](BlurResult found) {
            found.plan.style = request_.style;
            entries_[index].document = std::make_unique<PlanDocument>(entries_[index].file, std::move(found));
            searchNext();
            Q_EMIT changed();
        },
        [this, index](const Error& error) {
            if (!stop_.stop_requested())
                entries_[index].failure = Error::naming(entries_[index].file, error);
            searchNext();
            Q_EMIT changed();
        });
    connect(watcher, &QFutureWatcherBase::progressValueChanged, this, &EditorFiles::progressed);
}

} // namespace mien
