#pragma once

#include "ui/common/jobs.h"
#include "vision/analysis/analyzer.h"

namespace mien {

/// The window's one analyzer, which loads in the background.
class SharedAnalyzer : public QObject {
    Q_OBJECT

public:
    /// Loads the user's classifier, or for an empty path the expression network. On failure the old analyzer stays.
    void load(const std::filesystem::path& classifier) {
        jobs_.run([classifier] { return std::make_shared<const Analyzer>(AnalyzerOptions{classifier}); },
                  [this, classifier](std::shared_ptr<const Analyzer> analyzer) {
                      analyzer_ = std::move(analyzer);
                      classifier_ = classifier;
                      Q_EMIT loaded();
                  },
                  [this, classifier](const Error& error) { Q_EMIT failed(error, !classifier.empty()); });
    }

    /// Null until it has loaded.
    const std::shared_ptr<const Analyzer>& get() const { return analyzer_; }
    const std::filesystem::path& classifier() const { return classifier_; }

Q_SIGNALS:
    void loaded();
    void failed(const mien::Error& error, bool withOwnClassifier);

private:
    std::shared_ptr<const Analyzer> analyzer_;
    std::filesystem::path classifier_;
    Jobs jobs_;
};

} // namespace mien
