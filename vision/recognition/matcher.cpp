#include "vision/recognition/matcher.h"

#include "vision/faces/quality.h"
#include "vision/recognition/neighbour_index.h"

namespace mien {
namespace {

/// Two people closer than this in margin can't be told apart.
constexpr float leastLead = 0.02F;
constexpr float incumbentAllowance = 0.03F;
/// A wrong name can be corrected, but a face that was published can't be hidden again.
constexpr float certainMargin = 0.08F;
/// Extra candidates to score at full precision, since the rough ranking may differ a little.
constexpr std::size_t spareCandidates = 8;

/// Each further sample is another chance for a stranger to match.
float samplePenalty(std::size_t samples) {
    return samples > 1 ? 0.025F * std::log10(static_cast<float>(samples)) : 0;
}

} // namespace

float allowance(Strictness strictness) {
    return strictness == Strictness::Strict ? -0.03F : strictness == Strictness::Lenient ? 0.02F : 0;
}

void Roster::addPerson(PersonId person, std::string name) {
    places_[person] = members_.size();
    members_.push_back({person, std::move(name)});
}

int Roster::addRows(const Descriptors& descriptors) {
    for (const Descriptor& descriptor : descriptors) {
        Column& column = columns_[&descriptor.model()];
        column.values.add(descriptor);
        column.samples.push_back(samples_);
    }
    return samples_++;
}

bool Roster::isComplete(RecognitionModels models) const {
    return std::ranges::all_of(models, [&](const RecognitionModel* model) {
        return (columns_.contains(model) ? std::ssize(columns_.at(model).samples) : 0) == samples_;
    });
}

struct Matcher::Column {
    const RecognitionModel* model;
    NeighbourIndex index;
    std::vector<int> samples;
    float limit;

