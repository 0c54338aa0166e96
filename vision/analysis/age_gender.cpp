#include "models/networks.h"
#include "vision/analysis/analyzer.h"
#include "vision/faces/network_input.h"
#include "vision/faces/smoothing.h"

namespace mien {
namespace {

void estimateAgeAndGender(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace) {
    AgeGenderNet::Output output =
        forward(*analyzer.networks().ageGender, attributeCrop(picture, face, AgeGenderNet::format.side), workspace);
    softmax(output.genderLogits);
    face.ageGender = {std::max(output.years, 0.0F), output.genderLogits[1]};
}

/// Eases towards the mean of the last estimates.
class AgeGenderSmoother : public Smoother {
public:
    void update(Face& face, double elapsedSeconds) override {
        constexpr int estimatesInMean = 20;
        constexpr double settlingSeconds = 0.5;
        if (face.ageGender)
            approach(mean_, *face.ageGender, nextWeight(estimates_, estimatesInMean));
        if (estimates_ == 0)
            return;
        shown_ = shown_.value_or(mean_);
        approach(*shown_, mean_, easing(elapsedSeconds, settlingSeconds));
        face.ageGender = shown_;
    }

private:
    static void approach(AgeGender& value, const AgeGender& target, float share) {
        value = {std::lerp(value.years, target.years, share), std::lerp(value.female, target.female, share)};
    }

    AgeGender mean_;
    int estimates_ = 0;
    std::optional<AgeGender> shown_;
};

std::pair<int, int> ageRange(float years) {
    const float reach = std::clamp(years / 4, 3.0F, 10.0F);
    return {std::max(cvRound(years - reach), 0), cvRound(years + reach)};
}

Fields ageAndGenderFields(const Analyzer& /*analyzer*/) {
    using Values = std::vector<float>;
    return {{.analysis = Analysis::AgeGender,
             .key = "age",
             .kind = Field::Kind::Number,
             .read = [](const Face& face) { return face.ageGender ? Values{face.ageGender->years} : Values(); },
             .phrase = translatable("aged %1–%2"),
             .places = 2,
             .range = ageRange},
            {.analysis = Analysis::AgeGender,
             .key = "gender",
             .kind = Field::Kind::Choice,
             .read =
                 [](const Face& face) {
                     return face.ageGender ? Values{face.ageGender->female, 1 - face.ageGender->female} : Values();
                 },
             .phrase = translatable("probably %1"),
             .classes = {translatable("female"), translatable("male")},
             .leastToSay = 0.8F}};
}

} // namespace

const FaceAnalysis ageGenderAnalysis{.id = Analysis::AgeGender,
                                     .run = estimateAgeAndGender,
                                     .intervalSeconds = 0.3,
                                     .firstRuns = 3,
                                     .makeSmoother = makeSmoother<AgeGenderSmoother>,
                                     .fields = ageAndGenderFields};

} // namespace mien
