#include "vision/recognition/roster.h"

#include "vision/recognition/recognition_models.h"

namespace mien {

void Roster::addPerson(PersonId person, std::string name) {
    places_[person] = static_cast<int>(members_.size());
    members_.push_back({person, std::move(name)});
}

void Roster::addSample(PersonId person, const Descriptors& descriptors) {
    constexpr std::size_t batch = 256;
    const int sample = static_cast<int>(owners_.size());
    members_[owners_.emplace_back(places_.at(person))].samples.push_back(sample);
    primary_.emplace_back();
    for (const Descriptor& descriptor : descriptors) {
        const RecognitionModel* model = &descriptor.model();
        const auto found = std::ranges::find(columns_, model, &Column::model);
        Column& column = found == columns_.end() ? columns_.emplace_back(Column{model}) : *found;
        column.samples.push_back(sample);
        column.pending.push_back(descriptors);
        if (column.pending.size() == batch)
            column.pack();
        if (model == &primaryModel)
            primary_.back() = {descriptor};
    }
}

void Roster::Column::pack() {
    if (!pending.empty())
        for (const Likeness& likeness : Likeness::of(std::exchange(pending, {}), *model))
            table.add(likeness);
}

bool Roster::isComplete(RecognitionModels models) const {
    return std::ranges::all_of(models, [&](const RecognitionModel* model) {
        const auto column = std::ranges::find(columns_, model, &Column::model);
        return (column == columns_.end() ? 0 : column->samples.size()) == owners_.size();
    });
}

} // namespace mien