    float marginOf(float score) const { return model->calibration.marginScale * (limit - score); }
};

/// One of a face's descriptors, ready to be scored against its model's column.
struct Matcher::Query {
    const Column* column;
    const Descriptor* descriptor;
    NeighbourIndex::Probe probe;
};

Matcher::Matcher(Roster roster, std::size_t population)
    : members_(std::move(roster.members_)), samples_(roster.samples_) {
    // The limit is fitted so that about one stranger in a hundred is named, whatever the gallery's size.
    const float decades = std::log10(static_cast<float>(std::max<std::size_t>({members_.size(), population, 10})));
    for (auto& [model, column] : roster.columns_)
        columns_.push_back({model, NeighbourIndex(*model, std::move(column.values)), std::move(column.samples),
                            model->calibration.galleryLimit - model->calibration.limitPerDecade * decades});
    const auto enough = std::ranges::find_if(columns_, [this](const Column& one) { return sufficesForShortlist(one); });
    for (const Column& column : enough == columns_.end() ? std::span(columns_) : std::span(enough, 1))
        column.index.prepareRoughScores();
}

Matcher::~Matcher() = default;

/// Reading descriptors dominates the time, so if every sample has the best model's, that model alone picks candidates.
bool Matcher::sufficesForShortlist(const Column& column) const {
    return std::ssize(column.samples) == samples_ && std::ranges::none_of(columns_, [&](const Column& other) {
               return other.model->calibration.weight > column.model->calibration.weight;
           });
}

std::vector<Matcher::Query> Matcher::queriesFor(const Descriptors& face) const {
    std::vector<Query> queries;
    for (const Descriptor& descriptor : face)
        if (const auto column = std::ranges::find(columns_, &descriptor.model(), &Column::model);
            column != columns_.end())
            queries.push_back({&*column, &descriptor, column->index.probe(descriptor)});
    return queries;
}

std::pair<float, float> Matcher::nearestOf(const std::vector<int>& samples, const std::vector<Query>& queries) {
    float best = -INFINITY;
    float distance = INFINITY;
    for (const int sample : samples) {
        ModelMean margin;
        for (const auto& [column, descriptor, probe] : queries) {
            const auto found = std::ranges::lower_bound(column->samples, sample);
            if (found == column->samples.end() || *found != sample)
                continue;
            const std::size_t row = found - column->samples.begin();
            margin.add(*column->model, column->marginOf(column->index.score(probe, row)));
            if (column->model == &primaryModel)
                distance = std::min(distance, distanceBetween(*descriptor, column->index.row(row)));
        }
        best = std::max(best, margin.valueOr(-INFINITY));
    }
    return {best, distance};
}

Identity Matcher::match(const Roster::Member& member, const std::vector<Query>& queries, Strictness strictness) {
    const auto [best, distance] = nearestOf(member.samples, queries);
    constexpr float noMatch = -1;
    // A correction has no crop, so a missing model's descriptor can't be added. It competes by the models that it has.
    const bool isRuledOut = std::ranges::any_of(member.corrections, [&, byAll = best](int correction) {
        std::vector<Query> shared = queries;
        std::erase_if(shared,
                      [=](const Query& one) { return !std::ranges::binary_search(one.column->samples, correction); });
        return nearestOf({correction}, shared).first >
               (shared.size() == queries.size() ? byAll : nearestOf(member.samples, shared).first);
    });
    const float margin = isRuledOut ? noMatch : best - samplePenalty(member.samples.size());
    return {member.id, member.name, distance, margin + allowance(strictness), margin >= certainMargin};
}

std::vector<Identity> Matcher::rank(const Descriptors& face, Strictness strictness, std::size_t count) const {
    // The convolution core finds the candidates; only they are scored at full precision.
    const std::vector<Query> queries = queriesFor(face);
    std::vector<ModelMean> margins(samples_);
    const auto enough =
        std::ranges::find_if(queries, [this](const Query& one) { return sufficesForShortlist(*one.column); });
    for (const auto& [column, descriptor, probe] : enough == queries.end() ? std::span(queries) : std::span(enough, 1))
        for (auto sample = column->samples.begin(); const float score : column->index.roughScores(probe))
            margins[*sample++].add(*column->model, column->marginOf(score));
    std::vector<std::pair<float, const Roster::Member*>> candidates;
    candidates.reserve(members_.size());
    for (const Roster::Member& member : members_) {
        float margin = -INFINITY;
        for (const int sample : member.samples)
            margin = std::max(margin, margins[sample].valueOr(-INFINITY));
        candidates.emplace_back(samplePenalty(member.samples.size()) - margin, &member);
    }
    const std::size_t shortlist = std::min(count + spareCandidates, candidates.size());
    std::partial_sort(candidates.data(), candidates.data() + shortlist, candidates.data() + candidates.size());

    std::vector<Identity> ranking;
    for (std::size_t i = 0; i < shortlist; ++i)
        ranking.push_back(match(*candidates[i].second, queries, strictness));
    std::ranges::stable_sort(ranking, std::greater(), &Identity::margin);
    ranking.resize(std::min(count, ranking.size()));
    return ranking;
}

std::optional<Identity> Matcher::identify(const Descriptors& face, Strictness strictness,
                                          std::optional<PersonId> incumbent) const {
    const std::vector<Identity> best = rank(face, strictness, 2);
    if (best.empty() || best[0].margin < (best[0].person == incumbent ? -incumbentAllowance : 0))
        return std::nullopt;
    if (best.size() > 1 && best[0].margin - best[1].margin < leastLead / (best[0].person == incumbent ? 2 : 1))
        return std::nullopt;
    return best[0];
}

std::optional<Identity> Matcher::compareWith(const std::string& name, const Descriptors& face,
                                             Strictness strictness) const {
    const auto member = std::ranges::find(members_, name, &Roster::Member::name);
    return member == members_.end() ? std::nullopt : std::optional(match(*member, queriesFor(face), strictness));
}

std::optional<Identity> Matcher::compareWith(PersonId person, const Descriptors& face, Strictness strictness) const {
    const auto member = std::ranges::find(members_, person, &Roster::Member::id);
    return member == members_.end() ? std::nullopt : std::optional(match(*member, queriesFor(face), strictness));
}

void nameFaces(std::vector<Face>& faces, const Matcher& matcher, Strictness strictness) {
    const auto isStrict = [&](const std::optional<Identity>& identity) {
        return identity && identity->margin - allowance(strictness) + allowance(Strictness::Strict) >= 0;
    };
    for (Face& face : faces) {
        const Flaw flaw = flawForNaming(face);
        const bool mayBeNamed = !face.descriptors.empty() && (flaw == Flaw::None || flaw == Flaw::Turned);
        face.identity = mayBeNamed ? matcher.identify(face.descriptors, strictness) : std::nullopt;
        // Unlike a video, a photo brings no better view.
        if (flaw == Flaw::Turned && !isStrict(face.identity))
            face.identity.reset();
    }
    const std::vector<Face> before = faces;
    keepNamesUnique(faces);
    for (std::size_t i = 0; i < faces.size(); ++i)
        if (isStrict(before[i].identity))
            faces[i].identity = before[i].identity;
}

void keepNamesUnique(std::vector<Face>& faces) {
    std::map<PersonId, std::optional<Identity>*> holders;
    for (Face& face : faces) {
        if (!face.identity)
            continue;
        std::optional<Identity>*& holder = holders[face.identity->person];
        std::optional<Identity>* loser = &face.identity;
        if (!holder || (*holder)->margin < face.identity->margin)
            std::swap(holder, loser);
        if (loser)
            loser->reset();
    }
}

Comparison compareFaces(const Descriptors& a, const Descriptors& b, Strictness strictness) {
    ModelMean margins;
    for (const Descriptor& one : a) {
        if (const Descriptor* other = findDescriptor(b, one.model())) {
            DescriptorRows rows;
            rows.add(*other);
            const NeighbourIndex index(one.model(), std::move(rows));
            const Calibration& calibration = one.model().calibration;
            margins.add(one.model(),
                        calibration.marginScale * (calibration.pairLimit - index.score(index.probe(one), 0)));
        }
    }
    const float margin = margins.valueOr(-INFINITY) + allowance(strictness);
    return {margin >= 0, distanceBetween(primaryOf(a), primaryOf(b)), margin};
}

} // namespace mien
