#pragma once

#include "ui/common/background.h"
#include "vision/analysis/analyzer.h"

namespace mien {

/// The window's one analyzer, which loads in the background.
class SharedAnalyzer : public QObject {
    Q_OBJECT

public:
    explicit SharedAnalyzer(const AnalyzerOptions& options) {
        const auto settle = [this](std::shared_ptr<const Analyzer> analyzer, std::optional<Error> failure = {}) {
            analyzer_ = std::move(analyzer);
            failure_ = std::move(failure);
            Q_EMIT settled();
        };
        runInBackground(
            pool_, this, [options] { return std::make_shared<const Analyzer>(options); }, settle,
            [settle](const Error& error) { settle(nullptr, error); });
    }

    /// Null until it has loaded.
    const std::shared_ptr<const Analyzer>& get() const { return analyzer_; }
    const std::optional<Error>& failure() const { return failure_; }

Q_SIGNALS:
    /// It has loaded, or failed to.
    void settled();

private:
    std::shared_ptr<const Analyzer> analyzer_;
    std::optional<Error> failure_;
    SerialPool pool_;
};

} // namespace mien
