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

MarkerBook::MarkerBook(const Feed& feed, GalleryService& gallery) : feed_(feed), gallery_(gallery) {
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

void MarkerBook::replace(const std::optional<Marker>& before, const std::optional<Marker>& after,
                         const QString& summary) {
    if (!file_)
        return;
    gallery_.record({summary, {}, [=, this, file = *file_] { write(file, after, before); }});
    write(*file_, before, after);
}

/// An undo may come when another video is open.
void MarkerBook::write(const MarkerFile& file, const std::optional<Marker>& before,
                       const std::optional<Marker>& after) {
    const auto edit = [before, after](Markers& all) {
        if (const auto found = before ? findSameTimes(all, *before) : all.end(); found != all.end())
            all.erase(found);
        if (after && findSameTimes(all, *after) == all.end())
            all.insert(std::upper_bound(all.begin(), all.end(), *after), *after);
    };
    const bool isOpen = file.path() == this->file();
    unsaved_ += isOpen ? 1 : 0;
    const auto settle = [this, isOpen, opening = openings_](const std::optional<Markers>& written) {
        if (!isOpen || opening != openings_)
            return;
        saved_ = written.value_or(saved_);
        if (--unsaved_ == 0)
            show(saved_, chosen_);
    };
    jobs_.run([file, edit] { return file.change(edit); }, settle,
              [=, this](const Error& error) {
                  settle(std::nullopt);
                  const Marker lost = after.value_or(before.value_or(Marker()));
                  Q_EMIT failed(
                      (tr("The change of the marker at %1 could not be saved.").arg(Text::span(lost.from, lost.to)) +
                       "\n\n" + Text::of(error) + "\n\n" + QString::fromStdString(lost.note))
                          .trimmed());
              });
    if (!isOpen)
        return;
    Markers expected = markers_;
    edit(expected);
    show(std::move(expected), before ? chosen_ : after);
}

void MarkerBook::show(Markers markers, const std::optional<Marker>& chosen) {
    markers_ = std::move(markers);
    const auto found = chosen ? findSameTimes(markers_, *chosen) : markers_.end();
    chosen_ = found == markers_.end() ? std::nullopt : std::optional(*found);
    Q_EMIT changed();
}

void MarkerBook::add(const Marker& marker) {
    if (findSameTimes(markers_, marker) != markers_.end())
        return choose(marker);
    replace({}, marker, tr("Marked %1").arg(Text::span(marker.from, marker.to)));
}

void MarkerBook::setNote(const Marker& marker, const std::string& note) {
    if (note != marker.note)
        replace(marker, Marker{marker.from, marker.to, note},
                tr("Wrote the note at %1").arg(Text::span(marker.from, marker.to)));
}

void MarkerBook::remove(const Marker& marker) {
    replace(marker, {}, tr("Removed the marker at %1").arg(Text::span(marker.from, marker.to)));
}

} // namespace mien
