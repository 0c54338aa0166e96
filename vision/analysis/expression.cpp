#include "models/networks.h"
#include "vision/analysis/analyzer.h"
#include "vision/faces/network_input.h"
#include "vision/faces/smoothing.h"

namespace mien {
namespace {

void estimateExpression(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace) {
    const Networks& networks = analyzer.networks();
    const auto logitsOf = [&](const auto& network) {
        return outputsOf(forward(network, attributeCrop(picture, face, network.format.side), workspace));
    };
    face.expressions = networks.classifier ? logitsOf(networks.classifier->network) : logitsOf(*networks.expression);
    softmax(face.expressions);
}

/// Eases towards the latest estimate.
class ExpressionSmoother : public Smoother {
public:
    void update(Face& face, double elapsedSeconds) override {
        constexpr double settlingSeconds = 0.1;
        if (!face.expressions.empty())
            latest_ = face.expressions;
        if (shown_.empty())
            shown_ = latest_;
        for (std::size_t i = 0; i < shown_.size(); ++i)
            shown_[i] = std::lerp(shown_[i], latest_[i], easing(elapsedSeconds, settlingSeconds));
        face.expressions = shown_;
    }

private:
    std::vector<float> latest_;
    std::vector<float> shown_;
};

Fields expressionFields(const Analyzer& analyzer) {
    const std::vector<std::string> builtIn{translatable("neutral"),  translatable("happy"),   translatable("sad"),
                                           translatable("angry"),    translatable("fearful"), translatable("disgusted"),
                                           translatable("surprised")};
    const std::optional<Classifier>& own = analyzer.networks().classifier;
    return {{.analysis = Analysis::Expression,
             .key = "expression",
             .kind = Field::Kind::Shares,
             .read = [](const Face& face) { return face.expressions; },
             .phrase = translatable("looks %1"),
             .classes = own ? own->labels : builtIn,
             .leastToSay = 0.8F,
             .chart = Field::Chart{translatable("Expression")}}};
}

} // namespace

const FaceAnalysis expressionAnalysis{.id = Analysis::Expression,
                                      .run = estimateExpression,
                                      .intervalSeconds = 0.1,
                                      .makeSmoother = makeSmoother<ExpressionSmoother>,
                                      .fields = expressionFields};

} // namespace mien
