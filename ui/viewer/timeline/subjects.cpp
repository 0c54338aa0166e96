#include "ui/viewer/timeline/subjects.h"

namespace mien {

Subjects::Subjects(const Feed& feed, FaceChoice& choice, const FaceHistory& history, const ViewSettings& settings)
    : feed_(feed), choice_(choice), history_(history), settings_(settings) {
    throttle_.setSingleShot(true);
    throttle_.setInterval(120);
    connect(&throttle_, &QTimer::timeout, this, &Subjects::update);
    const auto updateSoon = [this] {
        if (!throttle_.isActive())
            throttle_.start();
    };
    connect(&history, &FaceHistory::changed, this, updateSoon);
    connect(&choice, &FaceChoice::changed, this, updateSoon);
    connect(&feed.presenter(), &Presenter::frameChanged, this, updateSoon);
    connect(&history, &FaceHistory::restarted, this, [this] {
        first_ = second_ = followedKey_ = std::nullopt;
        update();
    });
}

Subject Subjects::subjectOf(std::set<int> tracks) const {
    constexpr qsizetype mostNumbers = 3;
    QStringList numbers;
    for (const int track : tracks)
        if (numbers.size() <= mostNumbers)
            numbers << (numbers.size() < mostNumbers ? QString::number(track) : QString("…"));
    const bool isShown = settings_.visibility().shows(history_.table().tracks().personIn(tracks));
    const QString name = isShown ? history_.nameOf(tracks) : QString();
    return {name.isEmpty() ? tr("Face %1").arg(numbers.join(", ")) : tr("%1 (%2)").arg(name, numbers.join(", ")),
            std::move(tracks)};
}

std::vector<Subject> Subjects::everyone(std::size_t count) const {
    std::vector<Subject> subjects;
    for (std::set<int>& tracks : history_.table().tracks().people())
        if (subjects.size() < count)
            subjects.push_back(subjectOf(std::move(tracks)));
    return subjects;
}

void Subjects::study(int track) {
    choice_.choose(std::nullopt);
    if (second_ && history_.table().tracks().like(track).contains(*second_))
        second_ = first_;
    first_ = track;
    update();
}

void Subjects::compareWith(std::optional<int> track) {
    second_ = track;
    update();
}

void Subjects::update() {
    const FaceTable& table = history_.table();
    const ViewFramePtr frame = feed_.presenter().frame();
    const std::vector<Face> none;
    const std::vector<Face>& faces = frame ? frame->result.faces : none;
    const bool isLive = feed_.source() && feed_.source()->isLive();
    // The charts stay with one person, even out of view, unless the user chooses another.
    const bool needsSomeone =
        !first_ || (isLive && table.rowsOf(table.tracks().like(*first_), table.end() - 5, table.end()).empty());
    const std::optional<std::size_t> chosen = needsSomeone ? choice_.orLargestAmong(faces) : choice_.among(faces);
    if (chosen) {
        // The background pass may not have reached this frame. Don't leave another face's charts showing then.
        const std::optional<int> track = history_.trackOf(faces[*chosen]);
        if (track && second_ && table.tracks().like(*track).contains(*second_))
            second_ = first_;
        if (std::exchange(followedKey_, keyOf(faces, *chosen)) != keyOf(faces, *chosen) || track)
            first_ = track;
    }
    if (!first_ && !choice_.among(faces) && !table.rows().empty() && !isLive)
        first_ = *table.tracks().people().front().begin();

    std::vector<Subject> studied;
    for (const std::optional<int>& track : {first_, second_})
        if (std::set<int> tracks = track ? table.tracks().like(*track) : std::set<int>();
            !tracks.empty() && (studied.empty() || studied.front().tracks != tracks))
            studied.push_back(subjectOf(std::move(tracks)));
    if (std::exchange(studied_, std::move(studied)) != studied_)
        Q_EMIT changed();
}

} // namespace mien
