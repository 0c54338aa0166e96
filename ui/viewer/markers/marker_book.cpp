#include "ui/viewer/markers/marker_book.h"

#include "ui/common/text.h"

namespace mien {
namespace {

/// Markers are known by their times, since a note may be changing.
Markers::iterator findSameTimes(Markers& markers, const Marker& marker) {
    return std::ranges::find_if(markers,
                                [&](const Marker& one) { return one.from == marker.from && one.to == marker.to; });
}

} // namespace

MarkerBook::MarkerBook(const Feed& feed) : feed_(feed) {
    connect(&feed, &Feed::sourceChanged, this, &MarkerBook::open);
}

void MarkerBook::open() {
    Q_EMIT closing();
    const int opening = ++openings_;
    file_.reset();
    unsaved_ = 0;
    markers_.clear();
    chosen_.reset();
    rangeStart_.reset();
    trouble_.clear();
    Q_EMIT changed();
    const SourceInfo source = feed_.source().value_or(SourceInfo());
    if (source.kind != SourceKind::Video)
        return;
    const auto read = [video = feed_.address(), duration = source.duration] {
        if (std::error_code ignored; !std::filesystem::is_regular_file(video, ignored))
            return std::optional<std::pair<MarkerFile, Markers>>();
        const MarkerFile file(video, duration);
        return std::optional(std::pair(file, file.read()));
    };
    const auto adopt = [this, opening](const std::optional<std::pair<MarkerFile, Markers>>& found) {
        if (opening != openings_)
            return;
        if (found)
            std::tie(file_, markers_) = *found;
        else
            trouble_ = tr("Only a video that is a file can have markers.");
        saved_ = markers_;
        Q_EMIT changed();
    };
    jobs_.run(read, adopt, [this, opening](const Error& error) {
        if (opening != openings_)
            return;
        trouble_ =
            tr("This video's markers can't be read.\n\n%1\n\nMien leaves that file as it is. To mark this video, "
               "mend or move the file, and open the video again.")
                .arg(Text::of(error));
        Q_EMIT changed();
        Q_EMIT failed(trouble_);
    });
}

void MarkerBook::choose(const std::optional<Marker>& marker) {
    if (marker != chosen_)
        show(markers_, marker);
}

void MarkerBook::setRangeStart(std::optional<double> seconds) {
    rangeStart_ = seconds;
    Q_EMIT changed();
}

void MarkerBook::change(const std::function<void(Markers&)>& edit, const std::optional<Marker>& toChoose,
                        const QString& loss) {
    if (!file_)
        return;
    Markers expected = markers_;
    edit(expected);
    std::sort(expected.begin(), expected.end());
    ++unsaved_;
    const auto settle = [this, opening = openings_](const std::optional<Markers>& written) {
        if (opening != openings_)
            return;
        saved_ = written.value_or(saved_);
        if (--unsaved_ == 0)
            show(saved_, chosen_);
    };
    jobs_.run([file = *file_, edit] { return file.change(edit); }, settle,
              [=, this](const Error& error) {
                  settle(std::nullopt);
                  Q_EMIT failed(loss + "\n\n" + Text::of(error));
              });
    show(std::move(expected), toChoose ? toChoose : chosen_);
}

void MarkerBook::show(Markers markers, const std::optional<Marker>& chosen) {
    markers_ = std::move(markers);
    const auto found = chosen ? findSameTimes(markers_, *chosen) : markers_.end();
    chosen_ = found == markers_.end() ? std::nullopt : std::optional(*found);
    Q_EMIT changed();
}

void MarkerBook::add(const Marker& marker) {
    const auto edit = [marker](Markers& all) {
        if (findSameTimes(all, marker) == all.end())
            all.push_back(marker);
    };
    change(edit, marker, tr("The marker at %1 could not be saved.").arg(Text::span(marker.from, marker.to)));
}

void MarkerBook::setNote(const Marker& marker, const std::string& note) {
    const auto edit = [marker, note](Markers& all) {
        const auto found = findSameTimes(all, marker);
        (found == all.end() ? all.emplace_back(marker) : *found).note = note;
    };
    change(edit, {}, tr("This note could not be saved.") + "\n\n" + QString::fromStdString(note));
}

void MarkerBook::remove(const Marker& marker) {
    const auto edit = [marker](Markers& all) {
        if (const auto found = std::ranges::find(all, marker); found != all.end())
            all.erase(found);
    };
    change(edit, {}, tr("The marker could not be removed."));
}

} // namespace mien
